"""Printing. Nothing here reads markup or passes on a control character, so users' text stays text."""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console

    from affray.lab.summary import Summary

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


@cache
def console(stderr: bool = False) -> "Console":
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def printable(text: str) -> str:
    return _CONTROL.sub("\ufffd", text)


def say(text: str = "", style: str | None = None) -> None:
    if style and sys.stdout.isatty():
        console().print(printable(text), style=style, soft_wrap=True)
    else:
        print(printable(text))


def complain(error: Exception) -> None:
    sys.stdout.flush()
    for line in str(error).splitlines():
        print(f"affray: {printable(line)}", file=sys.stderr)


def say_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def say_table(
    rows: Iterable[Sequence[str]], right: Sequence[int] = (), styles: Sequence[str | None] = ()
) -> None:
    """The first row is the header. Columns numbered in `right` are aligned right."""
    from rich.cells import cell_len

    rows = list(rows)
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for number, row in enumerate(rows):
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        cells = (gaps[at] + cell if at in right else cell + gaps[at] for at, cell in enumerate(row))
        say("  ".join(cells).rstrip(), "dim" if number == 0 else styles[number - 1] if styles else None)


def say_summary(summary: "Summary") -> None:
    say(summary.title, "bold")
    if summary.rows:
        say_table(summary.rows, right=range(1, len(summary.rows[0])))
    for note in summary.notes:
        say(note)


def say_summaries(summaries: Iterable["Summary"]) -> None:
    for number, summary in enumerate(summaries):
        if number:
            say()
        say_summary(summary)


def bar(share: float, width: int = 20) -> str:
    filled = round(share * width) or int(share > 0)
    return "█" * filled + "░" * (width - filled)
