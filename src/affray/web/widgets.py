"""The few kinds of control that every page is made of."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from nicegui import ui
from nicegui.elements.mixins.text_element import TextElement


def text(selector: str, content: str = "") -> TextElement:
    tag, *classes = selector.split(".")
    return TextElement(tag=tag or "div", text=content).classes(" ".join(classes))


def box(selector: str = "") -> ui.element:
    tag, *classes = selector.split(".")
    return ui.element(tag or "div").classes(" ".join(classes))


def button(label: str, handler: Callable[[], Any], kind: str = "", about: str | None = None) -> TextElement:
    """`about` tells one of many like buttons from the rest, for a screen reader."""
    pressed = text(f"button.button.{kind}".removesuffix("."), label)
    pressed.on("click", lambda: handler(), js_handler="(event) => event.detail > 1 || emit()")
    if about:
        pressed.props["aria-label"] = f"{label}: {about}"
    return pressed


def field(label: str, value: str = "", on_enter: Callable[[], Any] | None = None, **options: Any) -> ui.input:
    entry = ui.input(label, value=value, **options).props("outlined dense stack-label hide-bottom-space")
    return entry.on("keydown.enter", lambda: on_enter()) if on_enter else entry


def entered_by(handler: Callable[..., Any]) -> ui.element:
    """A box of fields, in any of which Enter calls the handler, unless that field has its own use for it."""
    in_a_field = (
        "({ target }) => target.matches('input') && !target.closest('.q-select, .own-enter') && emit()"
    )
    return box(".stack").on("keydown.enter", handler, [], js_handler=in_a_field)


def menu(label: str, choices: Any, value: Any = None, **options: Any) -> ui.select:
    return ui.select(choices, label=label, value=value, **options).props(
        "outlined dense options-dense stack-label hide-bottom-space behavior=menu"
    )


@contextmanager
def panel(title: str, classes: str = "") -> Iterator[ui.element]:
    with box("section.panel").classes(classes) as section:
        text("h2", title)
        yield section


@contextmanager
def dialog(title: str, classes: str = "") -> Iterator[ui.dialog]:
    """Made when it opens and deleted when it closes, since a closed one would still take events."""
    with ui.context.client.content, ui.dialog().props("transition-duration=0") as opened:
        opened.props["aria-label"] = title
        with box("div.panel.dialog").classes(classes):
            with box("header.row"):
                text("h2.grow", title)
                button("Close", opened.close, "quiet")
            yield opened
    opened.on("hide", opened.delete)
    opened.open()
