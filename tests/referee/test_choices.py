import pytest

from affray.errors import Ambiguous, BadInput
from affray.referee.choices import read_option
from support import Scripted, knows, seppia, ubber


def meant(words, *names):
    tables = ubber([{"name": "Dane"} | knows(name="Fire Bolt", damage=1)]) | {
        "enemies": [{"name": n} for n in names]
    }
    return str(read_option(Scripted(tables).game.fight, words))


@pytest.mark.parametrize(
    ("words", "option"),
    [
        ("attack Dan", "Attack Dan"),
        ("ATT dani", "Attack Daniel"),
        ('attack "Dan"', "Attack Dan"),
        ("fire bolt dan", "Fire Bolt Dan"),
        ("use fire on daniel", "Fire Bolt Daniel"),
        ("attack o’b", "Attack O'Brien"),
        ("attack onyx", "Attack Onyx"),
        ("attack [b]*", "Attack [b]*Zoë*"),
        ("w", "wait"),
    ],
)
def test_a_whole_name_wins_and_the_start_of_one_is_enough(words, option):
    assert meant(words, "Dan", "Daniel", "O'Brien", "Onyx", "[b]*Zoë*") == option


def test_a_start_that_fits_two_lists_both():
    with pytest.raises(Ambiguous, match="'da' could be Dan or Daniel"):
        meant("attack da", "Dan", "Daniel")


def test_a_target_can_be_left_out_only_if_there_is_one():
    assert meant("attack", "Dan") == "Attack Dan"
    with pytest.raises(Ambiguous, match="needs a target: Dan or Eve"):
        meant("attack", "Dan", "Eve")


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("atack", "did you mean attack"),
        ("attack Gaurd", "did you mean Guard"),
        ("flee Guard", "takes no target"),
    ],
)
def test_words_that_mean_nothing_are_refused_with_what_would(words, complaint):
    with pytest.raises(BadInput, match=complaint):
        Scripted(seppia()).do(words)


def test_a_later_word_of_a_name_will_do():
    fight = Scripted(seppia(enemies=[{"name": "Temple Guardian", "count": 2}, {"name": "Temple Priest"}]))
    assert "attacks Temple Guardian 1" in fight.do("attack guardian 1", "70").told
