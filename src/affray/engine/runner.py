"""The dice for odds: sampled for the simulator, or taken branch by branch for the solver.

This is rule code, run plain and compiled. One class does both jobs, so that a ruleset is
type-checked and translated once for the two.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, TypeVar

import numpy as np

from affray.dice import D6, Dice, Table
from affray.dice.dice import LOWEST, dice_that_count, lowest_total, with_face
from affray.dice.distribution import distribution
from affray.dice.notation import Expression, Term
from affray.dice.stream import Stream
from affray.dice.table import Band
from affray.engine.native import Native, in_python
from affray.engine.question import Question
from affray.kit import Choice, Fighter

Result = TypeVar("Result")

FORKS_IN_A_STEP = 256


@dataclass(frozen=True)
class Spread:
    """How some dice can fall, by how far their total is above the lowest."""

    dice: Dice
    exactly: tuple[float, ...]
    under: tuple[float, ...]
    at_least: tuple[float, ...]

    @classmethod
    @cache
    def of(cls, number: int, sides: int, keep: int) -> "Spread":
        dice = Dice(number, sides, keep=keep)
        chances = distribution(
            Expression((Term(dice, 1, False, dice_that_count(dice), keep != LOWEST),), 0)
        ).chances
        under, at_least = np.cumsum([0, *chances]), np.cumsum([0, *chances[::-1]])[::-1]
        return cls(dice, *(tuple(each.tolist()) for each in (chances, under, at_least)))

    def between(self, low: int, high: int) -> float:
        """From `low` up to but not `high`, by way of the thinner tail, which loses the fewest digits."""
        if self.under[high] < self.at_least[low]:
            return self.under[high] - self.under[low]
        return self.at_least[low] - self.at_least[high]


@dataclass(eq=False)
class LabRunner(Stream, Native):
    """When `branching`, a step is run once for each way that its rolls can go."""

    branching: bool = False
    chance: float = 1.0
    """Of the branch being run."""
    forks_passed: int = 0
    forks_planned: int = 0
    way: list[int] = field(default_factory=list)
    """Which way this branch goes at each fork. They are taken from the last down to 0."""
    spreads: tuple[Spread, ...] = ()
    lacks: Dice = D6
    """The dice whose spread is to be added."""
    too_many_forks: bool = False
    forced: int = 0
    """So many of the first forks lead up to the decision from which the step is being run."""
    asked_sides: int = 0
    """Whose decisions are put as the `question`: 1 for the heroes, and 2 for the enemies. Others take the usual."""
    question: Question = field(default_factory=Question)
    latest: int = 0
    earlier: int = 0
    """What the last two rolls gave, which is often what a decision is about."""

    def decide(self, who: Fighter, why: Choice, answers: Sequence[Any], usual: int) -> int:
        if not self.asked_sides & (1 if who.is_hero else 2):
            return usual
        if self.forks_passed < self.forced:
            self.chance = 1.0
            return self.fork(len(answers))
        return self.question.put(who, why, answers, usual)

    def noted(self, result: int) -> int:
        if self.asked_sides:
            self.earlier, self.latest = self.latest, result
        return result

    def total(self, dice: Dice) -> int:
        if not self.branching:
            return self.noted(self.sample(dice))
        spread = self.spread_of(dice)
        if spread is None:
            return lowest_total(dice)
        above_lowest = self.fork(len(spread.exactly))
        self.chance *= spread.exactly[above_lowest]
        return lowest_total(dice) + above_lowest

    def grade(self, dice: Dice, marks: tuple[int, ...]) -> int:
        total = self.total_between(dice, marks) if self.branching else self.sample(dice)
        reached = 0
        for mark in marks:
            reached += total >= mark
        return self.noted(reached)

    def total_between(self, dice: Dice, marks: tuple[int, ...]) -> int:
        """A branch for each stretch of totals that the marks do not tell apart. Gives its lowest."""
        spread, lowest = self.spread_of(dice), lowest_total(dice)
        if spread is None:
            return lowest
        low, end = 0, len(spread.exactly)
        while True:
            high = end
            for mark in marks:
                high = min(high, mark - lowest) if mark - lowest > low else high
            if high == end or self.fork(2) == 0:
                self.chance *= spread.between(low, high)
                return lowest + low
            low = high

    def successes(self, dice: Dice, needed: int) -> int:
        good_faces = max(0, min(dice.sides, dice.lowest_face + dice.sides - needed))
        number, hits = max(0, dice.number), 0
        if not self.branching:
            for _ in range(number):
                hits += self.below(dice.sides) >= dice.sides - good_faces
        elif good_faces == dice.sides:
            hits = number
        elif good_faces:
            hits = self.fork(number + 1)
            for die in range(number):
                if die < hits:
                    self.chance *= (number - die) / (die + 1) * good_faces / dice.sides
                else:
                    self.chance *= (dice.sides - good_faces) / dice.sides
        return self.noted(hits)

    def band(self, table: Table[Band]) -> Band:
        if not self.branching:
            return table.by_face[self.below(table.die.sides)]
        way = self.fork(len(table.bands))
        self.chance *= table.chances[way]
        return table.bands[way]

    def faces(self, dice: Dice) -> tuple[int, ...]:
        return tuple(self.total(dice._replace(number=1, bonus=0)) for _ in range(dice.number))

    def begin_round(self) -> None:
        pass

    def announce(self, why: Choice, who: Fighter | None, against: Fighter | None) -> None:
        pass

    def hear(self, event: Any) -> None:
        pass

    def sample(self, dice: Dice) -> int:
        if dice.number <= 0:
            return dice.bonus
        above_lowest = self.below(dice.sides)
        for _ in range(1, dice.number):
            above_lowest = with_face(dice, above_lowest, self.below(dice.sides))
        return lowest_total(dice) + above_lowest

    def spread_of(self, dice: Dice) -> Spread | None:
        if dice.number <= 0:
            return None
        while True:
            for spread in self.spreads:
                known = spread.dice
                if known.sides == dice.sides and known.number == dice.number and known.keep == dice.keep:
                    return spread
            self.lacks = dice
            self.add_spread()

    @in_python
    def add_spread(self) -> None:
        self.spreads += (Spread.of(self.lacks.number, self.lacks.sides, self.lacks.keep),)

    def fork(self, ways: int) -> int:
        fork = self.forks_passed
        if fork == FORKS_IN_A_STEP:
            self.too_many_forks = True
            return 0
        self.forks_passed = fork + 1
        if fork >= self.forks_planned:
            self.way[fork] = ways - 1
        return self.way[fork]

    def next_branch(self) -> bool:
        """Get ready to run the step again the next way. False if none is left."""
        fork = self.forks_passed - 1
        while fork >= self.forced and self.way[fork] == 0:
            fork -= 1
        self.chance, self.forks_passed, self.forks_planned = 1.0, 0, fork + 1
        if fork >= self.forced:
            self.way[fork] -= 1
        return fork >= self.forced


def runner_of(fight: Any) -> LabRunner:
    runner: LabRunner = fight.runner
    return runner


def branching_runner() -> LabRunner:
    return LabRunner(branching=True, way=[0] * FORKS_IN_A_STEP)


def each_branch(
    step: Callable[[LabRunner], Result], runner: LabRunner | None = None
) -> Iterator[tuple[float, Result]]:
    """In plain Python: what `step` gives for each way that its rolls can go, and how likely that is."""
    runner = runner or branching_runner()
    while True:
        result = step(runner)
        yield runner.chance, result
        if not runner.next_branch():
            return
