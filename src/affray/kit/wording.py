"""How events and refusals are put into words.

A template names an event's fields, as in `{target} falls`, and `{dice}` is the faces just rolled.
What stands in square brackets is the working: the arithmetic, and figures from a sheet. Players
are not shown it if the event names an enemy.
"""

from collections.abc import Callable, Mapping
from typing import Any

Wording = Mapping[Any, str | Callable[[Any], str]]
"""For each event class and each refusal, a template, or a function from the event to one."""


class Continuation(str):
    __slots__ = ()


def then(template: str) -> str:
    """Marks a sentence that goes on the same line as the one before."""
    return Continuation(template)
