"""Commands as whole processes."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from subprocess import DEVNULL, PIPE

from measure import AFFRAY, ENCOUNTERS, process, report, side_by_side

import affray.rulesets.d20


def quick_commands() -> None:
    with tempfile.TemporaryDirectory() as folder:
        campaign = Path(folder, "campaign.db")
        process(AFFRAY, "start", ENCOUNTERS / "seppia-duel-1000.toml", AFFRAY_CAMPAIGN=campaign)()
        commands = ["--help", "roll 4d6k3+2", "do auto", "show"]
        jobs = (process(AFFRAY, *command.split(), AFFRAY_CAMPAIGN=campaign) for command in commands)
        for command, seconds in zip(commands, side_by_side(*jobs, repeats=9), strict=True):
            report(f"affray {command}", f"{seconds:.2f} s")


def odds_command() -> None:
    for name in ("seppia-party", "ubber-party"):
        with tempfile.TemporaryDirectory() as cache:
            odds = process(AFFRAY, "odds", ENCOUNTERS / f"{name}.toml", "--json", XDG_CACHE_HOME=cache)
            [first] = side_by_side(odds, repeats=1, warm=False)
            later, numba = side_by_side(odds, process(sys.executable, "-c", "import numba"))
        report(f"{name}, nothing compiled yet", f"{first:.1f} s")
        report(f"{name}, after that", f"{later:.2f} s, {later - numba:.2f} s more than importing Numba")


def odds_after_an_edit() -> None:
    """Of the example ruleset, and of a designer's copy of d20 with eight fighters."""
    pools, d20 = Path(__file__).parents[1] / "examples" / "pools.py", Path(affray.rulesets.d20.__file__)
    side = '[{{ name = "{}", count = 4, hp = 40, to_hit = 5, damage = "2d6+3" }}]'
    party = f'ruleset = "mine"\nheroes = {side.format("Hero")}\nenemies = {side.format("Foe")}'
    designs = {
        "pools": (pools.read_text("utf-8"), pools.with_suffix(".toml").read_text("utf-8")),
        "mine": (d20.read_text("utf-8").replace('id="d20"', 'id="mine"'), party),
    }
    for name, (rules, encounter) in designs.items():
        with tempfile.TemporaryDirectory() as folder:
            rules_file, fight = Path(folder, f"{name}.py"), Path(folder, "fight.toml")
            fight.write_text(encounter, "utf-8")
            times = []
            for edit in range(4):  # the first also compiles what does not depend on the rules
                rules_file.write_text("\n" * edit + rules, "utf-8")
                times.append(_seconds_to_each_figure(rules_file, fight))
        rough, full = map(statistics.median, zip(*times[1:], strict=True))
        report(
            f"{name}.py, after an edit", f"a rough figure in {rough:.2f} s, and the full one in {full:.1f} s"
        )


def _seconds_to_each_figure(rules: Path, fight: Path) -> tuple[float, float]:
    command = [AFFRAY, "--rules", str(rules), "odds", str(fight), "--json"]
    variables, began = os.environ | {"XDG_CACHE_HOME": str(rules.parent)}, time.perf_counter()
    with subprocess.Popen(command, env=variables, stdout=DEVNULL, stderr=PIPE, encoding="utf-8") as odds:
        assert odds.stderr
        [rough] = [time.perf_counter() - began for line in odds.stderr if line.startswith("Rough figure")]
    assert odds.returncode == 0
    return rough, time.perf_counter() - began


def range_command() -> None:
    for encounter in (ENCOUNTERS / "seppia-party.toml", ENCOUNTERS / "ubber-party.toml", "sunken-temple"):
        standard, whole = side_by_side(
            process(AFFRAY, "odds", encounter, "--json"), process(AFFRAY, "odds", encounter), repeats=3
        )
        report(
            f"{Path(encounter).stem}, the whole range",
            f"{whole:.1f} s, {whole - standard:.1f} s more than the standard figure",
        )


BENCHMARKS = [quick_commands, odds_command, odds_after_an_edit, range_command]
