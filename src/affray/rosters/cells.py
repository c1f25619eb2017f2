"""A cell as a person reads it: `45 (6d10+12)` is 45 hit points, and `7 (1d10 + 2) piercing` is 1d10+2.

What could mean two things, such as `12/40` or `1d8 or 1d10`, is passed on as it is, for the sheet to refuse.
"""

import json
import re
import unicodedata
from contextlib import suppress
from functools import lru_cache
from typing import Any, get_args, get_origin

from pydantic.fields import FieldInfo

from affray.dice import Dice
from affray.dice.notation import parse
from affray.encounters.toml_text import read_toml
from affray.errors import BadInput
from affray.spelling import plain_characters, quoted

LONGEST_STAT = 300

_BLANKS = ("", "-", "--", "---", "–", "—", "[]", "{}")
_NO_FIGURE = ("n/a", "na", "none", "null", "nil")
_TICKS = ("x", "✓", "✔", "☑")
_THE_FIGURE_IN_AN_OBJECT = ("average", "avg", "max", "total", "value", "ac")

_CHANGES_THE_FIGURE = re.compile(
    r"\b(?:or|per|each|if|x|k|m|times|twice|double|half|dozen|hundred|thousand|million|minus|dc)\b|×"
)
_WORD = r"(?!d\d)[^\W\d_]++(?:[-'’/][^\W\d_]++)*+\.?"
_WORDS = rf"{_WORD}(?: {_WORD})*"
_NUMBER = re.compile(
    rf"(?:(?:ac|hp|dc|x|×) ?)?(?P<number>[-+]? ?\d++)(?: ?[x×]$)?\*?(?:(?: |(?=hp|ft))(?P<words>{_WORDS}))?"
    rf"(?: ?\([^()]*\)| ?\[[^\[\]]*[^\W\d][^\[\]]*\])?(?P<others>[,;] ?{_WORD}.*)?"
)
_AVERAGE_LAST = re.compile(r"\d*d\d+(?: ?[-+] ?\d+)? ?\((?P<number>\d+)\)")
_DICE = r"\d*[dw](?:\d++|%)(?:!|(?:[kd][hl]?|ro?[<>]?=?)\d++)*+"
_DICE_SUM = rf"{_DICE}(?: ?(?:[-+]|\+ ?-) ?(?:{_DICE}|\d++))*"
_PART_OF_DAMAGE = re.compile(
    rf"(?:\d+ ?\((?P<bracketed>{_DICE_SUM})\)|\((?P<alone>{_DICE_SUM})\)|(?P<bare>{_DICE_SUM})(?: ?\(\d+\))?|(?P<flat>\d++))"
    rf"(?: (?P<words>{_WORDS})| ?\((?P<aside>{_WORDS})\))?\.?"
)
_FRACTION_AS_A_DATE = re.compile(
    r"\d{4}-01-0([2-8])|\d{4}-0([2-8])-01|0?([2-8])-Jan|Jan-0?([2-8])"
    r"|0?1/0?([2-8])/\d{2,4}|0?([2-8])/0?1/\d{2,4}"
)


def is_blank(cell: str, field: FieldInfo | None = None) -> bool:
    has_figures = field is not None and bool(_kinds(field) & {int, bool, Dice})
    return cell in _BLANKS or (has_figures and cell.casefold() in _NO_FIGURE)


def read_text(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from taking it for a formula."""
    return re.sub(r"^'(?='*[-=+@])", "", cell)


def read_words(cell: str) -> list[str]:
    """Of `beast, wolf`, or of a list or an object in JSON."""

    def words_in(value: Any) -> list[str]:
        if isinstance(value, dict | list):
            items = value.values() if isinstance(value, dict) else value
            return [word for item in items for word in words_in(item)]
        return [" ".join(word.split()) for word in str(value).split(",") if word.strip()]

    with suppress(BadInput):
        return words_in(_nested(read_text(cell)))
    return words_in(cell)


def read_rating(cell: str) -> str:
    """A spreadsheet takes a typed 1/4 for the fourth of January or, in other countries, the first of April."""
    found = _FRACTION_AS_A_DATE.fullmatch(cell)
    return f"1/{''.join(found.groups(''))}" if found else cell


def read_cell(cell: str, field: FieldInfo) -> object:
    """The value to give the sheet for that field."""
    cell, kinds = read_text(" ".join(cell.split())), _kinds(field)
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in cell):
        raise BadInput(f"{quoted(cell)} has a control character: use printable ones only")
    if kinds & {tuple, list, dict}:
        return _nested(cell)
    if len(cell) > LONGEST_STAT:
        return cell
    if Dice in kinds:
        return _dice(cell)
    if int in kinds:
        return _number(cell)
    return True if bool in kinds and cell.casefold() in _TICKS else cell


def _kinds(field: FieldInfo) -> set[object]:
    """The types that it may hold, with `| None` and constraints taken off."""

    def kinds_in(annotation: Any) -> set[object]:
        origin = get_origin(annotation)
        if origin is None or origin in (tuple, list, dict):
            return {origin or annotation} if isinstance(origin or annotation, type) else set()
        return set().union(*map(kinds_in, get_args(annotation)))

    return kinds_in(field.annotation)


def _nested(cell: str) -> Any:
    if not cell.startswith(("[", "{")):
        return cell
    with suppress(ValueError, RecursionError):
        return json.loads(cell)
    return read_toml(f"value = {cell}")["value"]


def _number(cell: str) -> object:
    with suppress(BadInput):
        if (nested := _nested(cell)) is not cell:
            return _figure_in(nested, cell)
    text = plain_characters(cell).casefold()
    if found := _AVERAGE_LAST.fullmatch(text):
        return found["number"]
    found = _NUMBER.fullmatch(text)
    if (
        not found
        or _CHANGES_THE_FIGURE.search(found["words"] or "")
        or re.match(r"[,;] ?or\b", found["others"] or "")
    ):
        return cell
    return found["number"].replace(" ", "")


def _figure_in(value: object, cell: str) -> object:
    """`{"average": 45, "formula": "6d10+12"}` is 45. Of several, as in `[12, 15]`, the first is the usual one."""
    if isinstance(value, list) and value:
        return _figure_in(value[0], cell)
    if isinstance(value, dict):
        figures = {key.casefold(): figure for key, figure in value.items()}
        key = next((key for key in _THE_FIGURE_IN_AN_OBJECT if key in figures), None)
        return _figure_in(figures[key], cell) if key else cell
    return _number(value) if isinstance(value, str) else value


@lru_cache(maxsize=4096)
def _dice(cell: str) -> str:
    text = plain_characters(cell).casefold()
    if re.fullmatch(r"\d+ ?- ?\d+", text):
        raise BadInput(f"{quoted(cell)} is a range: write dice, such as 1d6")
    with suppress(BadInput):
        parse(text)
        return cell  # in which a word such as adv is no kind of damage
    if _CHANGES_THE_FIGURE.search(text) or "to hit" in text:
        return cell
    text = re.sub(rf"^{_WORDS}:? (?=\(?{_DICE}|\d+ ?\()", "", text)  # the weapon's name
    parts = [
        _PART_OF_DAMAGE.fullmatch(part) for part in re.split(r",? (?:plus|and) |(?<=[^\W\d]|\)) ?\+ ?", text)
    ]
    dice = [part["bracketed"] or part["alone"] or part["bare"] or part["flat"] for part in parts if part]
    return "+".join(dice) if len(dice) == len(parts) else cell
