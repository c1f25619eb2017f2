"""The parts of a page that change with every turn.

NiceGUI's elements cost too much to make and send for 80 fighters on six screens. A Live element is
given plain nested lists instead, and the browser changes only what differs. Strings are always text.
"""

from collections.abc import Callable, Iterable
from typing import Any

from nicegui import json, ui
from nicegui.events import GenericEventArguments

Node = list[Any]

TURNS_BEHIND = 20
"""How far a page may have fallen behind, for a button that repeats."""


def node(selector: str, *children: Node | str | Iterable[Node] | bool | None, **attributes: Any) -> Node:
    """`node("li.card", "text", aria_current="true")`. What is false or None is left out.

    A button or a form can have a `key` and a handler that it `does`. A form's is given its input's text, after
    any `data_prefix` of what was pressed or, if there is no text, its `data_if_empty`. Each quick press of a
    button that `repeats` counts.
    """
    tag, *classes = selector.split(".")
    flat: list[Node | str] = []
    for child in children:
        if isinstance(child, str) or (isinstance(child, list) and child and isinstance(child[0], str)):
            flat.append(child)
        elif child and child is not True:
            flat += child
    named = {
        name.replace("_", "-"): value for name, value in attributes.items() if value not in (None, False)
    }
    return [tag or "div", named | ({"class": " ".join(classes)} if classes else {}), flat]


def switch(label: str, is_on: bool, flip: Callable[..., Any]) -> Node:
    return node("button.switch", label, key=label, does=flip, role="switch", aria_checked=str(is_on).lower())


class Live(ui.element, component="live.js"):
    def __init__(self, selector: str = "div", **attributes: Any) -> None:
        super().__init__()
        self._frame = node(selector, **attributes)[:2]
        self._handlers: dict[str, Callable[..., Any]] = {}
        self._repeating: dict[tuple[str, int], Callable[..., Any]] = {}
        self._version: object = None
        self._repeats: list[str] = []
        self._turn = 0
        self._json = ""
        self.on("press", self._press)
        self.show([])

    def show(self, nodes: Iterable[Node | None], version: object = None, has_buttons: bool = True) -> None:
        """A press on what was shown for an earlier `version` is refused. With no buttons to seek, it is quicker."""
        self._handlers, self._repeats = {}, []
        tree = [
            *self._frame,
            [self._without_handlers(each) if has_buttons else each for each in nodes if each],
        ]
        if self._handlers and version != self._version:  # counting others' turns would tell of unseen ones
            self._version, self._turn = version, self._turn + 1
        recent = {
            (key, turn): does
            for (key, turn), does in self._repeating.items()
            if turn > self._turn - TURNS_BEHIND
        }
        self._repeating = recent | {(key, self._turn): self._handlers[key] for key in self._repeats}
        # As one string, which neither NiceGUI nor Vue has to watch piece by piece.
        shown = json.dumps([tree, self._turn if self._handlers else 0])
        if shown != self._json:
            self._json = self._props["shown"] = shown
            self.update()

    def _without_handlers(self, part: Node | str) -> Node | str:
        if isinstance(part, str):
            return part
        tag, attributes, children = part
        if "does" in attributes:
            self._handlers[attributes["key"]] = attributes["does"]
            self._repeats += [attributes["key"]] * ("repeats" in attributes)
            attributes = attributes | {"does": True}
        return [tag, attributes, [self._without_handlers(child) for child in children]]

    async def _press(self, event: GenericEventArguments) -> None:
        match event.args:
            case [str(key), self._turn, *typed] if key in self._handlers:
                await self._handlers[key](*typed[:1])
            case [str(key), int(turn)] if (key, turn) in self._repeating:
                await self._repeating[key, turn]()
            case _:
                ui.notify("The fight had moved on, so that was not done.", type="negative")
