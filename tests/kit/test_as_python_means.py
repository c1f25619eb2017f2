"""Whatever a designer's rule does, its odds are those of plain Python."""

import operator
import warnings
from pathlib import Path

import pytest

import affray
from affray.engine import agreement
from affray.engine.compiler import arithmetic, operations, program
from affray.errors import SlowRules

RULES = """
from dataclasses import dataclass
from enum import auto
from typing import NamedTuple
from affray import kit
from affray.dice import D6, Dice

class Sheet(kit.Sheet):
    level: kit.Stat = 0

class Why(kit.Choice):
    ATTACK = auto()
    RAGE = auto()

@dataclass(eq=False, kw_only=True)
class Fighter(kit.Fighter):
    sheet: Sheet
    stance: Why | None = None

@dataclass(eq=False, kw_only=True)
class Fight(kit.Fight[Fighter]):
    pass

class Action(NamedTuple):
    target: Fighter | None = None

def act(fight, actor, action):
    face, gap = fight.roll(D6, Why.ATTACK, actor), actor.sheet.level - action.target.sheet.level
    actor.stance = Why.RAGE if face == 6 else actor.stance
    fight.hurt(action.target, DAMAGE)

RULESET = kit.Ruleset(
    id="mine", name="Mine", fight=Fight, action=Action, wording={}, act=act,
    moves=lambda fighter: [kit.Move("attack", "hit", Action(), kit.Aim.FOE)],
    initiative=lambda fight, fighter: 0,
    tactics=lambda fight, actor: Action(min(fight.foes_of(actor), key=lambda foe: foe.hp)),
)
"""
AT_THE_LINE = f"mine.py, line {RULES[: RULES.index('DAMAGE')].count(chr(10)) + 1}: "


def duel(damage, hero_hp=80, enemy_hp=20):
    Path("mine.py").write_text(RULES.replace("DAMAGE", damage))
    sides = f'heroes=[{{name="A",hp={hero_hp},level=1}}]\nenemies=[{{name="B",hp={enemy_hp},level=2}}]'
    Path("mine.toml").write_text(f'ruleset="mine"\n{sides}')
    affray.use_rules("mine.py")
    return affray.load("mine.toml")


def test_a_negative_power_gives_pythons_odds_by_either_method_and_a_message_with_the_line():
    encounter = duel("int(2 * face * 2**gap)")
    with pytest.warns(SlowRules, match=f"{AT_THE_LINE}.*negative power"):
        assert affray.odds(encounter, "exact").outcomes["victory"] == pytest.approx(0.6189, abs=5e-5)
    with pytest.warns(SlowRules, match=f"{AT_THE_LINE}.*negative power"):
        sampled = affray.odds(encounter, "simulate", fights=500, threads=2)
    assert sampled.outcomes["victory"] == pytest.approx(0.6189, abs=sampled.margin)


def test_an_overflow_late_in_a_simulation_starts_it_again_in_plain_python():
    rarely = "fight.roll_at_least(Dice(1, 2_000), 2_000, Why.RAGE, None)"
    encounter = duel(f"face if not {rarely} else (face << 70) % 7", hero_hp=20)
    with pytest.warns(SlowRules, match=f"{AT_THE_LINE}.*too large"):
        simulated = affray.odds(encounter, "simulate", fights=1_000, threads=2)
    assert simulated == affray.odds(encounter, "simulate", fights=1_000)


@pytest.mark.filterwarnings("error")
def test_ordinary_python_compiles_and_is_solved_as_it_is_simulated():
    best_two = "sum(sorted([face, *(fight.roll(D6, Why.ATTACK, actor) for _ in range(2))])[1:])"
    encounter = duel(f"{best_two} + (2 if actor.stance in (Why.RAGE, Why.ATTACK) else 0)", hero_hp=18)
    exact, sampled = (affray.odds(encounter, method) for method in ("exact", "simulate"))
    assert exact.outcomes["victory"] == pytest.approx(sampled.outcomes["victory"], abs=1.5 * sampled.margin)


def test_a_fault_in_the_compiler_is_caught_by_playing_both_ways_and_pinned_to_a_line(monkeypatch):
    monkeypatch.setitem(operations.OPERATIONS, operator.mod, arithmetic.add)
    with pytest.warns(SlowRules, match=f"{AT_THE_LINE}B's hp comes to \\d+ in Python and to \\d+ compiled"):
        assert affray.odds(duel("face % 1 + 4", hero_hp=8)).outcomes["victory"] == 0


def test_each_version_of_the_rules_is_played_both_ways_once(monkeypatch):
    steps, take_step = [], agreement.traced
    monkeypatch.setattr(agreement, "traced", lambda ruleset: steps.append(1) or take_step(ruleset))

    def steps_for(damage):
        steps.clear()
        monkeypatch.setattr(program, "_programs", {})  # as in a new process
        with warnings.catch_warnings(action="error"):
            affray.odds(duel(damage), "simulate", fights=1)
        return len(steps)

    assert [bool(steps_for(damage)) for damage in ("face", "face", "face + 1")] == [True, False, True]
