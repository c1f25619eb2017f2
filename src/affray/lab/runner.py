"""The dice of the lab: sampled for the simulator, or taken branch by branch for the solver.

This is rule code, run plain and compiled. One class does both jobs, so that a ruleset is
type-checked and translated once for the two.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from affray.dice import Dice, Table
from affray.dice.dice import lowest_total
from affray.dice.distribution import sum_of
from affray.dice.stream import Stream
from affray.dice.table import Band
from affray.kit import Choice, Fighter

Result = TypeVar("Result")

FORKS_IN_A_STEP = 256


@dataclass(frozen=True)
class Spread:
    """How `number` dice of `sides` sides can fall. Totals are counted from the lowest."""

    number: int
    sides: int
    exactly: tuple[float, ...]
    at_most: tuple[float, ...]

    @classmethod
    def of(cls, number: int, sides: int) -> "Spread":
        chances = sum_of(number, np.full(sides, 1 / sides))
        return cls(number, sides, tuple(chances.tolist()), tuple(np.cumsum(chances).tolist()))


@dataclass(eq=False)
class LabRunner(Stream):
    """When `branching`, a step is run once for each way that its rolls can go."""

    branching: bool = False
    chance: float = 1.0
    """Of the branch being run."""
    forks_passed: int = 0
    taken: list[int] = field(default_factory=list)
    """Which way this branch goes at each fork, out of `ways`."""
    ways: list[int] = field(default_factory=list)
    spreads: tuple[Spread, ...] = ()
    lacks: Dice | None = None
    """Compiled code cannot add to `spreads`. It says here which it needed, and the step is run again."""
    too_many_forks: bool = False

    def total(self, dice: Dice) -> int:
        if not self.branching:
            return self.sample(dice)
        spread = self.spread_of(dice)
        if spread is None:
            return lowest_total(dice)
        above_lowest = self.fork(len(spread.exactly))
        self.chance *= spread.exactly[above_lowest]
        return lowest_total(dice) + above_lowest

    def reaches(self, dice: Dice, needed: int) -> bool:
        if not self.branching:
            return self.sample(dice) >= needed
        failing_totals = needed - lowest_total(dice)
        passing_totals = dice.number * (dice.sides - 1) + 1 - failing_totals
        if failing_totals <= 0 or passing_totals <= 0:
            return failing_totals <= 0
        spread = self.spread_of(dice)
        if spread is None:
            return True
        passes = self.fork(2) == 0
        # A spread is symmetrical, so its top few totals are as likely as its bottom few.
        self.chance *= spread.at_most[(passing_totals if passes else failing_totals) - 1]
        return passes

    def band(self, table: Table[Band]) -> Band:
        if not self.branching:
            return table.by_face[self.below(table.die.sides)]
        way = self.fork(len(table.bands))
        self.chance *= table.chances[way]
        return table.bands[way]

    def faces(self, dice: Dice) -> tuple[int, ...]:
        return tuple(self.total(dice._replace(number=1, bonus=0)) for _ in range(dice.number))

    def announce(self, why: Choice, who: Fighter | None, against: Fighter | None) -> None:
        pass

    def hear(self, event: Any) -> None:
        pass

    def sample(self, dice: Dice) -> int:
        total = lowest_total(dice)
        for _ in range(dice.number):
            total += self.below(dice.sides)
        return total

    def spread_of(self, dice: Dice) -> Spread | None:
        for spread in self.spreads:
            if spread.sides == dice.sides and spread.number == dice.number:
                return spread
        self.lacks = dice
        return None

    def fork(self, ways: int) -> int:
        fork = self.forks_passed
        if fork == len(self.taken):
            self.too_many_forks = True
            return 0
        self.forks_passed = fork + 1
        self.ways[fork] = ways
        return self.taken[fork]

    def next_branch(self) -> bool:
        """Get ready to run the step again, the next way. False if every way has been run."""
        fork = self.forks_passed - 1
        self.chance, self.forks_passed = 1.0, 0
        while fork >= 0 and self.taken[fork] + 1 == self.ways[fork]:
            self.taken[fork] = 0
            fork -= 1
        if fork >= 0:
            self.taken[fork] += 1
        return fork >= 0


def branching_runner(spreads: tuple[Spread, ...] = ()) -> LabRunner:
    return LabRunner(branching=True, taken=[0] * FORKS_IN_A_STEP, ways=[0] * FORKS_IN_A_STEP, spreads=spreads)


def each_branch(step: Callable[[LabRunner], Result]) -> Iterator[tuple[float, Result]]:
    """In plain Python: what `step` gives for each way that its rolls can go, and how likely that is."""
    runner = branching_runner()
    while True:
        result = step(runner)
        if (dice := runner.lacks) is not None:
            runner.spreads += (Spread.of(dice.number, dice.sides),)
            runner.lacks, runner.chance, runner.forks_passed = None, 1.0, 0
            continue
        yield runner.chance, result
        if not runner.next_branch():
            return
