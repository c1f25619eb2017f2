"""What to tell a designer whose rules run as plain Python."""

import linecache
import random
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numba.core.errors import NumbaError

from affray.errors import BadRules

HOW_TO_MAKE_IT_FAST = (
    "To make it fast, use only numbers, true or false, Choices, fighters, and tuples and lists of those: no "
    'text, and no field that grows. See "What compiles" in docs/kit.md. The odds are right either way.'
)


class Obstacle(NamedTuple):
    file: str
    line: int
    reason: str

    @classmethod
    def in_compiling(cls, function: Callable[..., Any], error: BaseException) -> "Obstacle":
        code, message = function.__code__, re.sub(r"\x1b\[\d+m", "", str(error))
        mentioned = re.search(rf'{re.escape(Path(code.co_filename).name)}(?:", line | \()(\d+)', message)
        ours = re.search(r"compiled code cannot .*|\S+ holds .+, and is given .*|\S+ calls itself.*", message)
        cause = (
            ours[0] if ours else None if isinstance(error, NumbaError) else f"{type(error).__name__}: {error}"
        )
        reason = f"this cannot be compiled ({cause})" if cause else "this cannot be compiled"
        return cls(code.co_filename, int(mentioned[1]) if mentioned else code.co_firstlineno, reason)

    def __str__(self) -> str:
        return (
            f"{self.file}, line {self.line}: {self.reason}, so the rules run as plain Python, some hundreds of "
            f"times slower.\n    {linecache.getline(self.file, self.line).strip()}"
        )


def refuse_other_chance(value: object) -> None:
    """The solver would take one throw of these for a certainty."""
    if value is random or value is np.random or isinstance(getattr(value, "__self__", value), random.Random):
        raise BadRules("the rules use Python's random numbers: take all chance from fight.roll and its like")
