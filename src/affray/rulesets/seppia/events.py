"""What can happen, as values. wording.py puts it into words."""

from typing import NamedTuple

from .sheet import Defence, Flight, Strike
from .state import Fighter


class Attacked(NamedTuple):
    attacker: Fighter
    target: Fighter
    again: bool
    strike: Strike
    power: int
    protection: int
    base: int
    blow: int


class Defended(NamedTuple):
    attacker: Fighter
    target: Fighter
    defence: Defence
    blow: int
    damage: int


class TriedToFlee(NamedTuple):
    fighter: Fighter
    flight: Flight


class GainedExperience(NamedTuple):
    hero: Fighter
    exp: int
    shares: tuple[int, ...]


class FoundGold(NamedTuple):
    gold: int


class LevelledUp(NamedTuple):
    hero: Fighter
    level: int
    raised: tuple[str, ...]


class GainedHP(NamedTuple):
    hero: Fighter
    hp: int
