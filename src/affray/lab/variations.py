"""The values that a parameter is to take, as people type them and as we suggest them."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from affray import limits
from affray.encounters.encounter import Encounter
from affray.encounters.settings import read_value
from affray.errors import Ambiguous, BadInput, TooLarge
from affray.lab.parameters import NoSuchOwner, Parameter, find_parameter
from affray.spelling import quoted

STEPS_SUGGESTED = 5
"""To each side of the present value."""


class Variation(NamedTuple):
    parameter: Parameter
    values: Sequence[Any]
    """Empty if none were given, and it does not take one of a few words."""


def read_variations(encounter: Encounter, texts: str | Iterable[str]) -> list[Variation]:
    """From `Guard.hp=10..30`, `…=10..30..5` in steps, `…=0,5,15`, or the name alone."""
    variations = []
    for text in [texts] if isinstance(texts, str) else texts:
        parameter, written = split_assignment(encounter, text)
        variations.append(Variation(parameter, parameter.words if written is None else _values(written)))
    require_distinct([variation.parameter for variation in variations])
    return variations


def split_assignment(encounter: Encounter, text: str) -> tuple[Parameter, str | None]:
    """The parameter, and what follows its `=`. A fighter's name may have an `=` in it too."""
    mistakes = []
    for end in [*(sign.start() for sign in re.finditer("=", text)), len(text)]:
        try:
            return find_parameter(encounter, text[:end]), text[end + 1 :] if end < len(text) else None
        except Ambiguous:
            raise
        except BadInput as mistake:
            mistakes.append(mistake)
    raise min(mistakes, key=lambda mistake: isinstance(mistake, NoSuchOwner))


def require_distinct(parameters: Sequence[Parameter]) -> None:
    addresses = [address for parameter in parameters for address in parameter.addresses]
    for parameter in parameters:
        for own in parameter.addresses:
            if sum(address[: len(own)] == own for address in addresses) > 1:
                raise BadInput(f"{parameter.name} is varied twice")


def values_needed(parameter: Parameter) -> BadInput:
    example = suggested_values(parameter) if parameter.whole_numbers else f"{value_text(parameter.value)},…"
    return BadInput(f"give the values for {parameter.name}, as in {parameter.name}={example}")


def suggested_values(parameter: Parameter) -> str:
    """Every word, or legal numbers round the present one, written as `read_variations` takes them."""
    legal, now = parameter.whole_numbers, parameter.value
    if parameter.words or not legal:
        return ",".join(value_text(word) for word in parameter.words or [now] if word is not None)
    now = max(legal.start, 0) if now is None else now
    step = max(1, now // 10)
    near = [now + steps * step for steps in range(-STEPS_SUGGESTED, STEPS_SUGGESTED + 1)]
    near = [value for value in near if value in legal]
    return f"{near[0]}..{near[-1]}" + f"..{step}" * (step > 1)


def value_text(value: Any) -> str:
    return "left out" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def _values(written: str) -> list[Any]:
    if written.strip().startswith(("[", "{")):
        return [read_value(written)]
    return list(dict.fromkeys(value for part in written.split(",") for value in _span(part.strip())))


def _span(text: str) -> Sequence[Any]:
    span = re.fullmatch(r"(-?\d{1,9})\s*\.\.\s*(-?\d{1,9})(?:\s*(?:\.\.|:)\s*(\d{1,9}))?", text)
    if not span:
        if not text or ".." in text or text.startswith(("[", "{")):
            raise BadInput(
                f"{quoted(text)} is not a value or a range: write 14..20, or 10..50..5 to go in fives"
            )
        return [read_value(text)]
    values = range(int(span[1]), int(span[2]) + 1, int(span[3] or 1) or 1)
    if not values or (span[3] and not int(span[3])):
        raise BadInput(f"{quoted(text)} has no values in it: go upward, in steps of at least 1")
    if len(values) > limits.SWEEP_CELLS:
        raise TooLarge(f"{quoted(text)} has {len(values):,} values, past the limit of {limits.SWEEP_CELLS:,}")
    return values
