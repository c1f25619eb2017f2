"""Sampled odds: many fights, played compiled, on every core."""

import math
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from affray import limits
from affray.dice.stream import seed_for_one_fight, wrapping_add
from affray.engine.compiler.machine import keep_at_hand
from affray.engine.compiler.program import CannotCompile, Unpacked, fight_in, program_for, rewind
from affray.engine.copying import copy_fight
from affray.engine.job import Job, in_background
from affray.engine.native import Words
from affray.engine.results import Z_95, Odds, fighter_odds, margin_of, outcome_chances
from affray.engine.runner import LabRunner, runner_of
from affray.engine.tally import Tally, count_ending, empty_tally
from affray.kit import Fight, Outcome, Phase
from affray.kit.turns import by_tactics, play_step
from affray.plugins.tracing import traced
from affray.referee.trial import how_to_see_it

USUAL_FIGHTS = 100_000
FEWEST_FIGHTS = 20
USUAL_WORK = 4_000_000_000
"""Unless a number is asked for, long fights are played fewer times. A turn's work is `work_of_a_turn`."""
WORK_IN_A_CALL = 20_000_000
PLAIN_IS_SLOWER = 500
BATCHES_FOR_A_HELPER = 63
"""Enough that the threads finish at nearly the same time."""

BATCH = np.dtype([(name, np.int64) for name in ("seed", "next", "end", "rounds", "turns")])
"""Fights `next` up to `end` are to be played. `rounds` of the first have been, or -1 if it has not begun."""


def play_fights(words: Any, start: Any, batch: Any, tally: Tally, lengths: Words, turns: int) -> None:
    """Play about `turns` turns of a batch. `lengths` counts ended fights by rounds, up to the limit."""
    fight = fight_in(words)
    rounds, played = batch.rounds, 0
    while batch.next < batch.end and played < turns:
        if rounds < 0:
            rewind(words, start)
            fight, rounds = fight_in(words), 0
            runner_of(fight).start(int(batch.seed), int(batch.next))
        keep_at_hand(fight)
        while not fight.is_over:
            if fight.phase is Phase.BETWEEN_ROUNDS:
                if rounds == len(lengths) - 1 or played >= turns:
                    break
                rounds += 1
            elif played > turns + limits.FIGHTERS * limits.ACTIONS_IN_A_TURN:
                raise RuntimeError("a turn never ends")
            runner_of(fight).branching = False  # already so, but now the compiler knows it
            play_step(fight, by_tactics)
            played += 1
        if fight.is_over or rounds == len(lengths) - 1:
            count_ending(tally, fight, 1.0)
            lengths[rounds] += fight.is_over
            batch.next, rounds, played = batch.next + 1, -1, played + 1
    batch.rounds = rounds
    batch.turns += played


class Player:
    """One thread's copy of the fight, and the sum of what it has played."""

    def __init__(self, words: Any, start: Any, fighters: int, seed: int, round_limit: int, work: int) -> None:
        self.batch = np.rec.array([(wrapping_add(seed, 0), 0, 0, -1, 0)], BATCH)[0]
        self.words, self.tally = words, empty_tally(fighters)
        self.lengths = np.zeros(round_limit + 1, np.int64)
        self.arguments = (
            words,
            start,
            self.batch,
            self.tally,
            self.lengths,
            work // work_of_a_turn(fighters),
        )


def work_of_a_turn(fighters: int) -> int:
    return 20 + fighters


class Simulation:
    def __init__(self, fight: Fight[Any], job: Job, seed: int, threads: int, round_limit: int) -> None:
        self.fight, self.job, self.seed, self.round_limit = fight, job, seed, round_limit
        self.fights, fight = 0, replace(fight, runner=LabRunner())
        program, sizes = program_for(fight.ruleset), (len(fight.fighters), seed, round_limit)
        try:
            packed = program.pack(fight)
            words, state_size = packed.words, packed.state_size
            self.players = [
                Player(words.copy(), words[:state_size], *sizes, WORK_IN_A_CALL) for _ in range(threads)
            ]
            self.kernel = program.kernel(play_fights).ready(job.report_compiling, *self.players[0].arguments)
        except CannotCompile:
            self.players = [Player(Unpacked(fight), fight, *sizes, WORK_IN_A_CALL // PLAIN_IS_SLOWER)]
            self.kernel = play_fights

    def play_up_to(self, fights: int, expected: int) -> None:
        size = -(-(fights - self.fights) // (1 + BATCHES_FOR_A_HELPER * (len(self.players) - 1)))
        batches = iter([(first, min(first + size, fights)) for first in range(self.fights, fights, size)])
        first, *others = self.players[: fights - self.fights]
        helpers = [in_background(partial(self._play, player, batches, expected)) for player in others]
        self._play(first, batches, expected)
        for helper in helpers:
            helper.result()
        self.fights = fights

    def play(self, fights: int | None) -> None:
        """Or as many as the usual work allows. That counts turns, so it is the same on any machine."""
        if fights is not None:
            self.play_up_to(fights, fights)
            return
        affordable, fights = USUAL_FIGHTS, FEWEST_FIGHTS
        while fights > self.fights:
            self.play_up_to(fights, affordable)
            affordable = min(USUAL_FIGHTS, self.fights_for(USUAL_WORK))
            fights = min(affordable, 100 * self.fights)

    def fights_for(self, work: int) -> int:
        """A round number of fights that would take so much work, going by those played so far."""
        turns = sum(int(player.batch.turns) for player in self.players)
        return int(float(f"{work * self.fights // (turns * work_of_a_turn(len(self.fight.fighters))):.1g}"))

    def _play(self, player: Player, batches: Iterator[tuple[int, int]], expected: int) -> None:
        batch = player.batch
        for batch.next, batch.end in batches:
            while batch.next < batch.end:
                played = sum(int(each.tally.outcomes.sum()) for each in self.players)
                self.job.report("Simulating fights", played, expected)
                try:
                    with traced(self.fight.ruleset) if self.kernel is play_fights else nullcontext():
                        self.kernel(*player.arguments)
                except Exception:
                    self._find_the_line(int(batch.next))
                    raise

    def _find_the_line(self, number: int) -> None:
        """Play that fight again in plain Python."""
        runner = LabRunner()
        runner.start(wrapping_add(self.seed, 0), number)
        fight = copy_fight(self.fight, runner)
        with traced(fight.ruleset, how_to_see_it(seed_for_one_fight(self.seed, number))):
            for _ in range(self.round_limit * len(fight.fighters) + limits.ACTIONS_IN_A_TURN):
                if not fight.is_over:
                    play_step(fight, by_tactics)

    def lengths(self) -> Words:
        """How many fights ended in each round."""
        lengths: Words = np.sum([player.lengths for player in self.players], axis=0)
        return lengths

    def odds(self) -> Odds:
        tally = Tally(
            *(np.sum(sums, axis=0) for sums in zip(*(player.tally for player in self.players), strict=True))
        )
        outcomes = outcome_chances(tally)
        mean_rounds, mean_rounds_margin = mean_and_margin(self.lengths())
        return Odds(
            method="simulate",
            outcomes=outcomes,
            margin=max(margin_of(chance, self.fights) for chance in outcomes.values()),
            mean_rounds=mean_rounds,
            mean_rounds_margin=mean_rounds_margin,
            fighters=fighter_odds(tally, self.fight),
            fights=self.fights,
            seed=self.seed,
            round_limit=self.round_limit,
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
