"""An UbberRPG fight, what a fighter can do in it, and what dice are rolled for."""

from dataclasses import dataclass, field
from enum import auto
from typing import NamedTuple

from affray import kit
from affray.kit import Choice

from .house_rules import HouseRules, Scene, Ties
from .sheet import Sheet


class Footing(Choice):
    UP = auto()
    DOWN = auto()
    RISING = auto()
    """Still down, but it has lost the turn that this costs."""


@dataclass(eq=False, kw_only=True)
class Fighter(kit.Fighter):
    sheet: Sheet
    drained: int = 0
    uses_spent: list[int] = field(default_factory=list)
    """For each ability. One with no limit is not counted."""
    guard_up: bool = False
    stripped: bool = False
    hidden: bool = False
    just_escaped: bool = False

    stunned: bool = False
    footing: Footing = Footing.UP
    asleep: bool = False
    charmer: "Fighter | None" = None
    charm_turns: int = 0
    poison: int = 0
    poison_turns: int = 0
    petrified: bool = False
    speed_lost: int = 0

    holder: "Fighter | None" = None
    has_struggled: bool = False
    holding: "Fighter | None" = None
    has_opening: bool = False

    def __post_init__(self) -> None:
        self.uses_spent = [0] * len(self.sheet.all_abilities)

    @property
    def willpower(self) -> int:
        return max(0, self.sheet.willpower - self.drained)

    @property
    def armor(self) -> int:
        return 0 if self.stripped else self.sheet.armor

    @property
    def speed(self) -> int:
        return self.sheet.speed - self.speed_lost

    @property
    def is_stone(self) -> bool:
        return self.petrified and self.speed <= 0

    @property
    def is_down(self) -> bool:
        return self.footing is not Footing.UP

    @property
    def is_held(self) -> bool:
        return self.holder is not None

    @property
    def is_helpless(self) -> bool:
        return self.stunned or self.is_down or self.asleep or self.is_held

    def has_use_of(self, ability: int) -> bool:
        uses = self.sheet.all_abilities[ability].uses
        return uses is None or self.uses_spent[ability] < uses

    def is_immune_to(self, harm: int) -> bool:
        """An Ailment, or an Immunity: the two share their numbers."""
        return harm in self.sheet.immune

    def can_target(self, foe: "Fighter") -> bool:
        return foe.in_fight and not foe.hidden and foe is not self.charmer


@dataclass(eq=False, kw_only=True)
class Fight(kit.Fight[Fighter]):
    rules: HouseRules
    scene: Scene

    def needed_to_beat(self, opposition: int, bonus: int) -> int:
        """What the dice must show in an opposed test."""
        return opposition - bonus + (1 if self.rules.ties is Ties.TARGET else 0)


class Act(Choice):
    USE = auto()
    GRAPPLE = auto()
    BREAK = auto()
    ESCAPE = auto()
    DRAIN = auto()
    STRIP = auto()
    WAKE = auto()
    HIDE = auto()
    SEARCH = auto()
    WAIT = auto()


class Action(NamedTuple):
    kind: Act
    target: Fighter | None = None
    ability: int = 0


class Why(Choice):
    GUARD = auto()
    SHIELDING = auto()
    DAMAGE = auto()
    KNOCKDOWN = auto()
    AILMENT = auto()
    BREAKING_FREE = auto()
    ESCAPING = auto()
    DRAIN = auto()
    PERCEPTION = auto()
    HEALING = auto()
    RECHARGE = auto()
