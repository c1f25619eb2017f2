"""What a hero takes from one fight to the next. Campaigns and simulated adventures both go by this."""

from typing import NamedTuple, TypeVar

from affray.kit.fighter import Fighter, Status
from affray.kit.forms import Sheet

AnySheet = TypeVar("AnySheet", bound=Sheet)


class Health(NamedTuple):
    wounds: int
    """Counted down from the most HP, so that they stay the same when that changes."""
    defeated: bool
    """It sits out every fight until it has rested."""


RESTED = Health(0, False)


def health_after(fighter: Fighter) -> Health:
    """Once the fight's rewards have been given."""
    return Health(fighter.sheet.hp - fighter.hp, fighter.status is Status.DEFEATED)


def sheet_after(sheet: AnySheet) -> AnySheet:
    """One who came late to a fight is there from the start of the next."""
    return sheet.model_copy(update={"arrives_in_round": None})


def hp_left(health: Health, maximum: int) -> int:
    return max(0 if health.defeated else 1, maximum - health.wounds)
