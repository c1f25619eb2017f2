"""Commands as whole processes."""

import sys
import tempfile
from pathlib import Path

from measure import AFFRAY, ENCOUNTERS, process, report, side_by_side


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


def range_command() -> None:
    for encounter in (ENCOUNTERS / "seppia-party.toml", ENCOUNTERS / "ubber-party.toml", "sunken-temple"):
        standard, whole = side_by_side(
            process(AFFRAY, "odds", encounter, "--json"), process(AFFRAY, "odds", encounter), repeats=3
        )
        report(
            f"{Path(encounter).stem}, the whole range",
            f"{whole:.1f} s, {whole - standard:.1f} s more than the standard figure",
        )


BENCHMARKS = [quick_commands, odds_command, range_command]
