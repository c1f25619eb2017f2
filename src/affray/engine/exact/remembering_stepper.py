"""Plain rules are slow, so each branch is remembered for all the HP at which it would go the same way.

A blow of 5 does the same to anyone with more than 5 HP. To find that out, the branch is run a second
time on symbolic HP, and it is remembered only if that run agrees with the first.
"""

from collections import defaultdict, deque
from contextlib import suppress
from operator import and_
from typing import NamedTuple

from affray.engine.exact.keys import ALL_HP
from affray.engine.exact.plain_stepper import PlainStepper
from affray.engine.exact.symbolic import Symbolic, Unknown, settled
from affray.engine.native import NONE
from affray.engine.runner import runner_of

NEARBY_HP = 48
MOST_CASES = 12
FIRST_TRY = 8
BYTES_FOR_A_CASE = 8_000


class End(NamedTuple):
    key: int
    chance: float
    hp_used: int


class Branch(NamedTuple):
    """Its way at each fork, and where it ends: in several places if it stops at a choice."""

    way: list[int]
    ends: list[End]


class Case(NamedTuple):
    branch: Branch
    changes: list[tuple[int, dict[int, int]]]
    """For each HP that is used, its bits, and for each value of them that fits, what is added to an end's key."""
    unused: int
    """The other HP bits."""
    start: int
    """The key that it was run from."""


class Cases:
    """Those of one branch of a step, the latest first."""

    def __init__(self) -> None:
        self.known: deque[Case] = deque(maxlen=MOST_CASES)
        self.hits = self.misses = self.tries = 0

    def is_worth_a_try(self) -> bool:
        """Seldom, unless earlier tries have paid."""
        return self.hits > self.tries or (self.misses >= FIRST_TRY and self.misses.bit_count() == 1)


class RememberingStepper(PlainStepper):
    def prepare(self) -> None:
        super().prepare()
        self.cases: defaultdict[tuple[int, ...], Cases] = defaultdict(Cases)
        self.remembered = 0
        self.ends: list[End] = []
        self.unknowns: list[Unknown] = []
        self.changes: list[tuple[int, dict[int, int]]] = []

    def bytes_of_contexts(self) -> int:
        return super().bytes_of_contexts() + BYTES_FOR_A_CASE * self.remembered + 300 * len(self.cases)

    def run_branch(self) -> None:
        runner, start = runner_of(self.fight), self.start
        cases = self.cases[start & ~ALL_HP, *runner.way[: runner.forks_planned]]
        for case in cases.known:
            change = (start & case.unused) - (case.start & case.unused)
            for bits, changes in case.changes:
                if start & bits not in changes:
                    break
                change += changes[start & bits]
            else:
                cases.hits += 1
                return self.finish(case.branch, change)
        cases.misses += 1
        branch = self.branch_by_the_rules()
        if start != NONE and not self.used:
            cases.known.append(Case(branch, [], ALL_HP, start))
        elif start != NONE and cases.is_worth_a_try():
            cases.tries += 1
            if found := self.case_like(branch):
                self.remembered += len(cases.known) < MOST_CASES
                cases.known.appendleft(found)
        return self.finish(branch, 0)

    def finish(self, branch: Branch, change: int) -> None:
        runner = runner_of(self.fight)
        runner.forks_passed = len(branch.way)
        runner.way[: runner.forks_passed] = branch.way
        for key, chance, hp_used in branch.ends:
            self.branches.add(key + change, chance, hp_used)

    def branch_by_the_rules(self) -> Branch:
        runner, self.ends = runner_of(self.fight), []
        super().run_branch()
        return Branch(runner.way[: runner.forks_passed], self.ends)

    def add_end(self, key: int, chance: float, hp_used: int) -> None:
        self.ends.append(End(key, chance, hp_used))

    def case_like(self, branch: Branch) -> Case | None:
        runner = runner_of(self.fight)
        runner.chance, runner.forks_passed = 1.0, 0
        self.rewind()
        self.is_as_loaded = True
        self.make_hp_symbolic()
        with suppress(Exception):  # a rule may need a true int
            if self.branch_by_the_rules() == branch:
                return Case(branch, self.changes, ALL_HP & ~self.used, self.start)
        self.unknowns = []
        return None

    def make_hp_symbolic(self) -> None:
        for fighter, mask in zip(self.fight.fighters, self.hp_bits.masks, strict=True):
            hp = vars(fighter)["hp"]
            unknown = Unknown(hp, range(max(hp & ~mask, hp - NEARBY_HP), min(hp | mask, hp + NEARBY_HP) + 1))
            vars(fighter)["hp"] = Symbolic.of(unknown)
            self.unknowns.append(unknown)

    def hp_used(self) -> int:
        """It is asked for when the branch has ended, or has reached a decision."""
        if self.unknowns:
            self.note_changes()
        return super().hp_used()

    def note_changes(self) -> None:
        """Leave the fight with true ints for HP, and say how they would differ had it begun with other HP."""
        unknowns, self.unknowns, hp_bits = self.unknowns, [], self.hp_bits
        changes = {unknown: dict.fromkeys(unknown.alike, 0) for unknown in unknowns}
        for place, fighter in enumerate(self.fight.fighters):
            hp = vars(fighter).pop("hp")
            if self.is_asked:  # the step will be run again from its start
                hp = Symbolic.of(unknowns[place])
            if type(hp) is Symbolic:
                settled(hp.combined(and_, ~hp_bits.masks[place]))
                for each in hp.unknown.alike:
                    changes[hp.unknown][each] += hp.values[each] - hp.actual << hp_bits.shifts[place]
                hp = hp.actual
            vars(fighter)["hp"] = hp
        self.changes = []
        for place in self.marked:
            unknown, mask, shift = unknowns[place], hp_bits.masks[place], hp_bits.shifts[place]
            unknown.settle_those_still_held()
            by_bits = {(each & mask) << shift: changes[unknown][each] for each in unknown.alike}
            self.changes.append((mask << shift, by_bits))
