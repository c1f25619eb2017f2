"""Sampled odds: many fights, played compiled, on every core."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from functools import partial
from typing import Any

import numpy as np

from affray import limits
from affray.dice.stream import seed_for_one_fight, wrapping_add
from affray.engine.agreement import check_both_ways
from affray.engine.compiler.advice import Obstacle
from affray.engine.compiler.heap import Heap
from affray.engine.compiler.machine import copy_words, keep_at_hand, raw, words_of
from affray.engine.compiler.notes import Notes, has_notes, notes_on
from affray.engine.compiler.packing import Packed
from affray.engine.compiler.program import CannotCompile, program_for
from affray.engine.compiler.switches import asks_nobody, only_samples
from affray.engine.job import Job, in_background
from affray.engine.native import Native, Procedure, Words
from affray.engine.results import Z_95, Odds, fighter_odds, margin_of, outcome_chances
from affray.engine.runner import OddsRunner, runner_of
from affray.engine.tally import Tally
from affray.errors import AffrayError
from affray.kit import Fight, Outcome, Phase
from affray.kit.turns import by_tactics, play_step
from affray.plugins.tracing import traced
from affray.referee.copying import Snapshot, copy_fight
from affray.referee.trial import how_to_see_it

USUAL_FIGHTS = 100_000
FEWEST_FIGHTS = 20
USUAL_WORK = 4_000_000_000
"""Unless a number is asked for, long fights are played fewer times. Work is counted, in about nanoseconds."""
WORK_IN_A_CALL = 20_000_000
PLAIN_IS_SLOWER = 500
STEPS_COMPARED = 500
BATCHES_FOR_A_HELPER = 63
"""Enough that the threads finish at nearly the same time."""


class Worker(Native):
    """One thread's copy of the fight, and the sum of what it has played."""

    fight: Fight[Any]
    start: Words
    """The fight's state as it was packed."""
    notes: Notes
    tally: Tally
    lengths: Words
    """How many fights ended in each round, up to the limit."""
    seed: int
    next: int
    end: int
    """Fights are numbered, and those from `next` up to `end` are to be played."""
    rounds: int
    """Of the next fight so far, or -1 if it has not begun."""
    steps: int
    has_party: bool
    enter: Procedure
    leave: Procedure
    """In an adventure: from a fight's number, to bring that run's party in, and from its rounds, to take it out."""

    def __init__(self, fight: Fight[Any], job: Job, seed: int, round_limit: int) -> None:
        self.fight, self.tally = copy_fight(fight, OddsRunner()), Tally(len(fight.fighters))
        self.lengths, self.seed = np.zeros(round_limit + 1, np.int64), wrapping_add(seed, 0)
        self.next, self.end, self.rounds, self.steps = 0, 0, -1, 0
        self.has_party, self.enter, self.leave = False, int, int
        self.job = job
        self.packed: Packed | None = None

    def compile(self) -> None:
        self.heap = Heap(program_for(self.fight.ruleset), self.job)
        self.packed = self.heap.pack_fight(self.fight)
        self.notes = self.heap.program.shortcuts.attach_notes(self.packed, self.heap)
        self.start = self.packed.words[: self.packed.state_size].copy()
        self.connect()
        self.heap.compile(self.play)

    def run_plainly(self) -> None:
        self.heap = Heap(program_for(None), self.job)
        vars(self)["rewind"] = Snapshot(self.fight).restore
        self.connect()

    def connect(self) -> None:
        """To whatever else it calls, once it is known whether the rules are compiled."""

    @property
    def work(self) -> int:
        return self.steps * work_of_a_step(len(self.fight.fighters))

    def play(self, steps: int) -> int:
        """For about so many steps, and gives how many it took."""
        only_samples()
        fight, runner = self.fight, runner_of(self.fight)
        rounds, played, last_round = self.rounds, 0, len(self.lengths) - 1
        keep_at_hand(fight)
        if has_notes():
            keep_at_hand(notes_on(fight))
        while self.next < self.end and played < steps:
            if rounds < 0:
                self.rewind()
                runner.start(self.seed, self.next)
                if self.has_party:
                    self.enter(self.next)
                rounds = 0
            runner.asked_sides = self.asked_sides()
            while not fight.is_over:
                if fight.phase is Phase.BETWEEN_ROUNDS:
                    if rounds == last_round or played >= steps:
                        break
                    self.rounds = rounds = rounds + 1
                    runner.asked_sides = self.asked_sides()
                elif (
                    fight.phase is Phase.CHOOSING
                    and played > steps + limits.FIGHTERS * limits.ACTIONS_IN_A_TURN
                ):
                    raise RuntimeError("a turn never ends")
                play_step(fight, self.choose)
                played += 1
            if fight.is_over or rounds == last_round:
                self.tally.count(fight, 1.0)
                self.lengths[rounds] += fight.is_over
                self.finish()
                if self.has_party:
                    self.leave(rounds)
                self.next, rounds, played = self.next + 1, -1, played + 1
        self.rounds, self.steps = rounds, self.steps + played
        return played

    def choose(self, fight: Fight[Any]) -> Any:
        return by_tactics(fight)

    def asked_sides(self) -> int:
        asks_nobody()
        return 0

    def finish(self) -> None:
        pass

    def rewind(self) -> None:
        copy_words(words_of(self.fight), raw(self.start), len(self.start))
        self.notes.wipe()


def work_of_a_step(fighters: int) -> int:
    return 20 + fighters


class Sampling(ABC):
    fights: int
    """So far."""

    @property
    @abstractmethod
    def work(self) -> int: ...

    @abstractmethod
    def play_up_to(self, fights: int, expected: int | None = None) -> None: ...

    def play(self, fights: int | None, work: int = USUAL_WORK, most: int = USUAL_FIGHTS) -> None:
        """Or as many as so much work allows. That is counted, so it is the same on any machine."""
        if fights is not None:
            self.play_up_to(fights, fights)
            return
        affordable, fights = most, FEWEST_FIGHTS
        while fights > self.fights:
            self.play_up_to(fights, affordable)
            affordable = min(most, self.fights_for(work))
            fights = min(affordable, 100 * self.fights)

    def fights_for(self, work: int) -> int:
        """A round number of fights that would take so much work, going by those played so far."""
        return int(float(f"{work * self.fights // self.work:.1g}"))


class Simulation(Sampling):
    def __init__(
        self,
        fight: Fight[Any],
        job: Job,
        seed: int,
        threads: int,
        round_limit: int,
        new_worker: Callable[[Fight[Any], Job, int, int], Worker] = Worker,
    ) -> None:
        self.fight, self.job, self.seed, self.round_limit = fight, job, seed, round_limit
        self.new_worker = new_worker
        check_both_ways(fight, job)
        self._begin(threads)

    def _begin(self, threads: int) -> None:
        arguments, self.fights = (self.fight, self.job, self.seed, self.round_limit), 0
        self.workers = [self.new_worker(*arguments) for _ in range(threads)]
        try:
            for worker in self.workers:
                worker.compile()
            if self.new_worker is Worker:
                self._compare_with_plain_python()
        except CannotCompile:
            self.workers = [self.new_worker(*arguments)]
            self.workers[0].run_plainly()
        self.slowness = 1 if self.workers[0].packed else PLAIN_IS_SLOWER

    def _compare_with_plain_python(self) -> None:
        """Once for a designer's rules, since this kernel takes shortcuts that agreement.py's does not."""
        program, ruleset = self.workers[0].heap.program, self.fight.ruleset
        if not ruleset.own_modules or program.is_simulator_compared:
            return
        rounds = min(self.round_limit, 1 + STEPS_COMPARED // len(self.fight.fighters))
        plain, compiled = (Worker(self.fight, self.job, self.seed, rounds) for _ in range(2))
        plain.run_plainly()
        compiled.compile()
        plain.end = compiled.end = STEPS_COMPARED
        try:
            compiled.heap.call(compiled.play, STEPS_COMPARED)
            with traced(ruleset):
                plain.play(STEPS_COMPARED)
        except Exception:
            return  # That is no wrong answer, and it is dealt with when it comes up again.
        program.is_simulator_compared = True
        if (plain.steps, plain.tally.hp.tolist()) != (compiled.steps, compiled.tally.hp.tolist()):
            code, reason = ruleset.act.__code__, "the compiled fights are not those that Python plays"
            program.keep_to_plain_python(str(Obstacle(code.co_filename, code.co_firstlineno, reason)))
            raise CannotCompile

    def play_up_to(self, fights: int, expected: int | None = None) -> None:
        """If compiled rules give up, it starts again in plain Python. A learner is left to do that itself."""
        try:
            self._share_out(fights, expected)
        except CannotCompile:
            if self.new_worker is not Worker:
                raise
            self._begin(threads=1)
            self._share_out(fights, expected)

    def _share_out(self, fights: int, expected: int | None) -> None:
        size = -(-(fights - self.fights) // (1 + BATCHES_FOR_A_HELPER * (len(self.workers) - 1)))
        batches = iter([(first, min(first + size, fights)) for first in range(self.fights, fights, size)])
        first, *others = self.workers[: fights - self.fights]
        helpers = [in_background(partial(self._play, worker, batches, expected)) for worker in others]
        self._play(first, batches, expected)
        for helper in helpers:
            helper.result()
        self.fights = fights

    def play_for(self, work: int) -> None:
        """Until all that it has played comes to about so much work. It reports no progress."""
        while self.work < 0.97 * work or not self.fights:
            affordable = work * self.fights // self.work if self.fights else 1
            self.play_up_to(max(self.fights + 1, min(affordable, 30 * self.fights)))

    @property
    def work(self) -> int:
        return sum(worker.work for worker in self.workers)

    def _play(self, worker: Worker, batches: Iterator[tuple[int, int]], expected: int | None) -> None:
        steps = WORK_IN_A_CALL // self.slowness // work_of_a_step(len(self.fight.fighters)) + 1
        for worker.next, worker.end in batches:
            while worker.next < worker.end:
                if expected:
                    played = sum(int(each.tally.outcomes.sum()) for each in self.workers)
                    self.job.report("Simulating fights", played, expected)
                else:
                    self.job.report(*self.job.progress)
                try:
                    with nullcontext() if worker.packed else traced(self.fight.ruleset):
                        worker.heap.call(worker.play, steps) if worker.packed else worker.play(steps)
                except Exception as error:
                    list(batches)  # leaves none for the other threads
                    self._find_the_line(worker.next)
                    if isinstance(error, AffrayError) or not (
                        worker.packed and self.fight.ruleset.own_modules
                    ):
                        raise
                    worker.heap.program.give_up(error)
                    raise CannotCompile from error

    def _find_the_line(self, number: int) -> None:
        """Play that fight again in plain Python."""
        runner = OddsRunner()
        runner.start(wrapping_add(self.seed, 0), number)
        fight = copy_fight(self.fight, runner)
        with traced(fight.ruleset, how_to_see_it(seed_for_one_fight(self.seed, number))):
            for _ in range(self.round_limit * len(fight.fighters) + limits.ACTIONS_IN_A_TURN):
                if not fight.is_over:
                    play_step(fight, by_tactics)

    def lengths(self) -> Words:
        return lengths_of(self.workers)

    def odds(self) -> Odds:
        return odds_of(self.workers, self.fight, self.seed)


def lengths_of(workers: Sequence[Worker]) -> Words:
    """How many fights ended in each round."""
    lengths: Words = np.sum([worker.lengths for worker in workers], axis=0)
    return lengths


def odds_of(workers: Sequence[Worker], fight: Fight[Any], seed: int) -> Odds:
    tally, lengths = Tally.sum_of([worker.tally for worker in workers]), lengths_of(workers)
    outcomes, fights = outcome_chances(tally), int(tally.outcomes.sum())
    mean_rounds, mean_rounds_margin = mean_and_margin(lengths)
    return Odds(
        method="simulate",
        outcomes=outcomes,
        nobody_falls=tally.nobody_falls / fights,
        margin=max(margin_of(chance, fights) for chance in outcomes.values()),
        mean_rounds=mean_rounds,
        mean_rounds_margin=mean_rounds_margin,
        fighters=fighter_odds(tally, fight),
        fights=fights,
        seed=seed,
        round_limit=len(lengths) - 1,
        cut_off=int(tally.outcomes[Outcome.STALEMATE]),
    )


def mean_and_margin(counts: Words) -> tuple[float | None, float | None]:
    values, total = np.arange(len(counts)), int(counts.sum())
    if total == 0:
        return None, None
    mean = int(counts @ values) / total
    if total == 1:
        return mean, None
    return mean, Z_95 * math.sqrt(float(np.sum(counts * (values - mean) ** 2)) / (total - 1) / total)
