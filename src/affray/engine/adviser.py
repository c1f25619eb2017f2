"""Playing an open fight at some levels, and its odds if it goes on to be played so."""

from collections.abc import Hashable
from contextlib import suppress
from threading import Lock
from typing import Any

from affray import limits
from affray.dice.stream import wrapping_add
from affray.engine.careless import with_careless_sides
from affray.engine.exact.solver import Allowance, Solver, solve_exactly
from affray.engine.job import Job
from affray.engine.learning.policy import Policy
from affray.engine.learning.training import Training, train
from affray.engine.methods import allowance_for
from affray.engine.question import Decision
from affray.engine.runner import OddsRunner
from affray.engine.simulator import USUAL_FIGHTS, Simulation
from affray.errors import TooLarge
from affray.kit import Fight
from affray.kit.levels import Level, Levels
from affray.kit.turns import by_tactics
from affray.plugins.tracing import traced
from affray.referee.choices import Option, legal_options
from affray.referee.copying import copy_fight

FOR_BEST_PLAY = Allowance(usual=150_000_000, glance=10_000_000)


class Adviser:
    """Best play is solved afresh wherever that is quick. Otherwise it is learned once, from where the
    fight first stands, and kept for as long as the fighters, their sheets and `edition` stay the same.
    Decisions in the middle of a step are always left to what is learned."""

    def __init__(self, levels: Levels) -> None:
        self.levels = levels
        self.edition: Hashable = None
        """Change it when the fight has been changed in a way that its rules could not have led to."""
        self._trained: tuple[object, Training] | None = None
        self._lock = Lock()

    def choose(self, fight: Fight[Any], rounds: int, seed: int, job: Job) -> tuple[Option, int | None]:
        """For whoever is to act, in round `rounds`. The fight is not changed, and `seed` gives any chance.

        With it comes how many fights it was learned from, if it is best play that was not solved.
        """
        played, options = with_careless_sides(fight, self.levels), legal_options(fight)
        if self.levels.of(fight.actor.side) is Level.BEST:
            if solver := self.solve(played, job):
                return options[solver.first_choice()], None
            return options[self.policy_for(played, job).choose(played, rounds, seed, job)], self.learned_from
        played = copy_fight(played, runner := OddsRunner())
        runner.start(wrapping_add(seed, 0), 0)
        with traced(fight.ruleset):
            action = by_tactics(played)
        return options[[option.action for option in legal_options(played)].index(action)], None

    def answer(
        self, start: Fight[Any], now: Fight[Any], decision: Decision, rounds: int, seed: int, job: Job
    ) -> int:
        """Which answer to give, in a step that began at `start` and has got as far as `now`."""
        if self.levels.of(decision.who.side) is not Level.BEST:
            return decision.usual
        policy = self.policy_for(with_careless_sides(start, self.levels), job)
        return policy.answer(now, decision, rounds, seed, job)

    def solve(self, played: Fight[Any], job: Job) -> Solver | None:
        allowance = FOR_BEST_PLAY if self.levels.anyone_is_best else allowance_for(USUAL_FIGHTS)
        with suppress(TooLarge):
            return solve_exactly(played, job, limits.EXACT_MEGABYTES, allowance, self.levels)
        return None

    def simulation(self, played: Fight[Any], job: Job, threads: int) -> Simulation:
        if self.levels.anyone_is_best:
            return self.policy_for(played, job).simulation(played, job, 0, threads, limits.ROUNDS)
        return Simulation(played, job, 0, threads, limits.ROUNDS)

    def policy_for(self, played: Fight[Any], job: Job) -> Policy:
        sheets = [(fighter.side, fighter.sheet) for fighter in played.fighters]
        basis = self.edition, played.ruleset, played.rules, played.scene, sheets
        with self._lock:
            if self._trained is None or self._trained[0] != basis:
                unplanned = copy_fight(played, played.runner)
                unplanned.plan = None
                self._trained = basis, train(unplanned, self.levels, 0, limits.ROUNDS, job)
            return self._trained[1].policy

    @property
    def learned_from(self) -> int | None:
        return self._trained[1].fights if self._trained else None
