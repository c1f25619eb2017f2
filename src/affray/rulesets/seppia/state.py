"""A Seppia fight, what a fighter can do in it, and what dice are rolled for."""

from dataclasses import dataclass
from enum import auto
from typing import NamedTuple

from affray import kit
from affray.kit import Choice

from .sheet import HouseRules, Sheet


@dataclass(eq=False, kw_only=True)
class Fighter(kit.Fighter):
    sheet: Sheet

    @property
    def power(self) -> int:
        return self.sheet.attack + self.sheet.weapon

    @property
    def protection(self) -> int:
        return self.sheet.defence + self.sheet.armor


@dataclass(eq=False, kw_only=True)
class Fight(kit.Fight[Fighter]):
    rules: HouseRules


class Act(Choice):
    ATTACK = auto()
    FLEE = auto()
    WAIT = auto()


class Action(NamedTuple):
    kind: Act
    target: Fighter | None = None


class Why(Choice):
    ATTACK = auto()
    DEFENCE = auto()
    FLEEING = auto()
    GOLD = auto()
    LEVEL_UP_STATS = auto()
    LEVEL_UP_HP = auto()
