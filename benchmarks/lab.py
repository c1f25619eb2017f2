from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from measure import AFFRAY, ENCOUNTERS, process, report, side_by_side

import affray
from affray.campaign.monsters import Monster
from affray.engine.job import Job, in_background
from affray.engine.odds import cores
from affray.engine.runner import OddsRunner
from affray.engine.simulator import Simulation
from affray.lab.changes import varied

PARTY = ENCOUNTERS / "seppia-party.toml"


def sweep_and_tune() -> None:
    encounter = affray.load(PARTY)
    vary = {"Guard.attack": range(8, 28), "Guard.hp": range(38, 58)}
    fights = [
        varied(encounter, {"Guard.attack": attack, "Guard.hp": hp}).new_fight(OddsRunner())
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


def seppia_monster(random: Random, power: float) -> dict[str, object]:
    return {
        "hp": round(random.uniform(8, 25) * power**1.5),
        "attack": round(random.uniform(9, 14) + 3 * power),
        "defence": random.randint(2, 8),
        "speed": random.randint(4, 16),
    }


def ubber_monster(random: Random, power: float) -> dict[str, object]:
    bite = {"name": "Bite", "damage": f"1d{random.choice([4, 6, 8])}", "knockdown": random.random() < 0.3}
    spell = {"name": "Spell", "inflicts": random.choice(["stun", "sleep", "poison", "charm", "petrify"])}
    return {
        "hp": round(random.uniform(8, 20) * power**1.5),
        "str": round(random.uniform(0.5, 2) * power),
        "agi": random.randint(0, 6),
        "armor": random.randint(0, 2),
        "abilities": [spell, bite] if random.random() < 0.3 else [bite],
    }


def fill(campaign: affray.Campaign, ruleset_id: str) -> None:
    """With that system's benchmark party, and 300 monsters from feeble to overwhelming."""
    encounter, random = affray.load(ENCOUNTERS / f"{ruleset_id}-party.toml"), Random(1)
    sheet_of = {"seppia": seppia_monster, "ubber": ubber_monster}[ruleset_id]
    monsters = [
        Monster(
            {"name": f"Monster {number}"} | sheet_of(random, 8 ** random.random()), (f"tag {number % 6}",)
        )
        for number in range(300)
    ]
    campaign.party.add(encounter.ruleset, [hero.stated() for hero in encounter.heroes])
    campaign.bestiary.add(encounter.ruleset, monsters)


def suggest_and_tournament() -> None:
    for ruleset_id in ("seppia", "ubber"):
        with TemporaryDirectory() as folder:
            with affray.Campaign(path := Path(folder, "campaign.db")) as campaign:
                fill(campaign, ruleset_id)
            command = process(AFFRAY, "suggest", "--target", "70%", AFFRAY_CAMPAIGN=path)
            [seconds] = side_by_side(command, repeats=3)
        report(f"affray suggest, from 300 {ruleset_id} monsters, as a process", f"{seconds:.2f} s")
    [seconds] = side_by_side(process(AFFRAY, "tournament", "six-classes"), repeats=3)
    report("affray tournament, of six, as a whole process", f"{seconds:.2f} s")
    spending = process(AFFRAY, "tournament", "six-classes", "--spend", 12, "--on", "str,agi,int,wis")
    report("the same, spending 12 points on four stats", f"{side_by_side(spending, repeats=1)[0]:.2f} s")


BENCHMARKS = [sweep_and_tune, suggest_and_tournament]
