"""What an encounter file can say: sheets and house rules."""

from enum import auto
from typing import Annotated, ClassVar

from pydantic import Field

from affray import kit
from affray.dice import PERCENTILE, Table
from affray.kit import Choice, Positive, Ranges, Stat


class Sheet(kit.Sheet):
    attack: Stat = Field(description="adds to its damage")
    defence: Stat = Field(description="lessens damage to it")
    speed: Stat = Field(description="turn order, and who attacks twice")
    weapon: Stat = Field(0, description="weapon strength, added to attack")
    armor: Stat = Field(0, description="added to defence")
    level: Positive = Field(1, description="sets the experience that it gains or gives")
    exp: Stat = Field(0, description="experience toward the next level")
    resistance: Stat = Field(0, description="grows with levels; no combat rule reads it")
    magic_attack: Stat = Field(0, description="grows with levels; no combat rule reads it")
    stamina: Stat = Field(0, description="grows with levels; no combat rule reads it")
    flee_below: Stat = Field(0, description="tactic: tries to flee while its HP is below this")

    other_names: ClassVar = {
        "attack": "atk, att, attack power",
        "defence": "def",
        "speed": "spd, spe",
        "weapon": "weapon strength, weapon power, wpn",
        "armor": "armor strength, arm",
        "level": "lvl, lv",
        "exp": "experience, xp",
        "resistance": "res",
        "magic_attack": "magic atk, matk, mag",
        "stamina": "sta, stam",
    }


class Strike(Choice):
    CRITICAL = auto()
    FULL = auto()
    HALF = auto()
    MISS = auto()
    FUMBLE = auto()


class Defence(Choice):
    COUNTER = auto()
    DODGE = auto()
    HALF = auto()
    FULL = auto()
    DOUBLE = auto()


class Flight(Choice):
    FLEE = auto()
    FAIL = auto()


class GoldRoll(Choice):
    PERCENTILE = auto()
    SUM = auto()


ATTACK_TABLE = {
    Strike.CRITICAL: "00",
    Strike.FULL: "01-30",
    Strike.HALF: "31-60",
    Strike.MISS: "61-98",
    Strike.FUMBLE: "99",
}
DEFENCE_TABLE = {
    Defence.COUNTER: "00",
    Defence.DODGE: "01-30",
    Defence.HALF: "31-60",
    Defence.FULL: "61-98",
    Defence.DOUBLE: "99",
}
FLEE_TABLE = {Flight.FLEE: "00-40", Flight.FAIL: "41-99"}


class HouseRules(kit.Form):
    double_attack_gap: Stat = Field(6, description="the lead in speed that earns a second attack")
    minimum_damage: Stat = Field(1, description="the least that base damage, or half of any, can be")
    attack_table: Annotated[Table[Strike], Ranges(PERCENTILE)] = Field(
        Table.of_ranges(PERCENTILE, ATTACK_TABLE), description="the attacker's roll"
    )
    critical_multiplier: Stat = Field(3, description="times base damage, on a critical")
    fumble_damage: Stat = Field(15, description="what the attacker loses on a fumble")
    defence_table: Annotated[Table[Defence], Ranges(PERCENTILE)] = Field(
        Table.of_ranges(PERCENTILE, DEFENCE_TABLE), description="the target's roll"
    )
    flee_table: Annotated[Table[Flight], Ranges(PERCENTILE)] = Field(
        Table.of_ranges(PERCENTILE, FLEE_TABLE), description="the roll to get away"
    )
    base_exp: Stat = Field(10, description="experience for an enemy of the hero's own level")
    gold_roll: GoldRoll = Field(GoldRoll.PERCENTILE, description="how the two d10 for gold are read")
    exp_per_level: Positive = Field(100, description="what a level costs")
