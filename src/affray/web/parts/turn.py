"""What the fight is waiting for: an action, a roll, or nothing, because it is over."""

from collections.abc import Callable, Mapping, Sequence
from string import ascii_lowercase
from typing import Any

from affray.dice.typed import example, has_negative_faces
from affray.errors import BadInput
from affray.play.commands import Pick, Roll
from affray.play.fight import Command, FightInPlay
from affray.play.views import SeatView
from affray.referee.log import ENDINGS, TOTAL_MARK, Request
from affray.referee.view import MoveView, View
from affray.web.controls import sentence
from affray.web.live import Node, node
from affray.web.parts.log import log_lines
from affray.web.tab import Tab

ROLL_IT = "roll"
LONGEST_EXAMPLE = 6


def gives(
    tab: Tab, fight: FightInPlay, command: Command, shown: SeatView | None = None
) -> Callable[..., Any]:
    """A handler for the command of this tab's seat. With `shown`, it acts only if the fight is still so."""
    return tab.does(lambda: fight.do(tab.seat, command, shown.revision if shown else None).notice or None)


def banner(view: View, title: str, names_the_fight: bool = False) -> Node:
    when = f"Round {view.round}" if view.round else "Before the fight"
    return node(
        "header.banner",
        node("span.when", names_the_fight and node("span.eyebrow", view.name), node("span.round", when)),
        node("h1", title),
    )


def action_rows(
    moves: Sequence[MoveView],
    does: Callable[[Pick], Callable[..., Any]],
    notes: Mapping[str, Node] | None = None,
) -> Node:
    def choice(move: MoveView, target: str | None, keys: str | None, label: str) -> Node:
        option = f"{move.name} {target}" if target else move.name
        return node(
            "button.option",
            node("span.label", keys and node("kbd", keys[-1], aria_hidden="true"), label),
            notes is not None and (notes.get(option) or node("span.chances", "…")),
            key=option,
            does=does(Pick(move.name, target)),
            data_keys=keys,
            data_option=option,
            title=move.help,
        )

    rows, plain = [], []
    for number, move in enumerate(moves, 1):
        digit, name = str(number) if number < 10 else None, sentence(move.name)
        if not move.targets:
            plain.append(choice(move, None, digit, name))
            continue
        letters = [digit and digit + letter for letter in ascii_lowercase] + [None] * len(move.targets)
        targets = [
            choice(move, target, keys, target) for target, keys in zip(move.targets, letters, strict=False)
        ]
        title = node(
            "h2", digit and node("kbd", digit, aria_hidden="true"), name, node("span.note", move.help)
        )
        rows.append(node(".move", title, node(".options", targets), role="group", aria_label=name))
    return node(".moves", rows, node(".options", plain))


def roll_form(tab: Tab, fight: FightInPlay, shown: SeatView, request: Request) -> Node:
    """What is typed counts, whichever button is pressed. Only "Roll it", or the GM's Enter, has it rolled."""

    def give(typed: str) -> None:
        if not typed.strip():
            raise BadInput(f"type the {request.notation} for {request.why}, or press Roll it")
        fight.do(tab.seat, Roll([None if typed == ROLL_IT else typed.strip()]), shown.revision)

    wanted = request.wanted
    number = sum(handful.number for handful in wanted)
    hint = "red die, then white" if wanted[0].pool.is_pair_of_d10 else "its face"
    if number > 1:
        hint = f"each face, such as {example(wanted)}" if number <= LONGEST_EXAMPLE else "each face"
    total = f", or their total, {request.totals[0]} to {request.totals[-1]}" * request.takes_total
    entry = node(
        "input",
        autofocus=True,
        # A phone's number pads have no minus.
        inputmode="text" if has_negative_faces(wanted) else "numeric" if number == 1 else "tel",
        autocomplete="off",
        data_if_empty=shown.hero is None and ROLL_IT,
    )
    return node(
        "form.roll-form",
        node("label", f"Type the {request.notation} ({hint}; {request.face_ranges}){total}", entry),
        node("button.button", "Use this roll"),
        request.takes_total and node("button.button", "Use it as the total", data_prefix=TOTAL_MARK),
        node("button.button.primary", "Roll it", data_if_empty=ROLL_IT),
        key="roll",
        does=tab.does(give),
    )


def roll_title(request: Request, own: str | None = None) -> str:
    who = "Roll" if own and request.who == own else f"{request.who or 'The GM'} rolls"
    return f"{who} {request.notation} for {request.why}{request.progress}"


def ending(view: View, buttons: Sequence[Node] = (), names_the_fight: bool = False) -> list[Node]:
    live = [line for line in view.log if not line.undone]
    at = max((number for number, line in enumerate(live) if line.event == "Ended"), default=None)
    rewards = [] if at is None else live[at + 1 :]
    return [
        banner(view, ENDINGS[view.outcome] if view.outcome else "", names_the_fight),
        node(".rewards", log_lines(rewards)),
        node(".row", buttons),
    ]
