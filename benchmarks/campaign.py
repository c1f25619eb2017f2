import os
import subprocess
import tempfile
import time
from pathlib import Path

from measure import AFFRAY, process, report, side_by_side

from affray import Campaign
from affray.encounters.files import Source
from affray.referee import steps

ENDLESS = Source(
    "Endless",
    """
    ruleset = "seppia"
    heroes = [{ name = "Hero", count = 4, hp = 1000000, attack = 9, defence = 5, speed = 5 }]
    enemies = [{ name = "Guard", count = 4, hp = 1000000, attack = 9, defence = 5, speed = 5 }]
    """,
)
ROUNDS = 10
SHEETS = {
    "seppia": "attack = 15, defence = 6, speed = 9",
    "ubber": 'str = 4, abilities = [{ name = "Cut", damage = "2d6", inflicts = "poison" }]',
    "d20": 'to_hit = 5, damage = "2d6+3"',
    "bulwark": "might = 8, nerve = 2",
}


def campaign_of(path: Path, fights: int, actions_in_each: int) -> Path:
    """Its last fight is left open."""
    with Campaign(path) as campaign, campaign.store.transaction():
        for number in range(fights):
            fight = campaign.start(ENDLESS, seed=number)
            for _ in range(actions_in_each):
                fight.do(steps.auto())
            if number < fights - 1:
                fight.do(steps.end())
    return path


def one_command_a_post() -> None:
    with tempfile.TemporaryDirectory() as folder:
        sizes = {
            "new": (1, 0),
            "100 fights of 1,000 actions": (100, 1_000),
            "1 fight of 100,000": (1, 100_000),
        }
        paths = [
            campaign_of(Path(folder, f"{number}.db"), *size) for number, size in enumerate(sizes.values())
        ]
        for command in ("do auto", "show", "undo"):
            jobs = (process(AFFRAY, *command.split(), AFFRAY_CAMPAIGN=path) for path in paths)
            seconds = side_by_side(*jobs, repeats=15)
            for name, taken in zip(sizes, seconds, strict=True):
                report(f"affray {command}, {name}", f"{taken:.3f} s ({taken / seconds[0]:.2f}× new)")
        report("100,000 actions on disk", f"{paths[1].stat().st_size / 1e6:.0f} MB")


def auto_play_of_500() -> None:
    """Nobody falls in the first rounds, so each has 500 turns."""
    with tempfile.TemporaryDirectory() as folder:
        for ruleset, sheet in SHEETS.items():
            path, side = Path(folder, f"{ruleset}.toml"), f"count = 250, hp = 100000, {sheet}"
            path.write_text(
                f'ruleset = "{ruleset}"\nheroes = [{{ name = "Hero", {side} }}]\nenemies = [{{ name = "Foe", {side} }}]'
            )
            began, command = time.perf_counter(), [AFFRAY, "play", str(path), "--auto", "--seed", "1"]
            environment = os.environ | {"AFFRAY_CAMPAIGN": str(Path(folder, "none.db"))}
            with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as playing:
                next(line for line in playing.stdout if line == f"Round {ROUNDS + 1}\n")
                seconds = time.perf_counter() - began
                playing.kill()
            report(f"affray play --auto, {ruleset}", f"{seconds / ROUNDS:.2f} s a round, with starting up")


BENCHMARKS = [one_command_a_post, auto_play_of_500]
