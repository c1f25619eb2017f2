"""A sheet takes dice as a free roll does."""

import pytest

import affray
from affray import limits
from affray.dice import DiceSum
from affray.dice.distribution import distribution
from affray.dice.notation import parse
from affray.encounters.reading import read_encounter
from affray.errors import BadInput
from support import Scripted, knows, ubber

SUMS = ["1d8+2d6+3", "1d10!", "2d6-1d4", "-1d4+9", "4d4k3", "3d6kl1+1", "3d4kl2", "2d8!k1", "1d6+d00-40"]


def duel(damage, hp, **house_rules):
    """Ash strikes first, and loses unless that blow ends it."""
    return {
        "ruleset": "d20",
        "house_rules": house_rules,
        "heroes": [{"name": "Ash", "hp": 1, "initiative": 50, "to_hit": 50, "damage": damage}],
        "enemies": [{"name": "Troll", "hp": hp, "to_hit": 50, "damage": 9, "attacks": 12}],
    }


def at_least(dice, total):
    return sum(chance for each, chance in distribution(parse(dice)).totals().items() if each >= total)


@pytest.mark.parametrize("dice", SUMS)
def test_it_is_written_as_it_was_typed(dice):
    assert str(DiceSum.parse(dice)) == dice


@pytest.mark.parametrize("dice", SUMS)
def test_a_blow_has_the_odds_of_the_free_roll_and_a_critical_rolls_each_die_twice(dice):
    hp = round(distribution(parse(dice)).mean) + 1
    twice = f"{dice}+{dice}{-parse(dice).constant:+}"
    expected = 0.9 * at_least(dice, hp) + 0.05 * at_least(twice, hp)
    if "!k" not in dice:  # whose doubling has too many branches to be quick
        exact = affray.odds(read_encounter(duel(dice, hp)), "exact")
        assert exact.outcomes["victory"] == pytest.approx(expected, abs=1e-8)
    simulated = affray.odds(read_encounter(duel(dice, hp)), "simulate", fights=40_000)
    assert simulated.outcomes["victory"] == pytest.approx(expected, abs=0.01)


def test_real_dice_are_asked_for_in_turn_and_a_die_explodes_only_so_often():
    fight = Scripted(ubber([knows(damage="1d8+1d6!+3")], [{"hp": 500}])).do("move", "5 6 2")
    assert fight["Ogre"].hp == 500 - 16 - fight["Ash"].sheet.strength + fight["Ogre"].armor
    sixes = " 6" * (limits.EXPLOSIONS_ON_A_SHEET + 1)
    fight = Scripted(ubber([knows(damage="1d6!")], [{"hp": 500}])).do("move", sixes)
    assert (
        fight["Ogre"].hp
        == 500 - DiceSum.parse("1d6!").highest - fight["Ash"].sheet.strength + fight["Ogre"].armor
    )


@pytest.mark.parametrize(
    ("dice", "why"), [("5d6k3", "keep one die or drop one"), ("60d6+60d4", "limit of 100 dice")]
)
def test_what_a_sheet_cannot_hold_is_refused(dice, why):
    with pytest.raises(BadInput, match=why):
        DiceSum.parse(dice)
