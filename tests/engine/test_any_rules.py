"""Odds and best play for a designer's rules, against a search over the referee's own legal actions."""

import shutil
import warnings
from pathlib import Path

import pytest

import affray
from affray.encounters.reading import read_encounter
from affray.engine.effort import Effort
from affray.engine.job import Job
from affray.engine.odds import work_out
from affray.engine.runner import OddsRunner, each_branch
from affray.errors import SlowRules
from affray.kit import Outcome, Phase
from affray.kit.turns import by_nobody, by_tactics, play_step
from affray.referee.choices import legal_options
from affray.referee.copying import copy_fight
from affray.referee.snapshot import state_of_fight
from support import PROJECT, edit

DUEL = {
    "ruleset": "spells",
    "heroes": [{"name": "Ash", "hp": 7, "school": "fire"}],
    "enemies": [{"name": "Ogre", "hp": 6}, {"name": "Imp", "hp": 2}],
}
HIT = "    if hit:\n"
NEVER_COMPILES = "actor.name.split()"
VARIANTS = {
    "only moves is plain": ("", ""),
    "refusal is plain too": ("    return Why.UNHURT if", f"    return Why.UNHURT if {NEVER_COMPILES} and"),
    "nothing compiles": (HIT, f"    if hit and {NEVER_COMPILES}:\n"),
}


def spells(old="", new="", tables=DUEL):
    path = Path(shutil.copy(Path(__file__).with_name("rules") / "spells.py", "."))
    edit(path, old, new)
    affray.use_rules(path)
    return read_encounter(tables)


def searched(encounter, heroes=max):
    """The chance of victory by value iteration, where `heroes` picks among their options' values."""

    def key(fight):
        return repr((state_of_fight(fight), [fighter.sheet for fighter in fight.fighters]))

    def ways_on(fight, choose):
        def step(runner):
            play_step(after := copy_fight(fight, runner), choose)
            return after

        found = [(chance, key(after), after) for chance, after in each_branch(step)]
        waiting.extend((name, after) for _, name, after in found)
        return [(chance, name) for chance, name, _ in found]

    first = encounter.new_fight(OddsRunner())
    waiting, choices, values = [(key(first), first)], {}, {}
    while waiting:
        name, fight = waiting.pop()
        if name not in values:
            values[name] = float(fight.outcome is Outcome.VICTORY)
            ways = [by_tactics if fight.phase is Phase.CHOOSING else by_nobody]
            if heroes and fight.phase is Phase.CHOOSING and fight.actor.is_hero:
                ways = [lambda at, n=n: legal_options(at)[n].action for n in range(len(legal_options(fight)))]
            if not fight.is_over:
                choices[name] = [ways_on(fight, way) for way in ways]
    before = None
    while values != before:
        before = dict(values)
        for name, each in reversed(choices.items()):
            values[name] = (heroes or max)([sum(chance * values[to] for chance, to in way) for way in each])
    return values[key(first)]


@pytest.mark.parametrize("variant", VARIANTS)
def test_best_play_needs_nothing_more_of_a_designer(variant):
    encounter = spells(*VARIANTS[variant])
    best, standard = searched(encounter), searched(encounter, None)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore" if variant == "nothing compiles" else "error", SlowRules)
        played = encounter.played_by({"heroes": "best"})
        solved = affray.odds(played, "exact")
        learned = work_out(played, Effort(method="simulate", learning=0.2), 1, Job())
    assert solved.outcomes["victory"] == pytest.approx(best, abs=1e-9)
    assert learned.learned_less == (variant == "nothing compiles")
    least = standard if learned.learned_less else best - 0.01
    assert least - learned.margin < learned.outcomes["victory"] < best + 1.5 * learned.margin
    assert best > standard + 0.1


@pytest.mark.filterwarnings("error")
def test_tactics_that_pick_their_own_target_can_be_careless_too():
    encounter = spells(tables=DUEL | {"heroes": [{"name": "Ash", "hp": 7}]})
    careless = affray.odds(encounter, "exact", tactics={"heroes": "careless"}).outcomes["victory"]
    encounter = spells(
        "    for foe in fight.foes_of(actor):\n",
        "    return Action(0, kit.choose_target(fight, actor))\n    for foe in ():\n",
        DUEL | {"heroes": [{"name": "Ash", "hp": 7, "prefers": "random"}]},
    )
    assert careless == pytest.approx(searched(encounter, None), abs=1e-9)


@pytest.mark.filterwarnings("ignore::affray.errors.SlowRules")
def test_a_rule_may_change_one_fighters_copy_of_a_sheet_that_two_share():
    enrage = """    if hit and actor.sheet.school == "none":
        actor.sheet = actor.sheet.model_copy(update={"school": "fire"})
    elif hit:
"""
    encounter = spells(HIT, enrage, DUEL | {"enemies": [{"name": "Imp", "count": 2, "hp": 3}]})
    assert affray.odds(encounter, "exact").outcomes["victory"] == pytest.approx(
        searched(encounter, None), abs=1e-9
    )


@pytest.mark.filterwarnings("error")
def test_hp_counts_where_it_is_out_of_range_or_belongs_to_one_who_has_fled():
    rule = """    if not hit and actor.place == 1:
        fight.take_out(actor, kit.Status.FLED)
    elif hit and actor.place == 2:
        actor.hp = min(11, actor.hp + 3)
        fight.hurt(target, fight.enemies[0].hp)
    elif hit:
"""
    encounter = spells(HIT, rule)
    assert affray.odds(encounter, "exact").outcomes["victory"] == pytest.approx(
        searched(encounter, None), abs=1e-9
    )


def test_best_play_is_learned_for_the_example():
    affray.use_rules(PROJECT / "examples" / "pools.py")
    encounter = affray.load(PROJECT / "examples" / "pools.toml")
    standard = affray.odds(encounter, "simulate")
    learned = work_out(
        encounter.played_by({"heroes": "best"}), Effort(method="simulate", learning=0.2), 1, Job()
    )
    assert learned.outcomes["victory"] > standard.outcomes["victory"] + 2 * learned.margin
