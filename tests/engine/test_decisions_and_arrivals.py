import shutil
from functools import cache
from pathlib import Path

import pytest

import affray
from affray.encounters.reading import read_encounter
from affray.engine.effort import Effort
from affray.engine.job import Job
from affray.engine.odds import work_out
from affray.errors import BadInput
from support import TRICKS, edit, knows, ubber

ASH, OGRE = {"name": "Ash", "hp": 7, "tokens": 2}, {"name": "Ogre", "hp": 8, "tokens": 1}
PLAIN = ("    assert target is not None\n", "    assert target is not None and actor.name.split()\n")


def tricks(heroes=(ASH,), enemies=(OGRE,), change=None):
    path = TRICKS
    if change:
        edit(path := Path(shutil.copy(TRICKS, ".")), *change)
    affray.use_rules(path)
    return read_encounter({"ruleset": "tricks", "heroes": heroes, "enemies": enemies})


def by_recurrence(ash_picks, ogre_picks, ash_sees_the_roll=True):
    """Ash's chance in the duel, from the rule book and nothing of Affray's. Each picks among the values of
    its answers to Ash, the usual one first."""

    @cache
    def value(hp, tokens, turn):
        if min(hp) <= 0:
            return float(hp[1] <= 0 and (hp[0] > 0 or turn == 0))  # a riposte lands before its own blow
        picks, by_damage = (ash_picks, ogre_picks)[1 - turn], []

        def after(to_attacker, to_defender, spent):
            lost = (to_attacker, to_defender) if turn == 0 else (to_defender, to_attacker)
            left = (tokens[0], tokens[1] - spent) if turn == 0 else (tokens[0] - spent, tokens[1])
            return value((hp[0] - lost[0], hp[1] - lost[1]), left, 1 - turn)

        for damage in (1, 2, 3, 4):
            answers = [after(0, damage, 0)]
            if tokens[1 - turn]:
                parried = picks([after(0, 0, 1), after(1, damage // 2, 1)])
                answers.insert(0, (parried + after(0, damage - 1, 1)) / 2)
            by_damage.append(answers)
        if turn == 1 and not ash_sees_the_roll:
            return picks([sum(values) / 4 for values in zip(*by_damage, strict=True)])
        return sum(map(picks, by_damage)) / 4

    return value((ASH["hp"], OGRE["hp"]), (ASH["tokens"], OGRE["tokens"]), 0)


def usual(values):
    return values[0]


def victory(odds):
    return odds.outcomes["victory"]


@pytest.mark.filterwarnings("ignore::affray.errors.SlowRules")
@pytest.mark.parametrize("change", [None, PLAIN], ids=["compiled", "plain"])
def test_a_duel_with_reactions_has_the_exact_odds_of_its_recurrence_at_each_level(change):
    encounter, found = tricks(change=change), []
    for heroes, ash_picks in (("standard", usual), ("best", max)):
        for enemies, ogre_picks in (("standard", usual), ("best", min)):
            found.append(
                victory(affray.odds(encounter, "exact", tactics={"heroes": heroes, "enemies": enemies}))
            )
            assert found[-1] == pytest.approx(by_recurrence(ash_picks, ogre_picks), abs=1e-9)
    assert len({round(chance, 3) for chance in found}) == 4


@pytest.mark.filterwarnings("error")
def test_reactions_are_learned_from_the_roll_that_they_answer_and_counted_among_the_habits():
    encounter, habits = tricks().played_by({"heroes": "best"}), {}
    for method in ("exact", "simulate"):
        odds = work_out(encounter, Effort(method=method, learning=0.3, habits=True), 1, Job())
        blind, best = by_recurrence(max, usual, ash_sees_the_roll=False), by_recurrence(max, usual)
        assert (blind + best) / 2 < victory(odds) <= best + odds.margin + 1e-9
        habits[method] = {(use.place, use.move): use.uses for use in odds.habits.moves}
    assert habits["exact"][1, "defence: parry"] == pytest.approx(1)
    assert habits["exact"][0, "defence: take it"] > 0.3
    assert habits["simulate"][1, "riposte: no"] == pytest.approx(habits["exact"][1, "riposte: no"], abs=0.04)


@pytest.mark.filterwarnings("error")
def test_a_slime_that_splits_as_it_falls_keeps_the_fight_going():
    slime = {"name": "Slime", "hp": 1, "splits": 1}
    odds = affray.odds(tricks([{"name": "Ash", "hp": 99}], [slime]), "exact")
    assert (victory(odds), odds.mean_rounds) == pytest.approx((1, 3))
    assert [(one.name, one.is_summoned) for one in odds.fighters[1:]] == [
        ("Slime", False),
        ("Slime 2", True),
        ("Slime 3", True),
    ]


def test_those_who_never_join_count_for_nothing():
    encounter = tricks([{"name": "Ash", "hp": 1}], [{"name": "Slime", "hp": 4, "splits": 1}])
    for method in ("exact", "simulate"):
        odds = affray.odds(encounter, method)
        assert (odds.outcomes["defeat"], odds.outcomes["fled"]) == pytest.approx((1, 0))
        assert (odds.fighters[3].joined, odds.fighters[3].mean_hp) == pytest.approx((0.25, 0.25), abs=0.01)
        assert odds.fighters[3].falls == pytest.approx(0)


def test_reserves_count_towards_the_limit_on_fighters():
    with pytest.raises(BadInput, match=r"all that Slime and others can bring in.* 500"):
        affray.odds(tricks(enemies=[{"name": "Slime", "hp": 1, "splits": 9}]))


@pytest.mark.parametrize(
    ("ogre_hp", "arrives", "wounds"), [(15, 1, 2 + 3), (15, 2, 2 + 2), (15, 3, 2 + 1), (5, 9, 0 + 1)]
)
def test_a_secret_enemy_with_a_round_to_arrive_in_is_in_the_odds_and_comes_early_for_a_beaten_side(
    ogre_hp, arrives, wounds
):
    ogre = {"hp": ogre_hp} | knows(damage=1)
    imp = {"hp": 5, "secret": True, "arrives_in_round": arrives} | knows(damage=1)
    encounter = read_encounter(ubber([knows(damage=5) | {"prefers": "Ogre"}], [ogre, imp]))
    for method in ("exact", "simulate"):
        odds = affray.odds(encounter, method, fights=10)
        assert (odds.left_out, odds.fighters[0].mean_hp) == ([], pytest.approx(20 - wounds))


def test_someone_must_be_there_at_the_start():
    with pytest.raises(BadInput, match="all the enemies arrive later"):
        read_encounter(ubber(enemies=[{"arrives_in_round": 2}]))
