"""What happens in nearly every system. A ruleset's wording can put any of it otherwise."""

from typing import NamedTuple

from affray.kit.fighter import Fighter
from affray.kit.wording import Wording, then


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


class Arrived(NamedTuple):
    fighter: Fighter


class Waited(NamedTuple):
    fighter: Fighter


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
    PickedAtRandom: "[{fighter} picks a target at random: {dice}, {target}.]",
}
