"""Decisions in the middle of a step, in words."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from affray.kit import Fighter
from affray.spelling import listing


class Question(NamedTuple):
    """What a rule asks a fighter to decide."""

    who: str
    why: str
    answers: tuple[str, ...]
    usual: str
    """The ruleset's default."""

    def __str__(self) -> str:
        return f"{self.who}'s choice for {self.why} ({listing(self.answers)})"

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> "Question":
        return cls(saved["who"], saved["why"], tuple(saved["answers"]), saved["usual"])


class Answered(NamedTuple):
    who: str
    why: str
    answer: str


Answerer = Callable[[Fighter, Question], str | None]
"""Gives the answer, or None if the step must wait for it."""


def as_usual(who: Fighter, question: Question) -> str:
    return question.usual


def by_asking(who: Fighter, question: Question) -> None:
    return None


def in_words(answer: object) -> str:
    if isinstance(answer, bool):
        return "yes" if answer else "no"
    return answer.name if isinstance(answer, Fighter) else str(answer)
