"""What to tell a designer whose rules the compiler cannot take."""

import linecache
import random
import re
from pathlib import Path
from types import FunctionType

import numpy as np

from affray.errors import BadRules

HOW_TO_MAKE_IT_FAST = (
    "To make it fast, use plain loops, and only numbers, true or false, Choices and fighters: no text, "
    "dicts, comprehensions, any(), sorted(), min(key=) or lists that grow. The odds are right either way."
)


def why_slow(function: FunctionType, error: BaseException) -> str:
    code, message = function.__code__, re.sub(r"\x1b\[\d+m", "", str(error))
    file, name = code.co_filename, re.escape(Path(code.co_filename).name)
    mentioned = re.search(rf'{name}(?:", line | \()(\d+)', message)
    line = int(mentioned[1]) if mentioned else code.co_firstlineno
    ours = re.search(r"compiled code cannot .*|\S+ holds \S+, and is given .*|\S+ calls itself.*", message)
    return (
        f"{file}, line {line}: this cannot be compiled{f' ({ours[0]})' if ours else ''}, so the rules run as "
        f"plain Python, some hundreds of times slower.\n    {linecache.getline(file, line).strip()}\n{HOW_TO_MAKE_IT_FAST}"
    )


def refuse_other_chance(value: object) -> None:
    """Numba would compile these, and the solver would take one throw of them for a certainty."""
    if value is random or value is np.random or isinstance(getattr(value, "__self__", value), random.Random):
        raise BadRules("the rules use Python's random numbers: take all chance from fight.roll and its like")
