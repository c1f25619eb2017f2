from functools import partial

from measure import ENCOUNTERS, report, side_by_side

import affray
from affray.kit.turns import play_by_tactics
from affray.lab.runner import LabRunner


def play_plain(encounter: affray.Encounter, fights: int) -> None:
    """The simulator's own fights, with the same dice and no log, but not compiled."""
    runner = LabRunner()
    for number in range(fights):
        runner.start(0, number)
        fight = encounter.new_fight(runner)
        while not fight.is_over:
            play_by_tactics(fight)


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


BENCHMARKS = [compiled_against_plain]
