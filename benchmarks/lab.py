from functools import partial

from measure import AFFRAY, ENCOUNTERS, process, report, side_by_side

import affray
from affray.engine.job import Job, in_background
from affray.engine.odds import cores
from affray.engine.runner import LabRunner
from affray.engine.simulator import Simulation
from affray.lab.changes import varied

PARTY = ENCOUNTERS / "seppia-party.toml"


def sweep_and_tune() -> None:
    encounter = affray.load(PARTY)
    vary = {"Guard.attack": range(8, 28), "Guard.hp": range(38, 58)}
    fights = [
        varied(encounter, {"Guard.attack": attack, "Guard.hp": hp}).new_fight(LabRunner())
        for attack in vary["Guard.attack"]
        for hp in vary["Guard.hp"]
    ]
    # Set up beforehand, for three runs, so that only the playing is timed.
    prepared = [[Simulation(fight, Job(), 0, 1, 10_000) for fight in fights] for _ in range(3)]

    def bare() -> None:
        waiting = iter(prepared.pop())
        hands = [in_background(lambda: [each.play(10_000) for each in waiting]) for _ in range(cores())]
        for hand in hands:
            hand.result()

    playing, sweeping = side_by_side(bare, partial(affray.sweep, encounter, vary), repeats=2)
    report(
        "a 20 × 20 sweep to ±1 point",
        f"{sweeping:.2f} s, {sweeping / playing:.2f}× its fights' bare simulation",
    )
    commands = [process(AFFRAY, "tune", PARTY, *how) for how in ([], ["--vary", "Guard.hp"])]
    for what, seconds in zip(("every enemy", "Guard.hp"), side_by_side(*commands), strict=True):
        report(f"affray tune, {what}, as a whole process", f"{seconds:.2f} s")


BENCHMARKS = [sweep_and_tune]
