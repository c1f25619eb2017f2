"""Every feature, on an encounter of the usual size and on ones ten times as large."""

import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from measure import AFFRAY, process, report, side_by_side
from table import running_table

import affray
from affray.referee import steps

SHEETS = {
    "seppia": "attack = 15, defence = 6, speed = 9",
    "ubber": 'str = 4, abilities = [{ name = "Cut", damage = "2d6", inflicts = "poison" }]',
    "d20": 'to_hit = 5, damage = "2d6+3"',
}
SIZES = {"8 fighters of 100 HP": (4, 100), "80 fighters": (40, 100), "1,000 HP": (4, 1_000)}


def write_encounters(folder: str, ruleset: str) -> list[Path]:
    paths = []
    for a_side, hp in SIZES.values():
        sheet = f"count = {a_side}, hp = {hp}, {SHEETS[ruleset]}"
        paths.append(Path(folder, f"{ruleset}-{a_side}-{hp}.toml"))
        paths[-1].write_text(
            f'ruleset = "{ruleset}"\nheroes = [{{ name = "Hero", {sheet} }}]\nenemies = [{{ name = "Foe", {sheet} }}]'
        )
    return paths


def compare_sizes(what: str, jobs: list[Callable[[], object]], warm: bool = False) -> None:
    usual, *larger = side_by_side(*jobs, repeats=3 if warm else 1, warm=warm)
    report(what, f"{usual:8.3f} s" + "".join(f"{seconds / usual:7.1f}×" for seconds in larger))


def play_and_undo(path: Path) -> None:
    with tempfile.TemporaryDirectory() as folder, affray.Campaign(Path(folder, "campaign.db")) as campaign:
        fight = campaign.start(path, seed=1)
        for _ in range(20):
            fight.do(steps.auto())
            fight.undo()
            fight.redo()


def wide_python() -> None:
    report("", ", ".join(SIZES))
    tools = {
        "odds": affray.odds,
        "sweep of 5": lambda encounter: affray.sweep(
            encounter, {"Hero.hp": [encounter.heroes[0].hp + n for n in range(5)]}
        ),
        "tune": lambda encounter: affray.tune(encounter, vary="Foe.hp"),
        "compare": lambda encounter: affray.compare(encounter, encounter),
        "check": affray.check,
    }
    with tempfile.TemporaryDirectory() as folder:
        for ruleset in SHEETS:
            paths = write_encounters(folder, ruleset)
            compare_sizes(f"{ruleset}: load", [partial(affray.load, path) for path in paths], warm=True)
            compare_sizes(
                f"{ruleset}: 20 × act, undo, redo", [partial(play_and_undo, path) for path in paths]
            )
            affray.odds(affray.load(paths[0]))
            for name, tool in tools.items():
                compare_sizes(f"{ruleset}: {name}", [partial(tool, affray.load(path)) for path in paths])


def wide_commands() -> None:
    report("", ", ".join(SIZES))
    with tempfile.TemporaryDirectory() as folder:
        paths = write_encounters(folder, "d20")
        process(AFFRAY, "odds", paths[0])()  # so that compiling is not timed
        for command in [
            "start {}", "do auto", "show", "undo", "export --format html", "play {} --auto", "odds {}",
            "check {}", "report {} --output {}.html",
        ]:  # fmt: skip
            jobs = [
                process(
                    AFFRAY, *(word.format(path) for word in command.split()), AFFRAY_CAMPAIGN=f"{path}.db"
                )
                for path in paths
            ]
            compare_sizes(f"d20: affray {command.split()[0]}", jobs)


def wide_pages() -> None:
    report("", "1 fight of 8 fighters, 100 fights of 80")
    seconds: dict[str, list[float]] = {}
    for fights, size in [(1, 0), (100, 1)]:
        with tempfile.TemporaryDirectory() as folder:
            with affray.Campaign(Path(folder, "campaign.db")) as campaign, campaign.store.transaction():
                for seed in range(fights):
                    campaign.start(write_encounters(folder, "d20")[size], seed=seed)
            with running_table(campaign.store.path) as (link, open_page):
                page = open_page(link)
                for address in ("/", "/fight/1", "/party", "/rules", "/lab", "/build"):
                    for _ in range(2):  # the first visit fills the browser's cache
                        began = time.perf_counter()
                        assert page.goto(link + address.rstrip("/")).ok, address
                        page.wait_for_function("window.did_handshake")
                    seconds.setdefault(address, []).append(time.perf_counter() - began)
    for address, (usual, large) in seconds.items():
        report(f"opening {address}", f"{usual:8.3f} s{large / usual:7.1f}×")


BENCHMARKS = [wide_python, wide_commands, wide_pages]
