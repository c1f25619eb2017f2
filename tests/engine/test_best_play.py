"""The expected values come from a solver written apart from this one."""

import gc
import json
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import affray
from affray.dice.stream import seeded
from affray.encounters.reading import read_encounter
from affray.engine.adviser import Adviser
from affray.engine.effort import Effort
from affray.engine.exact.graph import DecisionProcess
from affray.engine.exact.solver import Allowance
from affray.engine.job import Job
from affray.engine.odds import work_out
from affray.engine.ranges import RANGE, each_of_range
from affray.errors import BadInput
from affray.kit.levels import Level, Levels
from affray.referee import steps
from affray.referee.runner import DiceSource
from support import PROJECT, RANDOM_ENCOUNTERS, knows, seppia, ubber

CASES = Path(__file__).with_name("best_play")
EXPECTED = json.loads((CASES / "expected.json").read_text(encoding="utf-8"))
HEROES, ENEMIES = {"heroes": "best"}, {"enemies": "best"}


def victory(odds):
    return odds.outcomes["victory"]


def loss(odds):
    return odds.outcomes["defeat"] + odds.outcomes["submission"]


def worked_out(encounter, tactics=None, threads=1, **effort):
    return work_out(encounter.played_by(tactics), Effort(**effort), threads, Job())


def uses(odds, move, place=0):
    return sum(use.uses for use in odds.habits.moves if (use.place, use.move) == (place, move))


@pytest.mark.parametrize("name", EXPECTED)
def test_exact_best_play(name):
    encounter, expected = affray.load(CASES / name), EXPECTED[name]
    heroes, enemies, both = (
        affray.odds(encounter, "exact", tactics=tactics) for tactics in (HEROES, ENEMIES, HEROES | ENEMIES)
    )
    assert victory(heroes) == pytest.approx(expected["heroes_best_victory"], abs=1e-9)
    assert loss(enemies) == pytest.approx(expected["enemies_best_loss"], abs=1e-9)
    assert victory(both) - loss(both) == pytest.approx(expected["both_best_lead"], abs=1e-7)
    assert (heroes.levels, heroes.learned_from) == ({"heroes": "best", "enemies": "standard"}, None)


@pytest.mark.parametrize(
    ("name", "tactics"), [("ubber-01.toml", ENEMIES), ("ubber-16.toml", HEROES), ("seppia-09.toml", HEROES)]
)
def test_learned_play_comes_near_the_best_even_where_that_needs_a_trick(name, tactics):
    odds = affray.odds(affray.load(CASES / name), "simulate", tactics=tactics)
    found, key = (
        (victory(odds), "heroes_best_victory") if tactics is HEROES else (loss(odds), "enemies_best_loss")
    )
    assert EXPECTED[name][key] - 0.02 < found < EXPECTED[name][key] + 1.5 * odds.margin
    assert odds.learned_from > 1_000


def test_both_sides_learn_against_each_other():
    odds = affray.odds(affray.load(CASES / "ubber-16.toml"), "simulate", tactics=HEROES | ENEMIES)
    assert victory(odds) - loss(odds) == pytest.approx(EXPECTED["ubber-16.toml"]["both_best_lead"], abs=0.05)


def test_a_seed_learns_the_same_on_any_number_of_threads():
    encounter, effort = affray.load("night-ambush"), {"method": "simulate", "learning": 0.05, "habits": True}
    first, second = (worked_out(encounter, HEROES, threads, seed=3, **effort) for threads in (1, 3))
    assert first == second
    assert worked_out(encounter, HEROES, seed=4, **effort).fighters != first.fighters


@pytest.mark.parametrize("name", ["guard-room", "hydra-marsh", "goblin-road"])
def test_learned_play_is_never_worse_than_standard_however_little_is_learned(name):
    encounter, effort = affray.load(name), {"method": "simulate", "fights": 300, "learning": 0.001}
    standard, heroes, enemies = (worked_out(encounter, each, **effort) for each in (None, HEROES, ENEMIES))
    assert victory(heroes) >= victory(standard)
    assert loss(enemies) >= loss(standard)
    assert heroes.learned_less


def test_a_side_that_cannot_lose_by_waiting_still_gets_on_with_it():
    odds = affray.odds(read_encounter(ubber([{"armor": 9}], minimum_damage=0)), "exact", tactics=HEROES)
    assert victory(odds) == pytest.approx(1)
    assert odds.mean_rounds < 10


def test_when_both_decide_the_side_that_would_lose_settles_for_a_stalemate():
    fumbles = {"attack_table": {"fumble": "00-89", "full": "90-99"}, "flee_table": {"fail": "00-99"}}
    tables = seppia([{"hp": 5}], [{"hp": 5}], **fumbles)
    both = affray.odds(read_encounter(tables), "exact", tactics=HEROES | ENEMIES)
    assert both.outcomes["stalemate"] == pytest.approx(1)


def test_best_play_is_solved_where_healing_ties_thousands_of_states_together():
    encounter = affray.load("troll-bridge")
    healer = encounter.as_tables()
    healer["heroes"][0] |= {"regeneration": 1, "hp": 25, "blasts": 1}
    healer["enemies"][0] |= {"hp": 30}
    standard, best = (affray.odds(read_encounter(healer), "exact", tactics=each) for each in (None, HEROES))
    learned = worked_out(read_encounter(healer), HEROES, method="simulate", learning=0.2)
    assert victory(standard) <= victory(best) == pytest.approx(victory(learned), abs=0.015)


def test_those_who_flee_keep_their_hp_in_the_figures_of_the_policys_own_chain():
    encounter = read_encounter(
        seppia([{"hp": 12, "flee_below": 9}, {"hp": 9, "flee_below": 6}], [{"hp": 30}])
    )
    exact, sampled = (affray.odds(encounter, method) for method in ("exact", "simulate"))
    assert exact.fighters[0].fled > 0.1
    assert [one.mean_hp for one in exact.fighters] == pytest.approx(
        [one.mean_hp for one in sampled.fighters], abs=0.15
    )
    assert exact.nobody_falls == pytest.approx(sampled.nobody_falls, abs=0.005)


def test_nobody_falls_is_less_likely_than_victory_in_a_party_and_the_same_in_a_duel():
    duel, party = (affray.odds(affray.load(name)) for name in ("bridge-duel", "bandit-camp"))
    assert duel.nobody_falls == pytest.approx(victory(duel))
    assert (
        0
        < party.nobody_falls
        <= min(hero.standing + hero.fled for hero in party.fighters if hero.side == "heroes")
    )


def test_careless_is_standard_tactics_at_random_targets():
    foes = [{"hp": 6}, {"hp": 9}]
    careless = affray.odds(read_encounter(ubber(enemies=foes)), tactics={"heroes": "careless"})
    assert careless.outcomes == affray.odds(read_encounter(ubber([{"prefers": "random"}], foes))).outcomes
    assert victory(careless) < victory(affray.odds(read_encounter(ubber(enemies=foes))))


def test_an_unknown_level_is_refused():
    with pytest.raises(BadInput, match="did you mean best"):
        affray.odds(affray.load("bridge-duel"), tactics={"heroes": "bset"})


@pytest.mark.parametrize("method", ["exact", "simulate"])
def test_habits_say_whom_best_play_takes_out_first_and_with_what(method):
    foes = [{"hp": 5} | knows(damage=1), {"hp": 7} | knows(damage=6)]
    encounter = read_encounter(ubber([knows(damage=4) | {"sneak": 0, "hp": 14}], foes))
    usual, best = (
        worked_out(encounter, each, method=method, habits=True, learning=0.2) for each in (None, HEROES)
    )
    assert (usual.habits.first_out[1], uses(usual, "Move")) == pytest.approx((1, 3))
    assert best.habits.first_out[2] > 0.9
    assert affray.Odds.from_json(json.loads(json.dumps(best.as_json()))) == best


@pytest.mark.parametrize("method", ["exact", "simulate"])
def test_a_side_can_be_made_to_do_without_a_move(method):
    encounter = read_encounter(ubber([{"hp": 6} | knows(damage=20)], [knows(damage=3)]))
    barred = replace(encounter, levels=Levels(Level.BEST, barred=frozenset({(0, "Move")})))
    odds = worked_out(barred, method=method, habits=True, learning=0.02)
    assert uses(odds, "Move") == 0
    assert victory(odds) < 0.5 < victory(worked_out(encounter, HEROES))


def test_the_range_gives_standard_first_and_best_play_on_either_side_of_it():
    parts = list(each_of_range(affray.load("guard-room"), Effort(habits=True, learning=0.1), 2, Job()))
    found = dict(parts)
    assert (parts[0], found.keys()) == (("standard", affray.odds(affray.load("guard-room"))), RANGE.keys())
    assert victory(found["enemies_best"]) <= victory(found["standard"]) <= victory(found["heroes_best"])
    assert found["standard"].habits.moves


def replay(encounter, adviser, seed, most_steps=400):
    """The referee refuses any action that is not legal."""
    dice = DiceSource(seeded(seed))
    game = steps.take_step(steps.new_game(encounter), steps.begin(), dice).game
    for step in range(most_steps):
        if game.actor is None:
            break
        (move, target), _ = adviser.choose(game.fight, game.round, seed + step, Job())
        game = steps.take_step(game, steps.act(move=move.name, target=target and target.name), dice).game
    return game.fight.outcome


def test_the_referee_accepts_solved_tactics_and_they_win_as_often_as_was_said():
    encounter, adviser = affray.load(CASES / "ubber-01.toml"), Adviser(Levels(Level.BEST))
    outcomes = [replay(encounter, adviser, seed).key for seed in range(8)]
    assert outcomes.count("victory") >= 7  # standard tactics win 40%
    assert adviser.learned_from is None


def test_the_referee_accepts_learned_tactics_and_they_win_as_often_as_was_said(monkeypatch):
    monkeypatch.setattr(Adviser, "solve", lambda *_: None)
    encounter, adviser = (
        affray.load(PROJECT / "benchmarks/encounters/ubber-party.toml"),
        Adviser(Levels(Level.BEST)),
    )
    outcomes = [replay(encounter, adviser, seed, 5_000).key for seed in range(12)]
    assert outcomes.count("victory") >= 10  # standard tactics win 42%


@pytest.mark.parametrize("ruleset", RANDOM_ENCOUNTERS)
@settings(max_examples=8)
@given(data=st.data(), levels=st.sampled_from([(Level.BEST, Level.CARELESS), (Level.BEST, Level.BEST)]))
def test_the_referee_accepts_what_any_level_does_in_any_encounter(ruleset, data, levels):
    encounter = read_encounter(data.draw(RANDOM_ENCOUNTERS[ruleset]))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("affray.engine.learning.training.USUAL_WORK", 10_000_000)
        patch.setattr("affray.engine.adviser.FOR_BEST_PLAY", Allowance(2_000_000, 2_000_000))
        patch.setattr("affray.engine.exact.solver.WORTH_IT_IF_IT_ENDS", 2_000_000)
        replay(encounter, Adviser(Levels(*levels)), 1, most_steps=12)


def test_a_solved_fight_is_freed_without_waiting_for_the_garbage_collector():
    duel = affray.load("bridge-duel")
    gc.collect()
    gc.disable()
    try:
        before = sum(type(each) is DecisionProcess for each in gc.get_objects())
        affray.odds(duel, "exact", tactics={"heroes": "best"})
        assert sum(type(each) is DecisionProcess for each in gc.get_objects()) == before
    finally:
        gc.enable()
