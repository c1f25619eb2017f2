"""Exact odds, and whether they are worth working out."""

import warnings
from concurrent.futures import CancelledError
from typing import Any, NamedTuple

import numpy as np

from affray.engine.agreement import check_both_ways
from affray.engine.answers import asks_anything
from affray.engine.compiler.advice import Obstacle
from affray.engine.compiler.context import GaveUp
from affray.engine.compiler.heap import Heap
from affray.engine.compiler.program import program_for
from affray.engine.exact.absorption import ROUNDS, VISITS, Absorption, absorb
from affray.engine.exact.compiled_stepper import CompiledStepper
from affray.engine.exact.explorer import COUNTER_BITS, Explorer
from affray.engine.exact.keys import Kind, context_of, kind_of
from affray.engine.exact.linear import NEARLY_ENDLESS
from affray.engine.exact.policy_iteration import PolicyIteration
from affray.engine.exact.remembering_stepper import RememberingStepper
from affray.engine.exact.sizing import hp_combinations, is_plainly_too_large
from affray.engine.exact.stepper import FledHpMatters, Stepper
from affray.engine.job import Job
from affray.engine.native import Floats, Numbers
from affray.engine.options import MoveNumbers, PlainLister, compiled_lister
from affray.engine.results import Odds, fighter_odds, habits_of, outcome_chances
from affray.engine.runner import branching_runner
from affray.errors import AffrayError, SlowRules, TooLarge
from affray.kit import Fight, Outcome
from affray.kit.levels import STANDARD, Levels
from affray.referee.copying import copy_fight

# In units of Explorer.work.
WORK_IN_A_CALL = 10_000_000
WORTH_IT_IF_IT_ENDS = 1_500_000_000
FEW_COMBINATIONS = 5_000_000
PLAIN_BRANCH = 1_000
"""Far less than it takes, but simulating is slow too in plain Python."""
MOST_EDGES = 2**30
NOT_QUICK = "this fight has too many states to solve quickly"


class Allowance(NamedTuple):
    """The work to spend on exact odds before giving up on them, unless their end is in sight."""

    usual: int
    glance: int
    """Where everyone's HP can combine in very many ways, since the states are then almost never few."""


def solve_exactly(
    fight: Fight[Any],
    job: Job,
    megabytes: int,
    allowance: Allowance | None = None,
    levels: Levels = STANDARD,
    with_habits: bool = False,
) -> "Solver":
    def solve(compiled: bool) -> Solver:
        try:
            return Solver(fight, job, levels, with_habits, compiled, True).solve(megabytes, allowance)
        except FledHpMatters:
            return Solver(fight, job, levels, with_habits, compiled, False).solve(megabytes, allowance)

    if allowance and is_plainly_too_large(fight):
        raise TooLarge(NOT_QUICK)
    check_both_ways(fight, job)
    try:
        return solve(compiled=True)
    except (AffrayError, CancelledError):
        raise
    except GaveUp as error:
        if not fight.ruleset.own_modules:
            raise
        solver = solve(compiled=False)
        warnings.warn(str(Obstacle(*error.args)), SlowRules, stacklevel=1)
        return solver
    except Exception:
        if not fight.ruleset.own_modules:
            raise
    # Either the rules cannot be compiled, or they raised an error, whose line only plain Python can give.
    return solve(compiled=False)


class Solver:
    def __init__(
        self,
        fight: Fight[Any],
        job: Job,
        levels: Levels,
        with_habits: bool,
        compiled: bool,
        drops_fled_hp: bool,
    ) -> None:
        self.fight, self.job, self.levels, self.compiled = fight, job, levels, compiled
        self.heap = heap = Heap(program_for(fight.ruleset if compiled else None), job)
        self.numbers = MoveNumbers(fight, levels) if with_habits or levels.anyone_is_best else None
        own = copy_fight(fight, branching_runner(compiled))
        self.stepper: Stepper
        if compiled:
            packed = heap.pack_fight(own)
            self.stepper = stepper = CompiledStepper(own, levels, self.numbers, with_habits, drops_fled_hp)
            stepper.use(packed)
            if self.numbers:
                stepper.list_options = compiled_lister(heap, packed, stepper.options, self.numbers)
            if self.numbers and asks_anything(heap.program):
                stepper.answers.question.answer = heap.compile(stepper.stop_at_decision)
            self.explorer = Explorer(stepper, heap.compile(stepper.run), 60 + 2 * len(packed.changeable))
        else:
            self.stepper = plain = RememberingStepper(own, levels, self.numbers, with_habits, drops_fled_hp)
            plain.prepare()
            plain.answers.question.answer = plain.stop_at_decision
            if self.numbers:
                plain.list_options = PlainLister(own, plain.options, self.numbers).list
            self.explorer = Explorer(plain, plain.run, PLAIN_BRANCH)

    def solve(self, megabytes: int, allowance: Allowance | None) -> "Solver":
        self._explore(megabytes, allowance)
        self.job.report("Solving")
        process = self.explorer.process
        self.keys = self.explorer.states.keys[: process.states]
        begins_round = (kind_of(self.keys) == Kind.ROUND).view(np.int8)
        self.policy, value = process.first_choice[: process.states], None
        if process.choices > process.states:
            self.policy, value = self._best_policy()
        chain = process.following(self.policy) if value is not None else process.with_every_choice()
        self.odds = self._odds_of(absorb(chain, begins_round, self._new_heap()))
        payoff = sum(self.levels.payoff(each) * self.odds.outcomes[each.key] for each in Outcome)
        if value is not None and abs(payoff - value) > 1e-8:
            raise TooLarge(NEARLY_ENDLESS)
        return self

    def _explore(self, megabytes: int, allowance: Allowance | None) -> None:
        explorer, allowed = self.explorer, WORTH_IT_IF_IT_ENDS
        if allowance:
            allowed = allowance.usual if hp_combinations(self.fight) <= FEW_COMBINATIONS else allowance.glance
        self.stepper.most_branches = allowed // explorer.work_of_a_branch
        in_a_call = min(allowed, WORK_IN_A_CALL if self.compiled else WORK_IN_A_CALL // 20)
        while not self.heap.call(explorer.explore, explorer.work() + in_a_call):
            self.job.report(
                "Listing states" + ", in plain Python" * (not self.compiled), explorer.states.found
            )
            if self._bytes_needed() > megabytes * 1e6 or explorer.process.edges > MOST_EDGES:
                raise TooLarge(
                    f"this fight has over {explorer.states.found:,} states, too many to solve exactly "
                    f"within the memory budget of {megabytes:,} MB"
                )
            if allowance and explorer.work() >= max(
                allowed, WORTH_IT_IF_IT_ENDS * explorer.states.share_done()
            ):
                raise TooLarge(NOT_QUICK)

    def _bytes_needed(self) -> int:
        """At the peak, when an array is copied to a larger one or the chain is solved."""
        explorer, memo = self.explorer, self.explorer.memo
        return (
            6 * explorer.process.edges
            + 8 * explorer.process.chances
            + 64 * explorer.process.runs.size
            + 8 * explorer.process.choices
            + 80 * explorer.states.found
            + 128 * explorer.states.pages.size
            + 16 * (memo.changes.size + explorer.rewards.size)
            + 64 * memo.known.size
            + 200 * explorer.contexts.size
            + self.stepper.bytes_of_contexts()
        )

    def _new_heap(self) -> Heap:
        """A heap keeps all that was ever in it, and each pass needs the memory of the last."""
        return Heap(program_for(None), self.job)

    def _best_policy(self) -> tuple[Numbers, float]:
        payoffs = np.array([0, *map(self.levels.payoff, Outcome)], np.float64)
        values, is_over = np.full(len(self.keys), np.nan), kind_of(self.keys) == Kind.OVER
        values[is_over] = payoffs[self.explorer.contexts.outcome[context_of(self.keys[is_over])]]
        is_game = self.levels.heroes is self.levels.enemies
        iteration = PolicyIteration(self.explorer.process, values, is_game)
        self._new_heap().call(iteration.solve)
        return iteration.policy, float(values[0])

    def _odds_of(self, absorption: Absorption) -> Odds:
        stepper, fighters = self.stepper, len(self.fight.fighters)
        amounts, ends = absorption.amounts.reshape(-1, 2), np.flatnonzero(absorption.is_end)
        stepper.endings.keys, stepper.endings.chances = self.keys[ends], amounts[ends, VISITS]
        stepper.endings.size = len(ends)
        self.heap.call(stepper.count_endings) if self.compiled else stepper.count_endings()
        counters, tally = self._counters(amounts[:, VISITS]), stepper.tally
        tally.hp += counters[:fighters]
        over = amounts[ends[kind_of(self.keys[ends]) == Kind.OVER]].sum(axis=0)
        return Odds(
            method="exact",
            outcomes=outcome_chances(tally),
            nobody_falls=min(1.0, tally.nobody_falls / float(tally.outcomes.sum())),
            mean_rounds=float(over[ROUNDS] / over[VISITS]) if over[VISITS] else None,
            fighters=fighter_odds(tally, self.fight),
            states=len(self.keys),
            habits=habits_of(self.fight, self.numbers.numbers, counters[fighters:], counters[2 * fighters :])
            if self.numbers and stepper.notes_moves
            else None,
        )

    def _counters(self, visits: Floats) -> Floats:
        """The mean of each of the explorer's counters over a fight."""
        rewards, size = (
            self.explorer.rewards,
            2 * len(self.fight.fighters) + (self.numbers.room if self.numbers else 0),
        )
        if not rewards.size:
            return np.zeros(size)
        keys = rewards.keys[: rewards.size]
        choices = (keys >> COUNTER_BITS).astype(np.int32)
        states = np.searchsorted(self.policy[:-1], choices)
        amounts = rewards.chances[: rewards.size] * visits[states] * (self.policy[states] == choices)
        return np.asarray(np.bincount(keys & (1 << COUNTER_BITS) - 1, amounts, size), np.float64)

    def first_choice(self) -> int:
        """For a fight that waits for a side at its best: which of `legal_options` it takes."""
        choice, standard = int(self.policy[0]), self.explorer.first_standard_option
        return {0: standard, standard: 0}.get(choice, choice)
