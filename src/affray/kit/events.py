"""What happens in nearly every system. A ruleset's wording can put any of it otherwise."""

from typing import NamedTuple

from affray.kit.fighter import Fighter
from affray.kit.wording import Wording, then

NOTHING_MORE = ""
"""Told as a step ends, so that any roll still untold is told then."""


class Hurt(NamedTuple):
    fighter: Fighter
    damage: int
    before: int
    named: bool


class Healed(NamedTuple):
    fighter: Fighter
    amount: int
    before: int


class Defeated(NamedTuple):
    fighter: Fighter


class Arriving(NamedTuple):
    """The ruleset's `arrive` is about to run. It has no wording."""

    fighter: Fighter


class Arrived(NamedTuple):
    fighter: Fighter


class Waited(NamedTuple):
    fighter: Fighter


class Used(NamedTuple):
    fighter: Fighter
    action: str
    target: Fighter | None


class PickedAtRandom(NamedTuple):
    fighter: Fighter
    target: Fighter


COMMON_WORDING: Wording = {
    Hurt: lambda hurt: then(
        "{fighter} takes " * hurt.named + "{damage} damage[, {before} → {fighter.hp} HP]."
    ),
    Healed: then("{fighter} recovers[ {amount} HP, {before} → {fighter.hp}]."),
    Defeated: then("{fighter} is defeated."),
    Arrived: "{fighter} joins the fight.",
    Waited: "{fighter} waits.",
    Used: lambda used: "{fighter} uses {action}" + ("." if used.target is None else " on {target}."),
    PickedAtRandom: "[{fighter} picks a target at random: {dice}, {target}.]",
}
