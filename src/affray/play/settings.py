"""How a fight is being played, as opposed to what has happened in it. They are stored with the fight."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

from affray.kit import Side
from affray.kit.levels import Level
from affray.referee.questions import Question

SIDES = {"enemies": (Side.ENEMIES,), "heroes": (Side.HEROES,), "both": tuple(Side), "none": ()}

AUTO = "auto"
"""As an answer, the ruleset's default."""
ANY_QUESTION = ""

FIGHT_AT_THE_TABLE = "fight"
"""The key of a preference of the campaign's, as is `rolls_own_dice(seat)`."""


def rolls_own_dice(seat: str) -> str:
    return f"own_dice/{seat}"


@dataclass(frozen=True)
class Order:
    """An action that is given ahead, for when a fighter's turn comes."""

    move: str | None
    """None leaves the turn to tactics."""
    target: str | None = None
    dice: list[str] | None = None
    why_not: str | None = None
    """Its turn came, and it could not be carried out. It stays only to say so."""
    is_held: bool = False
    """Its player took it to be the fighter's turn already, as an unseen enemy came first."""

    @property
    def words(self) -> str:
        return " ".join(filter(None, [self.move or "auto", self.target]))

    def __str__(self) -> str:
        return f"{self.words} (not carried out: {self.why_not})" if self.why_not else self.words


@dataclass(frozen=True)
class Settings:
    levels: dict[Side, Level] | None = None
    """For each side that plays itself, how well. None until the GM has said."""
    orders: dict[str, list[Order]] = field(default_factory=dict)
    """By fighter, in the order in which they are to be carried out."""
    seated: list[str] = field(default_factory=list)
    """The seats whose players have come to this fight."""
    assumed: dict[Side, Level] = field(default_factory=dict)
    """How well the odds assume that a side plays, while people play it."""
    standing: dict[str, dict[str, str]] = field(default_factory=dict)
    """By fighter and then by question, the answer that it gives without being asked."""

    def with_standing(self, fighter: str, answers: dict[str, str]) -> Self:
        return replace(
            self, standing={name: own for name, own in (self.standing | {fighter: answers}).items() if own}
        )

    def standing_answer(self, question: Question) -> str | None:
        own = self.standing.get(question.who, {})
        for answer in (own.get(question.why), own.get(ANY_QUESTION)):
            if answer == AUTO or answer in question.answers:
                return answer if answer in question.answers else question.usual
        return None

    def renamed(self, names: Mapping[str, str]) -> Self:
        return replace(
            self,
            orders={names.get(name, name): own for name, own in self.orders.items()},
            standing={names.get(name, name): own for name, own in self.standing.items()},
        )

    def with_orders(self, fighter: str, orders: list[Order]) -> Self:
        return replace(
            self, orders={name: own for name, own in (self.orders | {fighter: orders}).items() if own}
        )

    def next_order(self, fighter: str) -> Order | None:
        return next((order for order in self.orders.get(fighter, []) if not order.why_not), None)

    def as_json(self) -> dict[str, Any]:
        levels = None if self.levels is None else _by_keys(self.levels)
        return asdict(self) | {"levels": levels, "assumed": _by_keys(self.assumed)}

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> Self:
        orders = {name: [Order(**order) for order in own] for name, own in saved.get("orders", {}).items()}
        levels = None if saved.get("levels") is None else levels_named(saved["levels"])
        assumed = levels_named(saved.get("assumed", {}))
        return cls(levels, orders, saved.get("seated", []), assumed, saved.get("standing", {}))


def levels_named(words: Mapping[str, str]) -> dict[Side, Level]:
    return {Side.named(side): Level.named(level) for side, level in words.items()}


def _by_keys(levels: Mapping[Side, Level]) -> dict[str, str]:
    return {side.key: level.key for side, level in levels.items()}
