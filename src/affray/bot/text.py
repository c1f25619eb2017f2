"""Text within Discord's sizes. Whatever a user wrote stays text."""

import re
import textwrap
from collections.abc import Iterable, Iterator

from affray.referee.view import Line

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
