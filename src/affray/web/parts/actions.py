"""Buttons on the cards of a list."""

from collections.abc import Callable

from affray.encounters.digest import digest
from affray.web.live import Node, node
from affray.web.tab import Tab


def action(
    tab: Tab,
    label: str,
    about: str,
    does: Callable[[], object],
    kind: str = "quiet",
    read: object = None,
    disabled: bool = False,
) -> Node:
    """A press counts only for a card that was drawn from what is now `read`."""
    return node(
        f"button.button.{kind}".removesuffix("."),
        label,
        key=digest([label, about, read]),
        does=tab.does(does),
        aria_label=f"{label}: {about}",
        disabled=disabled,
    )
