"""A view, ready to paste. Whatever a user wrote stays text in every format."""

import html
import json
import re
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from itertools import groupby

from affray.referee.view import FighterView, Line, MoveView, View


@dataclass(frozen=True)
class Markup:
    """Each template has `{}` where its content goes."""

    escape: Callable[[str], str]
    title: str
    heading: str
    paragraph: str
    line_break: str
    lines: str
    line: str
    undone: str
    table: Callable[[list[list[str]]], str]
    page: str = "{1}"
    """Of the title and the body."""


def escape_markdown(text: str) -> str:
    text = re.sub(r"[\\`*_\[\]~|#$^]", r"\\\g<0>", html.escape(text, quote=False))
    return re.sub(
        r"(?m)^[ ]*(\d*)([-+=]|(?<=\d)[.)])?", lambda at: at[1] + (f"\\{at[2]}" if at[2] else ""), text
    )


def escape_bbcode(text: str) -> str:
    """Forums share no escape for a bracket, but on all of them a zero-width space after it spoils the tag."""
    return text.replace("[", "[\u200b")


def _markdown_table(rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [rows[0], ["---"] * len(rows[0]), *rows[1:]])


def _tagged_table(tag: str) -> Callable[[list[list[str]]], str]:
    def wrap(name: str, content: str) -> str:
        return tag.format(name) + content + tag.format(f"/{name}")

    def table(rows: list[list[str]]) -> str:
        cells = [
            "".join(wrap("td" if number else "th", cell) for cell in row) for number, row in enumerate(rows)
        ]
        return wrap("table", "".join(f"\n{wrap('tr', row)}" for row in cells) + "\n")

    return table


_HTML_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0}</title>
<style>
:root {{ color-scheme: light dark }}
body {{ font: 1rem/1.5 system-ui, sans-serif; max-width: 48rem; margin: 2rem auto; padding: 0 1rem }}
table {{ border-collapse: collapse }}
th, td {{ text-align: left; padding: .25rem 1.5rem .25rem 0; border-bottom: 1px solid #8886 }}
</style>
{1}
</html>"""

MARKUPS = {
    "markdown": Markup(
        escape_markdown, "## {}", "### {}", "{}", "  \n", "{}", "- {}", "~~{}~~", _markdown_table
    ),
    "bbcode": Markup(
        escape_bbcode,
        "[b][u]{}[/u][/b]",
        "[b]{}[/b]",
        "{}",
        "\n",
        "{}",
        "{}",
        "[s]{}[/s]",
        _tagged_table("[{}]"),
    ),
    "html": Markup(
        html.escape,
        "<h1>{}</h1>",
        "<h2>{}</h2>",
        "<p>{}</p>",
        "<br>\n",
        "<ul>\n{}\n</ul>",
        "<li>{}</li>",
        "<del>{}</del>",
        _tagged_table("<{}>"),
        _HTML_PAGE,
    ),
}
FORMATS = (*MARKUPS, "json")


def export(view: View, format_name: str, closing: str = "", can_do: Sequence[MoveView] = ()) -> str:
    """It ends with the `closing` words, or else the situation, and with what whoever is up `can_do`."""
    if format_name == "json":
        whole = view.as_json() | {"can_do": [asdict(move) for move in can_do]}
        return json.dumps(whole, ensure_ascii=False, indent=2)
    markup = MARKUPS[format_name]
    blocks = [markup.title.format(markup.escape(view.name))]
    for event, lines in groupby(view.log, lambda line: line.event if line.event in _OWN_BLOCK else None):
        texts = [_line(markup, line) for line in lines]
        if event is None:
            blocks.append(markup.lines.format("\n".join(map(markup.line.format, texts))))
        else:
            blocks += map((markup.heading if event == "RoundBegan" else markup.paragraph).format, texts)
    rows = [["Fighter", "Side", "Health", "Notes"], *map(_row, view.fighters)]
    blocks.append(markup.table([[markup.escape(cell) for cell in row] for row in rows]))
    blocks.append(markup.paragraph.format(markup.escape(closing or situation(view))))
    if can_do:
        moves = (markup.line.format(markup.escape(_move_text(move))) for move in can_do)
        blocks.append(markup.lines.format("\n".join(moves)))
    return markup.page.format(markup.escape(view.name), "\n\n".join(blocks))


def situation(view: View) -> str:
    if view.outcome:
        return f"The fight is over: {view.outcome}, in round {view.round}."
    if awaited := view.waits_for or view.asks:
        return f"Round {view.round}: waiting for {awaited}."
    return f"Round {view.round}: " + (
        f"{view.turn} to act." if view.turn and not view.is_with_the_gm else "over to the GM."
    )


_OWN_BLOCK = ("RoundBegan", "Narration")


def _line(markup: Markup, line: Line) -> str:
    parts = [markup.escape(part) for part in line.text.split("\n")]
    return markup.line_break.join(
        markup.undone.format(part) if line.undone and part else part for part in parts
    )


def _move_text(move: MoveView) -> str:
    return (
        move.name + f" ({', '.join(move.targets)})" * bool(move.targets) + f": {move.help}" * bool(move.help)
    )


def _row(fighter: FighterView) -> list[str]:
    meters = [
        f"{meter.name} {meter.left}/{meter.full}" for meter in fighter.meters if meter.left < meter.full
    ]
    return [fighter.name, fighter.side, fighter.health_text, ", ".join([*meters, *fighter.notes])]
