"""The turn order."""

from collections.abc import Callable
from typing import Any

from affray.referee.view import FighterView, View
from affray.web.live import Node, node

HEALTH_SHARES = {"unhurt": 1.0, "scratched": 0.85, "hurt": 0.6, "badly hurt": 0.35, "barely standing": 0.12}


class OrderCards:
    """With an `opener`, each name is a button for the handler that it gives."""

    def __init__(self, opener: Callable[[str], Any] | None = None) -> None:
        self._opener = opener
        self._made: dict[str, tuple[object, Node]] = {}

    def of(self, view: View) -> list[Node]:
        """A turn changes few of them, and only those are made again."""
        before, self._made = self._made, {}
        for fighter in view.fighters:
            acts = fighter.name == view.turn
            made_for, card = before.get(fighter.name, (None, []))
            if made_for != (fighter, acts):
                card = fighter_card(fighter, acts, self._opener)
            self._made[fighter.name] = (fighter, acts), card
        return [card for _, card in self._made.values()]


def gauge(name: str, text: str, share: float, kind: str) -> Node:
    bar = node("span.bar", node("span", style=f"width:{100 * share:.0f}%"), aria_hidden="true")
    return node(f".gauge.{kind}", node("span.name", name), bar, node("span.figure", text))


def gauges(fighter: FighterView) -> list[Node]:
    if fighter.hp is None or fighter.max_hp is None:
        return [gauge("Health", fighter.health, HEALTH_SHARES.get(fighter.health, 0), "health")]
    return [
        gauge(
            "Health" if fighter.wounds else "HP", fighter.health_text, fighter.hp / fighter.max_hp, "health"
        ),
        *(
            gauge(name.capitalize(), f"{left}/{full}", left / full, "meter")
            for name, left, full in fighter.meters
        ),
    ]


def tags(fighter: FighterView) -> Node | None:
    return node(".tags", (node("span.tag", note) for note in fighter.notes)) if fighter.notes else None


def fighter_card(
    fighter: FighterView, acts: bool, opener: Callable[[str], Any] | None = None, is_own: bool = False
) -> Node:
    name = node("span.name", fighter.name)
    if opener:
        name = node(
            "button.name",
            fighter.name,
            key=fighter.name,
            does=opener(fighter.name),
            title="Change this fighter",
        )
    initiative = (
        fighter.initiative is not None and f"{fighter.initiative}{' (tied)' * bool(fighter.tie_break)}"
    )
    return node(
        f"li.card.{fighter.side}.{fighter.status}",
        node(
            ".head",
            name,
            node("span.side", "you" if is_own else "hero" if fighter.is_hero else "enemy"),
            acts and node("span.acting", "to act"),
            initiative and node("span.initiative", initiative, title=fighter.tie_break or "Initiative"),
        ),
        gauges(fighter) if fighter.status == "standing" else None,
        tags(fighter) or (fighter.status != "standing" and node("span.tag", fighter.status)),
        key=f"card {fighter.name}",
        aria_current=acts and "true",
    )
