"""In plain Python, a branch that is remembered must go just as it would if it were run."""

import copy
import json
import math
from dataclasses import replace

import pytest

import affray
from affray.dice import Dice
from affray.encounters.reading import read_encounter
from affray.engine.exact.remembering_stepper import Cases
from affray.engine.exact.solver import Solver
from affray.engine.exact.symbolic import Symbolic, Unknown, settled
from affray.engine.job import Job
from affray.engine.runner import OddsRunner
from affray.kit.levels import Level, Levels
from support import seppia

USES = {
    "a threshold": (lambda hp: hp - 5 > 0, range(6, 30)),
    "a share": (lambda hp: hp / 30 < 0.5, range(15)),
    "a level": (lambda hp: [0, 1, 2, 3][min(3, 4 * (30 - hp) // 30)], range(8, 16)),
    "rounding": (lambda hp: math.ceil(hp / 4) + round(hp / 100), range(9, 13)),
    "itself": (lambda hp: 2 * hp - hp == hp, range(30)),
    "its sign": (lambda hp: bool(-abs(hp) % 2), range(0, 30, 2)),
    "its class": (lambda hp: isinstance(hp, int) and not isinstance(hp / 2, int), range(30)),
    "division by it": (lambda hp: 36 // hp, [12]),
    "a power": (lambda hp: 2**hp + hp**2, [12]),
    "a key": (lambda hp: {12: "x"}.get(hp), [12]),
    "a count": (lambda hp: len([0] * hp) + sum(range(hp)), [12]),
    "text": (lambda hp: f"{hp // 10:02d}", range(10, 20)),
    "a method": (lambda hp: hp.bit_length(), [12]),
    "a copy": (lambda hp: copy.deepcopy(hp), [12]),
    "a root": (lambda hp: math.sqrt(hp), [12]),
}


@pytest.mark.parametrize(("use", "alike"), USES.values(), ids=USES)
def test_symbolic_hp_finds_the_values_that_give_the_same(use, alike):
    unknown = Unknown(12, range(30))
    result = settled(use(Symbolic.of(unknown)))
    assert unknown.alike == list(alike)
    assert all(use(hp) == result for hp in unknown.alike)


def solved(encounter, levels, ruleset=None):
    fight = encounter.new_fight(OddsRunner())
    fight.ruleset = ruleset or fight.ruleset
    solver = Solver(fight, Job(), levels, with_habits=True, compiled=False, drops_fled_hp=False)
    odds = solver.solve(megabytes=1000, allowance=None).odds
    figures = [
        odds.states,
        odds.mean_rounds,
        *odds.outcomes.values(),
        *(each.mean_hp for each in odds.fighters),
    ]
    return figures, sum(cases.hits for cases in solver.stepper.cases.values() if cases.tries)


def drain(fight, actor, target):
    target.hp, actor.hp = actor.hp, max(1, target.hp - 1)


def keep(fight, actor, target):
    fight.gold = target.hp // 8


def overflow(fight, actor, target):
    actor.hp = min(19, actor.hp + 2) if target.hp > 6 else actor.hp


def dice_by_hp(fight, actor, target):
    fight.lose_hp(target, min(target.hp - 1, fight.roll(Dice(1, 1 + actor.hp // 8), "more", actor)))


def true_ints(fight, actor, target):
    fight.gold = json.dumps(actor.hp) < "5"


def decide(fight, actor, target):
    fight.lose_hp(target, min(target.hp - 1, 1))
    if target.hp > 3 and fight.ask(actor, "how much", (0, target.hp // 5 + 1)):
        fight.heal(actor, 1)


@pytest.mark.parametrize("rule", [drain, keep, overflow, dice_by_hp, true_ints, decide])
def test_remembering_changes_no_figure(rule, monkeypatch):
    def act(fight, actor, action):
        target = fight.foes_of(actor)[0]
        if grade := fight.roll_grade(Dice(1, 6), (3, 6), "attack", actor):
            if grade == 2:
                rule(fight, actor, target)
            fight.hurt(target, 1 + (actor.hp > 7))

    duel = read_encounter(seppia([{"hp": 13}], [{"hp": 11}]))
    ruleset = replace(duel.ruleset, act=act, moves=lambda fighter: [*duel.ruleset.moves(fighter)][:1])
    levels = Levels(Level.BEST if rule is decide else Level.STANDARD, Level.STANDARD)
    figures, hits = solved(duel, levels, ruleset)
    monkeypatch.setattr(Cases, "is_worth_a_try", lambda cases: False)
    assert hits > 100
    assert figures == pytest.approx(solved(duel, levels, ruleset)[0], abs=1e-12)


def test_a_long_duel_runs_few_of_its_branches():
    duel = affray.load("bridge-duel")
    (_, _, victory, *_), hits = solved(duel, Levels())
    assert victory == pytest.approx(affray.odds(duel, "exact").outcomes["victory"], abs=1e-12)
    assert hits > 100_000
