"""The dice for odds: sampled for the simulator, or taken branch by branch for the solver.

This is rule code, run plain and compiled. One class does both jobs, so that a ruleset is
type-checked and translated once for the two.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from affray.dice import Dice, Table
from affray.dice.stream import Stream
from affray.dice.table import Band
from affray.engine.native import Native, in_python
from affray.engine.question import Question
from affray.engine.roller import Roller
from affray.engine.spreads import NOTHING_ASKED, Answer, Asked, Spread, key_of, spread_for
from affray.kit import Choice, Fighter

Result = TypeVar("Result")

FORKS_IN_A_STEP = 256


@dataclass(eq=False)
class OddsRunner(Stream, Native):
    """When `branching`, a step is run once for each way that its rolls can go."""

    branching: bool = False
    chance: float = 1.0
    """Of the branch being run."""
    forks_passed: int = 0
    forks_planned: int = 0
    way: list[int] = field(default_factory=list)
    """Which way this branch goes at each fork. They are taken from the last down to 0."""
    spreads: tuple[Spread, ...] = ()
    lacks: Asked = NOTHING_ASKED
    """The spread that is to be added."""
    roller: Roller = field(default_factory=Roller)
    too_many_forks: bool = False
    forced: int = 0
    """So many of the first forks lead up to the decision from which the step is being run."""
    asked_sides: int = 0
    """Whose decisions are put as the `question`: 1 for the heroes, and 2 for the enemies. Others take the usual."""
    question: Question = field(default_factory=Question)
    latest: int = 0
    earlier: int = 0
    """What the last two rolls gave, which is often what a decision is about."""

    def decide(self, who: Fighter, why: Choice | str, answers: Sequence[Any], usual: int) -> int:
        if not self.asked_sides & (1 if who.is_hero else 2):
            return usual
        if self.forks_passed < self.forced:
            self.chance = 1.0
            return self.fork(len(answers))
        for number, answer in enumerate(answers):
            self.question.offer(number, answer)
        return self.question.put(who, why, len(answers), usual)

    def noted(self, result: int) -> int:
        if self.asked_sides:
            self.earlier, self.latest = self.latest, result
        return result

    def total(self, dice: Dice) -> int:
        if not self.branching:
            return self.noted(self.sample(dice))
        return self.each_total(self.spread_of(Asked(dice))) + dice.bonus

    def grade(self, dice: Dice, marks: tuple[int, ...]) -> int:
        if not self.branching:
            return self.marks_reached(self.sample(dice), marks)
        return self.each_grade(self.spread_of(Asked(dice)), dice.bonus, marks)

    def margin(self, dice: Dice, theirs: Dice) -> int:
        if not self.branching:
            return self.noted(self.sample(dice) - self.sample(theirs))
        return self.each_total(self.spread_of(Asked(dice, less=theirs))) + dice.bonus - theirs.bonus

    def grade_of_margin(self, dice: Dice, theirs: Dice, marks: tuple[int, ...]) -> int:
        if not self.branching:
            return self.marks_reached(self.sample(dice) - self.sample(theirs), marks)
        return self.each_grade(self.spread_of(Asked(dice, less=theirs)), dice.bonus - theirs.bonus, marks)

    def successes(self, dice: Dice, needed: int) -> int:
        if self.branching:
            return self.each_total(self.spread_of(Asked(dice, Answer.SUCCESSES, needed)))
        number, sides, _, lowest_face, _, explodes, repeats, formula, _ = dice
        if formula or explodes or repeats != 1:
            return self.noted(self.sample_apart(Asked(dice, Answer.SUCCESSES, needed)))
        hits = 0
        for _ in range(number):
            hits += lowest_face + self.below(sides) >= needed
        return self.noted(hits)

    def band(self, table: Table[Band]) -> Band:
        if not self.branching:
            return table.by_face[self.below(table.sides)]
        way = self.fork(len(table.bands))
        self.chance *= table.chances[way]
        return table.bands[way]

    def faces(self, dice: Dice) -> list[int]:
        if self.branching:
            spread = self.spread_of(Asked(dice, Answer.FACES))
            return [self.each_total(spread) for _ in range(spread.dice)]
        number, sides, _, lowest_face, _, explodes, repeats, formula, _ = dice
        if formula or explodes or repeats != 1:
            number = self.sample_apart(Asked(dice, Answer.FACES))
            return [self.noted(self.roller.face(at)) for at in range(number)]
        return [self.noted(lowest_face + self.below(sides)) for _ in range(number)]

    def faces_in_order(self, dice: Dice) -> list[int]:
        """A branch for each sorted result, whose chance counts all the orders that it could be rolled in."""
        if not self.branching:
            faces = sorted(self.faces(dice), reverse=True)
            for face in faces[::-1]:
                self.noted(face)
            return faces
        spread = self.spread_of(Asked(dice, Answer.FACES))
        faces, last, alike = [], len(spread.totals) - 1, 0
        for die in range(spread.dice):
            place = self.fork(last + 1)
            last, alike = place, alike + 1 if place == last else 1
            self.chance *= spread.exactly[place] * (die + 1) / alike
            faces.append(spread.totals[place])
        return faces

    def begin_round(self) -> None:
        pass

    def announce(self, why: Choice | str, who: Fighter | None, against: Fighter | None) -> None:
        pass

    def hear(self, event: Any) -> None:
        pass

    def sample(self, dice: Dice) -> int:
        number, sides, bonus, lowest_face, keep, explodes, repeats, formula, _ = dice
        if formula | explodes | (repeats != 1) | (abs(keep) > 1):
            return self.sample_apart(Asked(dice)) + bonus
        if number <= 0:
            return bonus
        total = lowest_face + self.below(sides)
        for _ in range(1, number):
            face = lowest_face + self.below(sides)
            total = total + face if keep == 0 else max(total, face) if keep > 0 else min(total, face)
        return total + bonus

    def sample_apart(self, asked: Asked) -> int:
        roller = self.roller
        roller.asked = asked
        answer = roller.answer(self.position)
        self.position, self.next_word = roller.position, roller.next_word
        return answer

    def marks_reached(self, total: int, marks: tuple[int, ...]) -> int:
        reached = 0
        for mark in marks:
            reached += total >= mark
        return self.noted(reached)

    def each_total(self, spread: Spread) -> int:
        place = self.fork(len(spread.totals)) if len(spread.totals) > 1 else 0
        self.chance *= spread.exactly[place]
        return spread.totals[place]

    def each_grade(self, spread: Spread, bonus: int, marks: tuple[int, ...]) -> int:
        """A branch for each stretch of totals that the marks do not tell apart."""
        totals = spread.totals
        low, end = 0, len(totals)
        while True:
            high = end
            for mark in marks:
                if (gap := mark - bonus - totals[low]) > 0:
                    high = min(high, low + gap)
                    while totals[high - 1] + bonus >= mark:  # some totals may be missing
                        high -= 1
            if high == end or self.fork(2) == 0:
                self.chance *= spread.between(low, high)
                return self.marks_reached(totals[low] + bonus, marks)
            low = high

    def spread_of(self, asked: Asked) -> Spread:
        key = key_of(asked)
        while True:
            for spread in self.spreads:
                if spread.key == key:
                    return spread
            self.lacks = asked
            self.add_spread()

    @in_python
    def add_spread(self) -> None:
        self.spreads += (spread_for(self.lacks),)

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


class PlainOddsRunner(OddsRunner):
    """In plain Python, working out a spread's key would take longer than most rules do."""

    spread_of = staticmethod(spread_for)


def runner_of(fight: Any) -> OddsRunner:
    runner: OddsRunner = fight.runner
    return runner


def branching_runner(compiled: bool = False) -> OddsRunner:
    return (OddsRunner if compiled else PlainOddsRunner)(branching=True, way=[0] * FORKS_IN_A_STEP)


def each_branch(
    step: Callable[[OddsRunner], Result], runner: OddsRunner | None = None
) -> Iterator[tuple[float, Result]]:
    """In plain Python: what `step` gives for each way that its rolls can go, and how likely that is."""
    runner = runner or branching_runner()
    while True:
        result = step(runner)
        yield runner.chance, result
        if not runner.next_branch():
            return
