"""One who fights. A ruleset subclasses `Fighter` for its own sheet and state."""

from dataclasses import dataclass, field
from enum import auto

from affray.kit.choice import Choice
from affray.kit.forms import Sheet


class Side(Choice):
    HEROES = auto()
    ENEMIES = auto()


class Status(Choice):
    STANDING = auto()
    DEFEATED = auto()
    FLED = auto()
    REMOVED = auto()
    """By the GM."""
    IN_RESERVE = auto()
    """It has not joined the fight yet, and may never."""


class Preference(Choice):
    WEAKEST = auto()
    STRONGEST = auto()
    RANDOM = auto()


@dataclass(frozen=True)
class Leaning:
    """What the sheet's `prefers` comes to in this fight."""

    preference: Preference = Preference.WEAKEST
    favourites: tuple[int, ...] = ()
    """The places of the foes that it names."""
    is_usual: bool = field(init=False)

    def __post_init__(self) -> None:
        vars(self)["is_usual"] = self.preference is Preference.WEAKEST and not self.favourites


@dataclass(eq=False, kw_only=True)
class Fighter:
    name: str
    side: Side
    place: int
    """In listed order: heroes first, then enemies."""
    sheet: Sheet
    hp: int
    status: Status = Status.STANDING
    leaning: Leaning = Leaning()
    reserves: tuple["Fighter", ...] = ()
    """Those that the rules can bring in for it, whether or not they have been."""
    is_summoned: bool = False
    """It is one of another fighter's reserves."""

    def __post_init__(self) -> None:
        """A ruleset's own sets the fields that start from the sheet."""

    def __str__(self) -> str:
        return self.name

    @property
    def in_fight(self) -> bool:
        return self.status is Status.STANDING

    @property
    def is_in_reserve(self) -> bool:
        return self.status is Status.IN_RESERVE

    @property
    def has_left(self) -> bool:
        return not self.in_fight and not self.is_in_reserve

    @property
    def reserves_left(self) -> int:
        return sum(reserve.is_in_reserve for reserve in self.reserves)

    @property
    def is_hero(self) -> bool:
        return self.side is Side.HEROES
