"""From a table to a filled form, or to a message that says where each mistake is."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from affray.errors import BadInput
from affray.kit import Form
from affray.kit.forms import MISTAKES_SHOWN
from affray.spelling import fold_key, quoted

AnyForm = TypeVar("AnyForm", bound=Form)
MISTAKES_SOUGHT = 100
_WHAT_IS_RIGHT = {
    "int": "a whole number",
    "finite": "a whole number",
    "bool": "true or false",
    "string": "text in quotes",
    "list": "a list, in [square brackets]",
    "tuple": "a list, in [square brackets]",
    "dict": "a table of keys, in {curly brackets}",
    "model": "a table of keys, in {curly brackets}",
}


class BadForm(BadInput):
    def __init__(self, message: str, by_keys: Mapping[tuple[str | int, ...], str] | None = None) -> None:
        super().__init__(message)
        self.by_keys = by_keys or {}


def read_form(form: type[AnyForm], table: Mapping[str, Any], place: str = "", **context: object) -> AnyForm:
    try:
        return form.model_validate(table, context=context)
    except ValidationError as error:
        mistakes = [(details["loc"], _complaint(details)) for details in error.errors()]
    lines = [
        ": ".join(filter(None, [place, *_path(table, keys), line]))
        for keys, complaint in mistakes
        for line in complaint.splitlines()
    ]
    raise BadForm(str(all_mistakes(lines)), dict(mistakes))


def as_declared(form: type[Form], table: Mapping[str, Any]) -> dict[str, Any]:
    """The table with each key spelled as `form` declares it. One that it does not know stays as it is."""
    declared = form.keys_by_fold()
    spelled = {declared.get(fold_key(key), key): value for key, value in table.items()}
    return spelled if len(spelled) == len(table) else dict(table)  # reading it will say which is given twice


def all_mistakes(mistakes: list[str]) -> BadInput:
    rest = len(mistakes) - MISTAKES_SHOWN
    return BadInput("\n".join(mistakes[:MISTAKES_SHOWN] + [f"and {rest} more mistakes"] * (rest > 0)))


def label_of(table: object, number: int) -> str:
    name = value_at(table, "name")
    return quoted(name) if isinstance(name, str) and name.strip() else f"number {number}"


def value_at(table: object, key: str | int) -> object:
    if isinstance(table, Mapping):
        return next((value for written, value in table.items() if fold_key(str(written)) == key), None)
    return table[key] if isinstance(table, Sequence) and isinstance(key, int) else None


def _path(table: object, keys: Sequence[str | int]) -> Iterator[str]:
    for key in keys:
        table = value_at(table, key)
        if key != "[key]":
            yield label_of(table, key + 1) if isinstance(key, int) else key


def _complaint(details: ErrorDetails) -> str:
    kind, context, given = details["type"], details.get("ctx", {}), quoted(details["input"])
    match kind:
        case "value_error":
            return str(context["error"])
        case "missing":
            return "this key is required"
        case "greater_than_equal":
            return f"should be at least {context['ge']:,}, not {given}"
        case "less_than_equal":
            return f"should be at most {context['le']:,}, not {given}"
    right = _WHAT_IS_RIGHT.get(kind.partition("_")[0])
    return f"should be {right}, not {given}" if right else f"{details['msg']}, not {given}"
