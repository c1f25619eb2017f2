"""A decision in the middle of a step, as the engine sees it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from affray import limits
from affray.engine.native import Native, Procedure, Words, code_of
from affray.kit import Choice, Fighter


class Decision(NamedTuple):
    """As a runner's `decide` is given it."""

    who: Fighter
    why: Choice | str
    answers: Sequence[Any]
    usual: int
    results: Sequence[int] = ()
    """What each roll of the step so far gave the rule."""


class Question(Native):
    """The rule's own values are here as `code_of` gives them."""

    who: int
    why: int
    count: int
    answers: Words
    usual: int
    answer: Procedure
    """Gives the number of the answer."""

    def __init__(self) -> None:
        self.who = self.why = self.count = self.usual = 0
        self.answers, self.answer = np.empty(limits.FIGHTERS, np.int64), int

    def offer(self, number: int, answer: Any) -> None:
        assert number < len(self.answers)
        self.answers[number] = code_of(answer)

    def put(self, who: Fighter, why: Choice | str, count: int, usual: int) -> int:
        """Once so many answers have been offered."""
        self.who, self.why, self.count, self.usual = who.place, code_of(why), count, usual
        return self.answer(usual)
