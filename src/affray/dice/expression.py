"""Pools and numbers, put together: `max(1d8!,1d6!)+2`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from enum import IntEnum, auto
from typing import NamedTuple, TypeVar

from affray.dice.pool import Pool

Value = TypeVar("Value")


class Op(IntEnum):
    POOL = auto()
    NUMBER = auto()
    ADD = auto()
    SUBTRACT = auto()
    MULTIPLY = auto()
    MAX = auto()
    MIN = auto()


class Step(NamedTuple):
    op: Op
    number: int = 0


def worked_out(op: Op, left: int, right: int) -> int:
    if op is Op.ADD:
        return left + right
    if op is Op.SUBTRACT:
        return left - right
    if op is Op.MULTIPLY:
        return left * right
    return max(left, right) if op is Op.MAX else min(left, right)


@dataclass(frozen=True)
class Expression:
    """Its steps are in postfix order, which compiled code can follow. Each POOL is the next of `pools`."""

    pools: tuple[Pool, ...]
    steps: tuple[Step, ...]
    """None at all, if it is just a number."""
    bonus: int
    """Added last."""
    lowest: int
    highest: int
    """No total is outside these two."""

    @classmethod
    def of_number(cls, number: int) -> "Expression":
        return cls((), (), number, number, number)

    @classmethod
    def of_pool(cls, pool: Pool) -> "Expression":
        return cls((pool,), (Step(Op.POOL),), 0, *pool.bounds) if pool.number else cls.of_number(0)

    @property
    def lone_pool(self) -> Pool | None:
        """If it is no more than that and a bonus."""
        return self.pools[0] if len(self.steps) == 1 else None

    def plus(self, number: int) -> "Expression":
        return replace(
            self, bonus=self.bonus + number, lowest=self.lowest + number, highest=self.highest + number
        )

    @property
    def without_bonus(self) -> "Expression":
        return self.plus(-self.bonus)

    def combined(self, op: Op, other: "Expression") -> "Expression":
        ends = [
            worked_out(op, left, right)
            for left in (self.lowest, self.highest)
            for right in (other.lowest, other.highest)
        ]
        if not self.pools and not other.pools:
            return Expression.of_number(ends[0])
        if op not in (Op.ADD, Op.SUBTRACT):
            steps, bonus = (*self._steps_with_bonus(), *other._steps_with_bonus(), Step(op)), 0
        elif not other.steps or (op is Op.ADD and not self.steps):
            steps, bonus = self.steps + other.steps, worked_out(op, self.bonus, other.bonus)
        else:
            steps = (*(self.steps or [Step(Op.NUMBER, 0)]), *other.steps, Step(op))
            bonus = worked_out(op, self.bonus, other.bonus)
        return Expression(self.pools + other.pools, steps, bonus, min(ends), max(ends))

    def _steps_with_bonus(self) -> tuple[Step, ...]:
        if not self.steps:
            return (Step(Op.NUMBER, self.bonus),)
        adding = Step(Op.NUMBER, abs(self.bonus)), Step(Op.ADD if self.bonus > 0 else Op.SUBTRACT)
        return self.steps + (adding if self.bonus else ())

    def fold(
        self,
        of_pool: Callable[[int], Value],
        of_number: Callable[[int], Value],
        combine: Callable[[Op, Value, Value], Value],
    ) -> Value:
        """Work it out in any kind of value. `of_pool` is given a place in `pools`."""
        stack, places = [], iter(range(len(self.pools)))
        for op, number in self._steps_with_bonus():
            if op is Op.POOL:
                stack.append(of_pool(next(places)))
            elif op is Op.NUMBER:
                stack.append(of_number(number))
            else:
                right = stack.pop()
                stack.append(combine(op, stack.pop(), right))
        return stack[0]

    def written(self, of_pool: Callable[[int], str], signs: Mapping[Op, str]) -> str:
        """With the brackets that it needs to be read back as the same steps."""

        def combine(op: Op, left: _Text, right: _Text) -> _Text:
            if op in (Op.MAX, Op.MIN):
                first = left.text[4:-1] if left.op is op else left.text
                return _Text(f"{op.name.lower()}({first}{signs[op]}{right.text})", op)
            if op is Op.MULTIPLY:
                second = f"({right.text})" if right.op is op else right.as_factor
                return _Text(f"{left.as_factor}{signs[op]}{second}", op)
            start = minus if left.text == "0" and op is Op.SUBTRACT else f"{left.text}{signs[op]}"
            return _Text(f"{start}{right.as_factor}", op)

        def of_number(number: int) -> _Text:
            return _Text(f"{minus}{-number}", Op.SUBTRACT) if number < 0 else _Text(str(number), Op.NUMBER)

        minus = signs[Op.SUBTRACT].strip()
        return self.fold(lambda place: _Text(of_pool(place), Op.POOL), of_number, combine).text

    def __str__(self) -> str:
        return self.written(lambda place: str(self.pools[place]), _NOTATION)


class _Text(NamedTuple):
    text: str
    op: Op
    """The last to be done."""

    @property
    def as_factor(self) -> str:
        return f"({self.text})" if self.op in (Op.ADD, Op.SUBTRACT) else self.text


_NOTATION = {Op.ADD: "+", Op.SUBTRACT: "-", Op.MULTIPLY: "*", Op.MAX: ",", Op.MIN: ","}
