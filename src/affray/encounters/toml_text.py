"""From TOML to tables, or to a message that shows the line at fault."""

import re
import tomllib
from itertools import accumulate
from typing import Any

from affray import limits
from affray.errors import BadInput
from affray.spelling import quoted

_STRING_OR_COMMENT = re.compile(
    r'''"""(?:[^"\\]|\\.|"(?!""))*+"{0,5}'''
    r"""|'''(?:[^']|'(?!''))*+'{0,5}"""
    r"""|"(?:[^"\\\n]|\\.)*+"?|'[^'\n]*+'?|#[^\n]*+""",
    re.DOTALL,
)

_ADVICE = {
    r"[^\S \t\r]": "it has a no-break space, as text from a web page can: type a plain one",
    r"[“”„‘’]": 'it has curly quotes, as a word processor makes: type plain ones, "like these"',
    r"^```": "remove the lines of backticks around the text",
    r"=\s*(?!true|false)(?i:true|false)\b": "write true and false in small letters",
    r"^\s*\w++(?: ++\w++)++\s*=": "join the words of a key with underscores, as in magic_armor",
    r"^\s*\w++\s*:": "write = between a key and its value",
    r"=\s*(?!true|false)(?:[^\W\d]|\d++ ?[dD–-])": 'put words, dice and ranges in quotes, as in "1d6"',
}


def read_toml(text: str) -> dict[str, Any]:
    _require_shallow(_depth_as_written(text))
    try:
        tables = tomllib.loads(text)
    except ValueError as error:
        raise BadInput(f"this is not valid TOML: {error}{_about_the_line(text, error)}") from None
    _require_shallow(_depth(tables))
    return tables


def _require_shallow(depth: int) -> None:
    if depth > limits.NESTING:
        raise BadInput(f"tables and lists are nested too deeply: the limit is {limits.NESTING} levels")


def _depth_as_written(text: str) -> int:
    """Never more than the true depth. The parser's memory grows with the square of a dotted key's length."""
    bare = _STRING_OR_COMMENT.sub("", text)
    brackets = accumulate(1 if bracket in "[{" else -1 for bracket in re.findall(r"[\[\]{}]", bare))
    dots = (key.count(".") for key in re.findall(r"\.[^\n=,\[\]{}]*", bare))
    return max(max(brackets, default=0), max(dots, default=0))


def _depth(tables: dict[str, Any]) -> int:
    depth = 0
    level: list[Any] = [tables]
    while level := [
        inner
        for outer in level
        for inner in (outer.values() if isinstance(outer, dict) else outer)
        if isinstance(inner, dict | list)
    ]:
        depth += 1
    return depth


def _about_the_line(text: str, error: ValueError) -> str:
    place = re.search(r"\(at (?:line (\d+), column \d+|end of document)\)$", str(error))
    if not place:
        return ""
    line = text.split("\n")[int(place[1]) - 1] if place[1] else text.rstrip().rpartition("\n")[2]
    bare = _STRING_OR_COMMENT.sub('""', line)
    for sign, advice in _ADVICE.items():
        if re.search(sign, bare):
            return f"\n{quoted(line.strip())}: {advice}"
    return ""
