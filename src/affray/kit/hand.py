"""What the GM's hand needs from a ruleset, so that no edit leaves a state that its rules cannot run."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from pydantic import Field

from affray.kit.defaults import always_acts, do_nothing_to, just_hurt
from affray.kit.forms import Form, Positive


class Lasting(Form):
    turns: Positive = Field(3, description="how long it lasts")


@dataclass(frozen=True, kw_only=True)
class Condition:
    """An ailment, or anything else that the GM can give and cure. `give` may raise Illegal."""

    has: Callable[[Any], bool]
    give: Callable[[Any, Any, Any, Any], None]
    """Takes the fight, the fighter, the filled-in `details`, and the fighter that it comes from or None."""
    cure: Callable[[Any, Any], None]
    details: type[Form] = Form
    needs_source: bool = False

    @classmethod
    def flag(cls, name: str) -> "Condition":
        """One that is just a fighter's true-or-false field."""
        return cls(
            has=lambda fighter: getattr(fighter, name),
            give=lambda fight, fighter, *_: setattr(fighter, name, True),
            cure=lambda fight, fighter: setattr(fighter, name, False),
        )

    @classmethod
    def timed(cls, name: str) -> "Condition":
        """One that is just a fighter's count of turns left."""
        return cls(
            has=lambda fighter: getattr(fighter, name) > 0,
            give=lambda fight, fighter, details, _: setattr(fighter, name, details.turns),
            cure=lambda fight, fighter: setattr(fighter, name, 0),
            details=Lasting,
        )


@dataclass(frozen=True, kw_only=True)
class Hand:
    """Each function takes the fight and a fighter."""

    hurt: Callable[[Any, Any, int], None] = just_hurt
    conditions: Mapping[str, Condition] = field(default_factory=dict)
    """One named "hidden" is also what the GM's `hide` gives."""
    set_meter: Mapping[str, Callable[[Any, Any, int], None]] = field(default_factory=dict)
    """For each of the ruleset's meters. Its sheet key, of the same name, holds its maximum."""
    shields: Collection[str] = ()
    """Meters that take damage before HP. They have no maximum, and are emptied if the GM sets HP to 0."""
    arrive: Callable[[Any, Any], None] = do_nothing_to
    """The GM has added it to a fight that is under way. By default, this is the ruleset's `arrive`."""
    leave: Callable[[Any, Any], None] = do_nothing_to
    """It is about to be removed."""
    revive: Callable[[Any, Any], None] = do_nothing_to
    """It is back in the fight."""
    refit: Callable[[Any, Any], None] = do_nothing_to
    """Its sheet has changed."""
    keeps_turn: Callable[[Any, Any], bool] = always_acts
    """It is the one to act. False if an edit has just cost it this turn."""
