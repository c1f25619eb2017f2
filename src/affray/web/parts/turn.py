"""What the fight is waiting for: an action, a roll, or nothing, because it is over."""

from collections.abc import Callable, Mapping, Sequence
from itertools import groupby
from string import ascii_lowercase
from typing import Any

from affray.dice.dice import face_range, is_pair_of_d10
from affray.errors import Stale
from affray.referee import steps
from affray.referee.choices import Option
from affray.referee.log import Request
from affray.referee.view import View
from affray.web.board import Board
from affray.web.live import Node, node
from affray.web.parts.log import log_lines
from affray.web.tab import Tab


def while_fresh(tab: Tab, board: Board, action: Callable[..., object], *arguments: object) -> Any:
    """A handler that acts only if the fight is still as it is now."""
    revision = board.fight.revision

    def act(*typed: str) -> None:
        if board.fight.revision != revision:
            raise Stale("somebody else acted first, so this was not done")
        action(*arguments, *typed)

    return tab.does(act)


def banner(view: View, title: str) -> Node:
    return node(
        "header.banner",
        node("span.round", f"Round {view.round}" if view.round else "Before the fight"),
        node("h1", title),
    )


def action_rows(tab: Tab, board: Board, notes: Mapping[str, Node] | None = None) -> Node:
    def choice(option: Option, keys: str | None, label: str) -> Node:
        order = steps.act(move=option.move.name, target=option.target and option.target.name)
        return node(
            "button.option",
            node("span.label", keys and node("kbd", keys[-1], aria_hidden="true"), label),
            notes is not None and (notes.get(str(option)) or node("span.chances", "…")),
            key=str(option),
            does=while_fresh(tab, board, board.fight.do, order),
            data_keys=keys,
            data_option=str(option),
            title=option.move.help,
        )

    rows, plain = [], []
    for number, (move, ways) in enumerate(groupby(board.sight.options, lambda option: option.move), 1):
        options, digit, name = (
            list(ways),
            str(number) if number < 10 else None,
            move.name[:1].upper() + move.name[1:],
        )
        if options[0].target is None:
            plain.append(choice(options[0], digit, name))
            continue
        letters = [digit and digit + letter for letter in ascii_lowercase] + [None] * len(options)
        targets = [
            choice(o, keys, o.target.name) for o, keys in zip(options, letters, strict=False) if o.target
        ]
        title = node(
            "h2", digit and node("kbd", digit, aria_hidden="true"), name, node("span.note", move.help)
        )
        rows.append(node(".move", title, node(".options", targets), role="group", aria_label=name))
    return node(".moves", rows, node(".options", plain))


def roll_form(tab: Tab, board: Board, request: Request) -> Node:
    def give(typed: str) -> None:
        board.fight.roll([typed.strip() or None])

    dice = request.dice
    hint = (
        "red die, then white"
        if is_pair_of_d10(dice)
        else "each face, such as 3 4"
        if dice.number > 1
        else "its face"
    )
    entry = node(
        "input", autofocus=True, inputmode="numeric" if dice.number == 1 else "tel", autocomplete="off"
    )
    return node(
        "form.roll-form",
        node("label", f"Type the {request.notation} ({hint}; {face_range(dice)})", entry),
        node("button.button", "Use this roll"),
        node("button.button.primary", "Roll it", data_sends=""),
        key="roll",
        does=while_fresh(tab, board, give),
    )


def roll_title(request: Request, own: str | None = None) -> str:
    who = "Roll" if own and request.who == own else f"{request.who or 'The GM'} rolls"
    return f"{who} {request.notation} for {request.why}"


def ending(view: View, buttons: Sequence[Node] = ()) -> list[Node]:
    live = [line for line in view.log if not line.undone]
    at = max((number for number, line in enumerate(live) if line.event == "Ended"), default=None)
    rewards = [] if at is None else live[at + 1 :]
    return [
        banner(view, steps.ENDINGS[view.outcome] if view.outcome else ""),
        node(".rewards", log_lines(rewards)),
        node(".row", buttons),
    ]
