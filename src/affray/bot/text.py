"""Fights in words, within Discord's sizes. Whatever a user wrote stays text."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence

from affray.play.views import SeatView
from affray.referee.view import FighterView, Line, View

MESSAGE_LENGTH = 2000
LONGEST_PIECE = 900  # it still fits in a message when every character is escaped
_MARKUP = re.compile(r"[\\*_~|`\[\]<>#]|:(?=\S)|^ *[-+]|(?<=\d)\.(?= .)", re.MULTILINE)


def plain(text: str) -> str:
    """discord.py's own escape leaves links, numbered lists, emoji, and tags such as <t:0> and <#1>."""

    def escape(found: re.Match[str]) -> str:
        is_full_stop = found[0] == "." and not text[: found.start()].rpartition("\n")[2].strip().isdecimal()
        return found[0] if is_full_stop else f"{found[0][:-1]}\\{found[0][-1]}"

    return _MARKUP.sub(escape, text).replace("@", "@\u200b")


def length(text: str) -> int:
    """In UTF-16, which is never less than Discord's count."""
    return len(text.encode("utf-16-le", "replace")) // 2


def clipped(text: str, most: int) -> str:
    """In the middle, as it is the number at the end of a name that tells it from its like."""
    if length(text) <= most:
        return text
    start, end = text[:most], text[-(most // 8) :]
    while length(f"{start}…{end}") > most:
        start = start[:-1]
    return f"{start}…{end}"


def said(text: str, style: str = "") -> list[str]:
    """As rows, each short enough for a message."""
    pieces = (piece for row in text.splitlines() for piece in textwrap.wrap(row, LONGEST_PIECE))
    return [f"{style}{plain(piece)}{style}" for piece in pieces]


def log_rows(lines: Iterable[Line]) -> list[str]:
    return [
        row
        for line in lines
        for row in said(line.text, "~~" if line.undone else "**" * (line.event == "RoundBegan"))
    ]


def messages(rows: Iterable[str]) -> Iterator[str]:
    message = ""
    for row in rows:
        if message and length(f"{message}\n{row}") > MESSAGE_LENGTH:
            yield message
            message = ""
        message = f"{message}\n{row}" if message else row
    if message:
        yield message


def mention(user: int) -> str:
    return f"<@{user}>"


def fighter_row(fighter: FighterView, view: View, players: Mapping[str, int]) -> str:
    meters = [f"{meter.name} {meter.left}/{meter.full}" for meter in fighter.meters]
    state = plain(clipped(", ".join([fighter.health_text, *meters, *fighter.notes]), 600))
    name = f"**{plain(fighter.name)}**" if fighter.is_hero else plain(fighter.name)
    player = f" ({mention(players[fighter.name])})" if fighter.name in players else ""
    return f"{'▸' if fighter.name == view.turn else '·'} {name}{player}: {state}"


def left_ahead(shown: SeatView) -> list[str]:
    orders = [f"{name}'s order: {words}." for name, words in shown.orders_in_words.items()]
    return [*orders, *(f"{standing}." for standing in shown.standing)]


def whole_status(view: View, players: Mapping[str, int]) -> list[str]:
    due = sorted(view.to_come.items(), key=lambda pair: pair[1])
    notes = [f"Waiting in secret: {', '.join(view.secret)}."] * bool(view.secret)
    notes += [f"To come: {name}, in round {number}." for name, number in due]
    rows = [fighter_row(fighter, view, players) for fighter in view.fighters]
    return [_title(view), *rows, *said("\n".join(notes))]


def short_status(view: View, players: Mapping[str, int], so_far: Sequence[Line], closing: str) -> str:
    """One message. If not everyone fits, it has whoever is up, the heroes, and then those who act soonest."""
    recent = log_rows(so_far)
    while length("\n".join(recent)) > MESSAGE_LENGTH // 3:
        del recent[0]
    ending = ["", *recent, closing]
    rows = [fighter_row(fighter, view, players) for fighter in view.fighters]
    up = next((at for at, fighter in enumerate(view.fighters) if fighter.name == view.turn), 0)

    def urgency(at: int) -> tuple[int, ...]:
        fighter = view.fighters[at]
        return at != up, not fighter.is_hero, fighter.status != "standing", (at - up) % len(rows)

    left_out = "…and {} more: /status lists everyone."
    room, shown = MESSAGE_LENGTH - length("\n".join([_title(view), left_out.format(len(rows)), *ending])), []
    for at in sorted(range(len(rows)), key=urgency):
        if (room := room - length(rows[at]) - 1) >= 0:
            shown.append(at)
    more = [left_out.format(len(rows) - len(shown))] * (len(shown) < len(rows))
    return "\n".join([_title(view), *(rows[at] for at in sorted(shown)), *more, *ending])


def _title(view: View) -> str:
    return f"**{plain(clipped(view.name, 100))}**"
