"""How a fight is being played, as opposed to what has happened in it. They are stored with the fight."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

from affray.kit import Side
from affray.kit.levels import Level

SIDES = {"enemies": (Side.ENEMIES,), "heroes": (Side.HEROES,), "both": tuple(Side), "none": ()}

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

    def with_orders(self, fighter: str, orders: list[Order]) -> Self:
        return replace(
            self, orders={name: own for name, own in (self.orders | {fighter: orders}).items() if own}
        )

    def next_order(self, fighter: str) -> Order | None:
        return next((order for order in self.orders.get(fighter, []) if not order.why_not), None)

    def as_json(self) -> dict[str, Any]:
        by_key = {side.key: level.key for side, level in (self.levels or {}).items()}
        return asdict(self) | {"levels": None if self.levels is None else by_key}

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> Self:
        orders = {name: [Order(**order) for order in own] for name, own in saved.get("orders", {}).items()}
        if levels := saved.get("levels"):
            levels = {Side.named(side): Level.named(level) for side, level in levels.items()}
        return cls(levels, orders, saved.get("seated", []))
