"""What a fight's fighters are likely to be asked, for standing answers."""

from collections.abc import Callable

from affray.campaign.fights import SavedFight
from affray.referee.questions import Question
from affray.referee.steps import likely_questions

Meanwhile = Callable[[Callable[[], None]], None]
"""Has slow work done. A front end with an event loop gives one that returns first."""


def at_once(work: Callable[[], None]) -> None:
    work()


class Foresight:
    def __init__(self, saved: SavedFight, meanwhile: Meanwhile) -> None:
        self._saved, self._meanwhile = saved, meanwhile
        self._fighters: object = None
        self._found: list[Question] = []

    def questions(self) -> list[Question]:
        """All that have been foreseen so far. It looks ahead again only when the fighters have changed."""
        fighters = [(one.name, one.sheet, one.is_in_reserve) for one in self._saved.game.fight.fighters]
        if fighters != self._fighters:
            self._fighters, game = fighters, self._saved.game_before()
            self._meanwhile(lambda: self._found.extend(dict.fromkeys(likely_questions(game))))
        return list(dict.fromkeys(self._found))
