"""Buttons and menus. Each carries all that a press means, so that it outlives the bot that posted it."""

import hashlib
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Self

from discord import ButtonStyle, SelectOption, ui

from affray.bot.text import clipped
from affray.errors import Stale
from affray.play.views import SeatView
from affray.referee.view import MoveView

IN_A_ROW, IN_A_MENU, ROWS_OF_CHOICES = 5, 25, 3
BUTTON_LENGTH, OPTION_LENGTH = 80, 100
MOST_BUTTONS = IN_A_ROW * ROWS_OF_CHOICES
ON_A_PAGE = IN_A_MENU * ROWS_OF_CHOICES
MOVED_ON = "the fight had moved on, so that was not done: look again before you act"

Rows = list[list[ui.Item[Any]]]


def tag(text: str) -> str:
    """Names are too long for a control's 100 characters, and a place in a list could come to mean another."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]


def tagged(wanted: str, names: Iterable[str]) -> str:
    for name in names:
        if tag(name) == wanted:
            return name
    raise Stale(MOVED_ON)


class Choice(NamedTuple):
    label: str
    names: Sequence[str]
    help: str = ""


class Press(NamedTuple):
    verb: str
    fight: int
    seen: str = ""
    """The tag of the revision that was shown."""
    is_gms: bool = False
    """It is from the GM's view."""
    page: int = 0
    path: Sequence[str] = ()
    """The tags of the names that are chosen so far."""

    def __str__(self) -> str:
        return f"{self.verb}:{self.fight}:{self.seen}:{self.is_gms:d}:{self.page}:{'/'.join(self.path)}"

    @classmethod
    def read(cls, custom_id: str, values: Sequence[str] = ()) -> Self:
        verb, fight, seen, is_gms, page, path, *_ = custom_id.split(":")
        chosen = values[0] if values else path
        return cls(verb, int(fight), seen, is_gms == "1", int(page), chosen.split("/") if chosen else ())

    def to(self, verb: str) -> "Press":
        return self._replace(verb=verb, page=0, path=())

    def button(self, label: str, style: ButtonStyle = ButtonStyle.secondary) -> ui.Item[Any]:
        return ui.Button(label=clipped(label, BUTTON_LENGTH), custom_id=str(self), style=style)

    def choosing(self, choices: Sequence[Choice], *others: ui.Item[Any]) -> Rows:
        """Buttons for a few choices and pages of menus for many, over a row with the `others`."""
        if len(choices) <= MOST_BUTTONS:
            buttons = [
                self._replace(page=0, path=list(map(tag, names))).button(label, ButtonStyle.primary)
                for label, names, _ in choices
            ]
            return [*_in_groups(buttons, IN_A_ROW), list(others)]
        pages = _in_groups(choices, ON_A_PAGE)
        page = self.page % len(pages)
        menus: Rows = [
            [self._menu(row, listed)] for row, listed in enumerate(_in_groups(pages[page], IN_A_MENU))
        ]
        more = self._replace(page=page + 1).button(f"More (this is {page + 1} of {len(pages)})")
        return [*menus, [*[more] * (len(pages) > 1), *others]]

    def _menu(self, row: int, choices: Sequence[Choice]) -> ui.Item[Any]:
        options = [
            SelectOption(
                label=clipped(label, OPTION_LENGTH),
                value="/".join(map(tag, names)),
                description=clipped(note, OPTION_LENGTH) or None,
            )
            for label, names, note in choices
        ]
        span = f"{clipped(choices[0].label, 45)} to {clipped(choices[-1].label, 45)}"
        return ui.Select(custom_id=f"{self._replace(page=0)}:{row}", options=options, placeholder=span)


def move_choices(moves: Sequence[MoveView], *before: str) -> list[Choice]:
    """Each action whole if they are few. Otherwise a move with several targets leads on to those."""
    is_few = sum(len(move.options) for move in moves) <= MOST_BUTTONS
    choices = []
    for move in moves:
        if move.targets and (is_few or len(move.targets) == 1):
            choices += [
                Choice(f"{move.name} {at}", [*before, move.name, at], move.help) for at in move.targets
            ]
        else:
            choices.append(Choice(move.name + "…" * bool(move.targets), [*before, move.name], move.help))
    return choices


def for_what_is_awaited(shown: SeatView, press: Press, *others: ui.Item[Any]) -> Rows:
    """`press` says whose view it is, and which page of it."""
    awaited, press = shown.awaited, press._replace(seen=tag(shown.revision))
    if awaited and shown.is_asked and awaited.roll:
        roll = press.to("roll").button("Roll for me", ButtonStyle.primary)
        typing = press.to("type").button(f"Type my {awaited.roll.notation}", ButtonStyle.primary)
        always = [press.to("always").button("Always roll for me")] * (not press.is_gms)
        return [[roll, typing, *always], list(others)]
    if awaited and shown.is_asked and awaited.asks:
        usual = awaited.asks.usual
        answers = [Choice(one + " (usual)" * (one == usual), [one]) for one in awaited.asks.answers]
        return press._replace(verb="answer").choosing(answers, *others)
    return press._replace(verb="act").choosing(move_choices(shown.moves), *others)


def as_view(rows: Rows) -> ui.View:
    view = ui.View(timeout=None)
    for number, row in enumerate(filter(None, rows)):
        for item in row:
            item.row = number
            view.add_item(item)
    view.stop()  # so that discord.py keeps no hold of it: the bot reads each press for itself
    return view


def dice_form(press: Press) -> ui.Modal:
    form = ui.Modal(title="Your dice", custom_id=str(press.to("typed")))
    faces: ui.TextInput[Any] = ui.TextInput(
        custom_id="faces", placeholder="4, or 07, or 3+4, or =7 for their total"
    )
    form.add_item(ui.Label(text="What do they show?", component=faces))
    form.stop()
    return form


def _in_groups(items: Sequence[Any], size: int) -> list[list[Any]]:
    return [list(items[start : start + size]) for start in range(0, len(items), size)]
