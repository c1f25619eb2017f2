"""Fights with scripted dice, random encounters, and the installed command."""

import json
import sysconfig
from pathlib import Path

import pytest
from hypothesis import strategies as st

from affray.dice.stream import Stream
from affray.encounters.files import Source
from affray.encounters.reading import read_encounter
from affray.errors import Illegal
from affray.plugins.manual import as_toml
from affray.referee import steps
from affray.referee.choices import legal_options
from affray.referee.runner import DiceSource, OwnDice, typed_roll
from affray.referee.snapshot import state_of
from affray.referee.view import lines_of
from forking import Started

PROJECT = Path(__file__).parent.parent
TRICKS = PROJECT / "tests/engine/rules/tricks.py"
"""Use it where it is: a copy would be compiled again."""
AFFRAY = str(Path(sysconfig.get_path("scripts"), "affray"))


class Scripted:
    """Each call is given every roll up to the next choice, and fails on one that is missing or left over."""

    def __init__(self, tables, dice=""):
        self.game = steps.new_game(read_encounter(tables))
        self.run(steps.begin(), dice)

    def run(self, command, dice=""):
        script, made = dice.split(), []
        while True:
            step = steps.take_step(self.game, command, DiceSource(Stream(), OwnDice(everyone=True), made))
            if step.waits_for is None:
                break
            assert script, f"a roll is missing: {step.waits_for}"
            made = [*step.rolls, typed_roll(step.waits_for, script.pop(0))]
        assert not script, f"rolls are left over: {script}"
        self.game, self.sentences = step.game, step.sentences
        self.rolls = [str(roll.request) for roll in step.rolls]
        return self

    def do(self, words, dice=""):
        return self.run(steps.order_for(self.game, words), dice)

    def auto(self, dice=""):
        return self.run(steps.auto(), dice)

    def refuses(self, words, reason):
        before = state_of(self.game)
        with pytest.raises(Illegal, match=reason):
            self.do(words)
        assert state_of(self.game) == before

    def __getitem__(self, name):
        return next(fighter for fighter in self.game.fight.fighters if fighter.name == name)

    def put(self, name, **state):
        for field, value in state.items():
            assert hasattr(self[name], field)
            setattr(self[name], field, value)
        return self

    @property
    def turn(self):
        return self.game.actor and self.game.actor.name

    @property
    def outcome(self):
        return self.game.outcome and self.game.outcome.key

    @property
    def told(self):
        return "\n".join(" ".join(s.text for s in line.sentences) for line in lines_of(self.sentences))

    @property
    def options(self):
        return [str(option) for option in legal_options(self.game.fight)]

    @property
    def tactic(self):
        fight = self.game.fight
        action = fight.ruleset.tactics(fight, fight.actor)
        [option] = [option for option in legal_options(fight) if option.action == action]
        return str(option)


def seppia(heroes=({},), enemies=({},), **house_rules):
    """Ash, then Bryn, against Guard, then Thug. Ash's base damage is 11, and a guard's is 5."""
    hero = {"hp": 100, "attack": 12, "weapon": 4, "defence": 6, "speed": 10}
    enemy = {"hp": 100, "attack": 11, "defence": 5, "speed": 8}
    return {
        "ruleset": "seppia",
        "house_rules": house_rules,
        "heroes": [hero | {"name": name} | own for name, own in zip(("Ash", "Bryn"), heroes, strict=False)],
        "enemies": [
            enemy | {"name": name} | own for name, own in zip(("Guard", "Thug"), enemies, strict=False)
        ],
    }


def ubber(heroes=({},), enemies=({},), scene=None, **house_rules):
    """Ash, Bryn and Cato against Ogre and Imp, who act in that order. All have 20 HP and no guard."""
    return {
        "ruleset": "ubber",
        "house_rules": house_rules,
        "scene": scene or {},
        "heroes": [{"name": name} | own for name, own in zip(("Ash", "Bryn", "Cato"), heroes, strict=False)],
        "enemies": [{"name": name} | own for name, own in zip(("Ogre", "Imp"), enemies, strict=False)],
    }


def d20(heroes=({},), enemies=({},)):
    """Named as in `ubber`, and with 20 HP."""
    return ubber(*([{"hp": 20} | own for own in side] for side in (heroes, enemies))) | {"ruleset": "d20"}


def knows(**ability):
    return {"abilities": [{"name": "Move"} | ability]}


def toml_of(tables):
    return "\n".join(f"{key} = {as_toml(value)}" for key, value in tables.items())


def source(tables, title="Test"):
    return Source(title, toml_of(tables))


def written(tables, name="fight.toml"):
    Path(name).write_text(toml_of(tables), encoding="utf-8")
    return name


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def affray(*arguments, status=0, typing="", learns_fully=False):
    """What the command printed: on standard output, or on standard error if it is to fail."""
    done = Started("affray", *arguments, typing=typing, learns_fully=learns_fully).finished()
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == status, done.stdout + done.stderr
    if typing:
        return done.stdout + done.stderr
    return done.stderr if status else done.stdout


def affray_json(*arguments):
    return json.loads(affray(*arguments, "--json"))


def _some(**keys):
    return st.fixed_dictionaries({}, optional=keys)


def _encounters(ruleset, sheet, house_rules, scene):
    def named(prefix, sheets):
        return [each | {"name": f"{prefix} {'ABC'[number]}"} for number, each in enumerate(sheets)]

    side = st.lists(sheet, min_size=1, max_size=3)
    return st.fixed_dictionaries(
        {
            "ruleset": st.just(ruleset),
            "house_rules": house_rules,
            "scene": scene,
            "heroes": side.map(lambda sheets: named("Hero", sheets)),
            "enemies": side.map(lambda sheets: named("Foe", sheets)),
        }
    )


_small, _flag = st.integers(0, 6), st.booleans()
_prefers = st.sampled_from(["strongest", "random"])
_seppia_sheet = st.fixed_dictionaries(
    {"hp": st.integers(1, 30), "attack": st.integers(0, 15), "defence": _small, "speed": st.integers(0, 14)},
    optional={
        "weapon": _small,
        "armor": _small,
        "flee_below": st.integers(0, 12),
        "count": st.integers(1, 2),
    },
)
_seppia_rules = _some(
    double_attack_gap=_small,
    minimum_damage=st.integers(0, 2),
    critical_multiplier=_small,
    fumble_damage=_small,
    attack_table=st.just({"critical": "00-19", "half": "20-79", "fumble": "80-99"}),
    defence_table=st.just({"counter": "00-24", "half": "25-49", "double": "50-99"}),
)
_ability = st.fixed_dictionaries(
    {"knockdown": _flag, "inflicts": st.sampled_from(["stun", "sleep", "charm", "poison", "petrify"])},
    optional={
        "damage": st.sampled_from(["1d4", "2d3+1", "1d3-2", 2]),
        "kind": st.sampled_from(["physical", "magic"]),
        "lands_on": st.integers(1, 6),
        "turns": st.integers(1, 3),
        "uses": st.integers(1, 3),
        "targets": st.integers(1, 3),
        "recharge": st.integers(1, 6),
    },
) | _some(heals=st.just("1d6"), cures=st.just(["poison", "charm", "petrify"]), targets=st.just(2))
_ubber_sheet = st.fixed_dictionaries(
    {
        "hp": st.integers(1, 25),
        "willpower": st.integers(1, 12),
        "sneaking": _flag,
        "grapples": _flag,
        "abilities": st.lists(_ability, max_size=2).map(
            lambda abilities: [each | {"name": f"Move {number}"} for number, each in enumerate(abilities)]
        ),
    },
    optional={
        "class": st.sampled_from(["slayer", "knight", "brawler", "arcanist", "rogue"]),
        **dict.fromkeys(["str", "agi", "int", "wis", "armor"], _small),
        "strips": _flag,
        "immune": st.just(["stun", "knockdown"]),
        "prefers": _prefers,
        "grapple": st.integers(4, 13),
    },
)
_ubber_rules = _some(
    guard_roll=st.just("attack"),
    ties=st.just("target"),
    submission=st.just("fighter"),
    protect_on=st.integers(1, 7),
    minimum_damage=st.integers(0, 2),
    knockdown_hp=st.just(30),
    knockdown_faces=st.just([1, 2, 3, 4]),
    petrify_step=_small,
    drain_damage=st.sampled_from(["1d4-1", 3]),
)
_ubber_scene = _some(
    light=st.sampled_from(["broad_daylight", "dark"]), cover=st.sampled_from(["none", "full"])
)

_d20_sheet = st.fixed_dictionaries(
    {"hp": st.integers(1, 25), "attacks": st.integers(1, 3), "prefers": _prefers},
    optional={
        **dict.fromkeys(
            ["initiative", "to_hit", "save", "regeneration", "blasts", "blast_dazes", "heals"], _small
        ),
        "edge": st.sampled_from(["advantage", "disadvantage"]),
        "damage": st.sampled_from(["1d4-2", "2d6", 3]),
        "temporary_hp": _small,
        "named_attacks": st.lists(
            _some(to_hit=_small, damage=st.just("1d10"), per_turn=st.integers(1, 2)), max_size=2
        ).map(lambda attacks: [each | {"name": f"Blow {number}"} for number, each in enumerate(attacks)]),
    },
)

_die, _row = st.sampled_from([2, 4, 8, 12]), st.sampled_from(["front", "back"])
_creature = st.fixed_dictionaries(
    {"name": st.just("Wisp"), "count": st.integers(1, 2), "row": _row},
    optional={"aim": _die, "speed": _small},
)
_bulwark_sheet = st.fixed_dictionaries(
    {
        "hp": st.integers(1, 4),
        "nerve": st.integers(0, 3),
        "row": _row,
        "reaction": st.sampled_from(["take it", "block", "counter"]),
    },
    optional={
        **dict.fromkeys(["might", "aim", "guard", "will"], _die),
        "speed": _small,
        "prefers": _prefers,
        "summons": st.lists(_creature, max_size=2),
    },
)
_bulwark_rules = _some(heavy_margin=st.integers(1, 6), wound_penalty=st.integers(0, 2), cover=_small)

RANDOM_ENCOUNTERS = {
    "bulwark": _encounters("bulwark", _bulwark_sheet, _bulwark_rules, st.just({})),
    "d20": _encounters("d20", _d20_sheet, _some(critical_on=st.just(18)), st.just({})),
    "seppia": _encounters("seppia", _seppia_sheet, _seppia_rules, st.just({})),
    "ubber": _encounters("ubber", _ubber_sheet, _ubber_rules, _ubber_scene),
}
