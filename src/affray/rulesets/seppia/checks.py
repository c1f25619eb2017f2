"""For the lab: what can be wrong with an encounter, and where our rulings could have gone otherwise."""

from collections.abc import Iterator

from affray.kit import Finding, Reading

from .sheet import ATTACK_TABLE
from .state import Fight

HALF_FROM_30 = {"full": "01-29", "half": "30-60"}

READINGS = (
    Reading("Damage can be less than 1", {"minimum_damage": 0}),
    Reading("A second attack needs a lead of more than 6", {"double_attack_gap": 7}),
    Reading(
        "An attack roll of 30 is a half blow",
        {"attack_table": {band.key: faces for band, faces in ATTACK_TABLE.items()} | HALF_FROM_30},
    ),
)


def checks(fight: Fight) -> Iterator[Finding]:
    floor, gap = fight.rules.minimum_damage, fight.rules.double_attack_gap
    for fighter in fight.one_of_each_kind(fight.fighters):
        name, foes = fighter.sheet.name, fight.one_of_each_kind(fight.foes_of(fighter))
        if blunted := [foe for foe in foes if fighter.protection and foe.power - fighter.protection <= floor]:
            strongest = max(foe.power for foe in blunted)
            yield Finding(
                "damage_floored",
                f"{name}'s defence and armor ({fighter.protection}) cut every blow from "
                f"{', '.join(foe.sheet.name for foe in blunted)} (attack and weapon {strongest}) to the "
                f"minimum of {floor}. Lower them below {max(1, strongest - floor)}, or raise that attack.",
            )
        if just_short := [foe.sheet.name for foe in foes if fighter.sheet.speed - foe.sheet.speed == gap - 1]:
            yield Finding(
                "speed_one_short",
                f"{name}'s speed of {fighter.sheet.speed} is one short of attacking "
                f"{', '.join(just_short)} twice a turn, so one level could double its damage. "
                f"Make it {fighter.sheet.speed + 1} on purpose, or widen the gap.",
            )
