"""What can happen, as values. wording.py puts it into words."""

from typing import NamedTuple

from affray.dice import Dice

from .sheet import Ability, Ailment
from .state import Act, Fighter

# Rounds and turns


class RolledGuard(NamedTuple):
    fighter: Fighter
    is_up: bool
    under_attack: bool


class SufferedPoison(NamedTuple):
    fighter: Fighter


class Stiffened(NamedTuple):
    fighter: Fighter
    before: int


class GotUp(NamedTuple):
    fighter: Fighter


class LostTurn(NamedTuple):
    fighter: Fighter


class Recovered(NamedTuple):
    fighter: Fighter
    ailment: Ailment


class Roused(NamedTuple):
    fighter: Fighter
    sleeper: Fighter


# Abilities


class Used(NamedTuple):
    user: Fighter
    ability: Ability
    target: Fighter


class Reached(NamedTuple):
    user: Fighter
    target: Fighter


class RolledHealing(NamedTuple):
    user: Fighter


class RolledRecharge(NamedTuple):
    fighter: Fighter
    ability: Ability
    recharged: bool


class WasImmune(NamedTuple):
    fighter: Fighter


class TriedToShield(NamedTuple):
    protector: Fighter
    charmer: Fighter
    needed: int
    succeeded: bool


class Dodged(NamedTuple):
    fighter: Fighter


class Struck(NamedTuple):
    user: Fighter
    ability: Ability
    target: Fighter
    rolled: int
    bonus: int
    armor: int
    parry: int
    damage: int


class RolledKnockdown(NamedTuple):
    target: Fighter
    fell: bool


class RolledAilment(NamedTuple):
    user: Fighter
    ability: Ability
    landed: bool


class Afflicted(NamedTuple):
    fighter: Fighter
    ailment: Ailment


class Fell(NamedTuple):
    """Out of the fight, by whatever cause."""

    fighter: Fighter


# Grappling


class TookHold(NamedTuple):
    holder: Fighter
    target: Fighter


class LostHold(NamedTuple):
    holder: Fighter
    held: Fighter


class LetGo(NamedTuple):
    holder: Fighter
    held: Fighter


class Struggled(NamedTuple):
    fighter: Fighter
    holder: Fighter
    way: Act
    bonus: int
    needed: int
    succeeded: bool


class HurtByBreak(NamedTuple):
    holder: Fighter


class GainedOpening(NamedTuple):
    holder: Fighter


class Drained(NamedTuple):
    holder: Fighter
    held: Fighter
    dice_rolled: Dice


class LostWillpower(NamedTuple):
    fighter: Fighter
    damage: int
    before: int


class Stripped(NamedTuple):
    holder: Fighter
    held: Fighter


# Stealth


class TriedToHide(NamedTuple):
    fighter: Fighter


class Searched(NamedTuple):
    fighter: Fighter


class Looked(NamedTuple):
    watcher: Fighter
    sneak: Fighter
    light: int
    cover: int
    needed: int
    spotted: bool


class StayedInSight(NamedTuple):
    fighter: Fighter


class Hid(NamedTuple):
    fighter: Fighter


class CameOut(NamedTuple):
    fighter: Fighter
