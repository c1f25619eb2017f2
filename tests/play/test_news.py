import random
from collections import Counter
from contextlib import suppress

import pytest

from affray.errors import Illegal
from affray.play.answers import Answer
from affray.play.commands import Act, Roll
from affray.play.news import Bookmark, news_since
from affray.play.seats import GM, SPECTATOR
from affray.play.undoing import Redo, Undo


@pytest.mark.parametrize("seed", range(6))
def test_what_is_told_less_what_is_struck_out_is_the_log_however_seldom_it_is_read(play, seed):
    fight, chance = play.start("toll-gate", seed, typed=True), random.Random(seed)
    bookmark, standing = Bookmark(), Counter()
    for _ in range(120):
        shown = fight.view(GM)
        onward = Undo()
        if shown.moves:
            onward = Act(chance.choice(shown.moves).options[0])
        elif shown.awaited:
            onward = Answer(chance.choice(shown.awaited.asks.answers)) if shown.awaited.asks else Roll()
        with suppress(Illegal):
            fight.do(GM, chance.choices([onward, Undo(), Redo()], [5, 2, 2])[0])
        if chance.random() < 0.4:
            news = news_since(fight, bookmark)
            lines, so_far, bookmark = news.lines, news.so_far, news.bookmark
            for line in lines:
                standing[line.text] += -1 if line.undone else 1
            log = Counter(line.text for line in fight.view(SPECTATOR, -1).view.log if not line.undone)
            assert min(standing.values(), default=0) >= 0
            assert standing + Counter(line.text for line in so_far) == log
            assert news_since(fight, bookmark).lines == []
