"""One who fights. A ruleset subclasses `Fighter` for its own sheet and state."""

from dataclasses import dataclass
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

    @property
    def in_fight(self) -> bool:
        return self.status is Status.STANDING

    @property
    def is_hero(self) -> bool:
        return self.side is Side.HEROES
