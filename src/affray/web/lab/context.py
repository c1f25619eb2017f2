"""What a tool's form is given, and what it gives."""

from collections.abc import Callable
from dataclasses import dataclass

from affray.encounters.encounter import Encounter
from affray.web.lab.fields import Fields
from affray.web.lab.runs import Question
from affray.web.lab.subjects import Subjects


@dataclass
class Context:
    """What a form is drawn from."""

    fields: Fields
    subjects: Subjects
    subject: str
    encounter: Encounter
    with_party: bool
    redraw: Callable[..., None]


Ask = Callable[[Subjects], Question]
"""Gives the question that a form now holds."""
