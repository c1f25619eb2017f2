"""How odds are to be worked out."""

from dataclasses import dataclass
from typing import Literal, get_args

from affray import limits
from affray.errors import BadInput
from affray.spelling import quoted, suggestion

Method = Literal["auto", "exact", "simulate"]


@dataclass(frozen=True, kw_only=True)
class Effort:
    """With an encounter, it settles every figure."""

    method: Method = "auto"
    fights: int | None = None
    seed: int = 0
    round_limit: int = limits.ROUNDS
    memory: int = limits.EXACT_MEGABYTES
    habits: bool = False
    """Whether to note what the fighters do."""
    learning: float = 1.0
    """Times the usual work, for learning best play."""
    is_brief: bool = False
    """Unless a number of fights is asked for, simulate for only a moment, even in plain Python."""

    def __post_init__(self) -> None:
        if self.method not in get_args(Method):
            raise BadInput(
                f"unknown method {quoted(self.method)}: {suggestion(str(self.method), get_args(Method))}"
            )
        require_within("fights", self.fights, limits.FIGHTS)
        require_within("the round limit", self.round_limit, limits.HIGHEST_ROUND_LIMIT)
        require_within("memory", self.memory, limits.STAT)


def require_within(name: str, number: int | None, most: int) -> None:
    if number is not None and not (isinstance(number, int) and 1 <= number <= most):
        raise BadInput(f"{name} should be a whole number from 1 to {most:,}, not {quoted(number)}")
