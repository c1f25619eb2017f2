import math
import time
import tomllib
from functools import partial

from measure import ENCOUNTERS, report, side_by_side

import affray
from affray.encounters.adventure import Adventure
from affray.encounters.reading import read_encounter
from affray.engine.runner import OddsRunner
from affray.kit.turns import by_tactics, play_step

RUNS = 100_000
SHEETS: dict[str, dict[str, object]] = {
    "seppia": {"hp": 100, "attack": 15, "defence": 6, "speed": 9},
    "ubber": {"hp": 100, "str": 4, "abilities": [{"name": "Cut", "damage": "2d6", "inflicts": "poison"}]},
    "d20": {"hp": 100, "to_hit": 5, "damage": "2d6+3"},
    "bulwark": {"hp": 4, "might": 8, "nerve": 1},
}


def play_plain(encounter: affray.Encounter, fights: int) -> None:
    """The simulator's own fights, with the same dice and no log, but not compiled."""
    runner = OddsRunner()
    for number in range(fights):
        runner.start(0, number)
        fight = encounter.new_fight(runner)
        while not fight.is_over:
            play_step(fight, by_tactics)


def compiled_against_plain() -> None:
    for name in ("seppia-party", "ubber-party"):
        encounter = affray.load(ENCOUNTERS / f"{name}.toml")
        plain, compiled = side_by_side(
            partial(play_plain, encounter, 500),
            partial(affray.odds, encounter, "simulate", fights=200_000, threads=1),
        )
        plain, compiled = plain / 500, compiled / 200_000
        report(
            f"{name}, one thread", f"{plain / compiled:.0f}× plain Python ({compiled * 1e6:.2f} µs a fight)"
        )


def simulation_against_numpy() -> None:
    import numpy_party

    path, fights = ENCOUNTERS / "seppia-party.toml", 500_000
    theirs = partial(numpy_party.simulate, tomllib.loads(path.read_text()), fights)
    ours = partial(affray.odds, affray.load(path), "simulate", fights=fights)
    assert math.isclose(ours().outcomes["victory"], theirs()["victory"], abs_tol=0.005)
    numpy, one, two = side_by_side(theirs, partial(ours, threads=1), partial(ours, threads=2))
    report(f"{path.stem}, one thread", f"{numpy / one:.2f}× NumPy ({one / fights * 1e6:.2f} µs a fight)")
    report(f"{path.stem}, two threads", f"{numpy / two:.2f}× NumPy, {one / two:.2f}× one thread")


def eighty_against_eight() -> None:
    """The larger fight has about ten times the actions, so that is the least that its cost could be."""
    sides = ("heroes", "enemies")
    eights = {
        f"{ruleset}, like fighters": {"ruleset": ruleset}
        | {side: [sheet | {"name": side, "count": 4}] for side in sides}
        for ruleset, sheet in SHEETS.items()
    } | {
        name: tomllib.loads((ENCOUNTERS / f"{name}.toml").read_text())
        for name in ("seppia-party", "ubber-party")
    }
    for name, tables in eights.items():
        tenfold = {
            side: [one | {"count": 10 * one.get("count", 1)} for one in tables[side]] for side in sides
        }
        jobs = [
            partial(affray.odds, read_encounter(each), "simulate", fights=fights, threads=1)
            for each, fights in ((tables, 50_000), (tables | tenfold, 5_000))
        ]
        eight, eighty = side_by_side(*jobs, clock=time.process_time)
        eight, eighty = eight / 50_000, eighty / 5_000
        report(name, f"{eighty / eight:.1f}× the cost ({eight * 1e6:.1f} and {eighty * 1e6:.0f} µs a fight)")


def adventure_against_its_fights() -> None:
    """Each fight is played by itself as many times as the runs reach it, by fresh heroes."""
    ubber = affray.load(ENCOUNTERS / "ubber-party.toml").as_tables()
    fights = {"enemies": ubber.pop("enemies"), "repeat": 2}
    adventures = {
        "seppia-adventure": affray.load(ENCOUNTERS / "seppia-adventure.toml"),
        "ubber-party, four times with a rest": read_encounter(
            ubber | {"steps": [fights, {"rest": True}, fights]}
        ),
    }
    for name, adventure in adventures.items():
        assert isinstance(adventure, Adventure)
        whole = partial(affray.odds, adventure, fights=RUNS, threads=1)
        alone = [
            partial(
                affray.odds,
                adventure.encounter_at(stage.step - 1),
                "simulate",
                fights=round(RUNS * stage.reached),
                threads=1,
            )
            for stage in whole().stages or []
        ]
        together, *each = side_by_side(whole, *alone, clock=time.process_time)
        report(name, f"{together / sum(each):.2f}× its fights alone ({together / RUNS * 1e6:.1f} µs a run)")


BENCHMARKS = [
    simulation_against_numpy,
    compiled_against_plain,
    eighty_against_eight,
    adventure_against_its_fights,
]
