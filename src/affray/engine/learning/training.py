"""Learning tactics for one fight, within an amount of work that is counted and never timed."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace
from typing import Any, NamedTuple

from affray.dice.stream import scramble, wrapping_add
from affray.engine.job import Job
from affray.engine.learning.agent import Manner
from affray.engine.learning.policy import Policy, PolicyWorker
from affray.engine.results import Odds
from affray.engine.simulator import Simulation
from affray.kit import Fight, Outcome
from affray.kit.levels import Level, Levels

USUAL_WORK = 1_600_000_000
PLAIN_SHARE = 1 / 800
"""Of the usual work, for rules that do not compile."""
CHECKING = 0.02
"""The share of the work for trying each candidate."""
FEW_FIGHTS = 20_000

STAGES = 40
CHECKED_AFTER = (8, 16, 26, 40)
FIRST_STEP, LAST_STEP = 0.03, 0.002
FIRST_SHAPING = 0.7
FIRST_CURIOSITY = (0.055, 0.11, 0.22)
"""For each attempt. Short fights can afford several, and one may find a trick that another misses."""
FIGHTS_FOR_AN_ATTEMPT = 150_000
CURIOSITY_FADES = 5
"""Early curiosity finds tricks that take several moves. Kept up for long, it drowns small gains."""


class Training(NamedTuple):
    policy: Policy
    fights: int


def payoff_of(odds: Odds, levels: Levels) -> float:
    return sum(levels.payoff(outcome) * odds.outcomes[outcome.key] for outcome in Outcome)


def train(
    fight: Fight[Any], levels: Levels, seed: int, round_limit: int, job: Job, share: float = 1.0
) -> Training:
    trainer = _Trainer(fight, levels, seed, round_limit, job, share)
    if levels.heroes is levels.enemies:
        *_, policy = trainer.attempt(0, 1)
        return Training(trainer.best_of_both(policy), trainer.fights)
    attempts = trainer.attempts_afforded()
    finalists = [
        trainer.best_of([*trainer.attempt(each, attempts)], 1 / attempts) for each in range(attempts)
    ]
    return Training(trainer.best_of([finalists[0].played(Manner.STANDARD), *finalists]), trainer.fights)


class _Trainer:
    """Candidates are checked on dice of their own, and so is the result by whoever uses it."""

    def __init__(
        self, fight: Fight[Any], levels: Levels, seed: int, round_limit: int, job: Job, share: float
    ) -> None:
        self.fight, self.levels, self.round_limit, self.job, self.fights = fight, levels, round_limit, job, 0
        self.seed = scramble(wrapping_add(seed, 1))
        self.usual = Simulation(fight, job, self.seed, 1, round_limit)
        self.usual.play_up_to(4)
        self.work = share * USUAL_WORK * (1 if self.usual.slowness == 1 else PLAIN_SHARE)

    def simulation(self, policy: Policy, seed: int) -> Simulation:
        return policy.simulation(self.fight, self.job, seed, 1, min(self.round_limit, policy.patience))

    def attempts_afforded(self) -> int:
        pilot = self.simulation(
            Policy.untrained(self.usual, self.levels, 0).played(Manner.LEARNING), self.seed
        )
        pilot.play_for(int(self.work / 1_000))
        return max(1, min(len(FIRST_CURIOSITY), pilot.fights_for(int(self.work)) // FIGHTS_FOR_AN_ATTEMPT))

    def attempt(self, number: int, attempts: int) -> Iterator[Policy]:
        """What it has learned by some stages and, last, a policy that leaves its choices to chance."""
        seed = scramble(wrapping_add(self.seed, 1 + number))
        learner = Policy.untrained(self.usual, self.levels, seed).played(Manner.LEARNING)
        practice = self.simulation(learner, seed)
        [worker] = practice.workers
        assert isinstance(worker, PolicyWorker)
        for stage in range(1, STAGES + 1):
            self.job.report("Learning tactics", number * STAGES + stage, attempts * STAGES)
            left = 1 - stage / STAGES
            worker.agent.step = LAST_STEP + (FIRST_STEP - LAST_STEP) * left
            worker.agent.curiosity = FIRST_CURIOSITY[number] * left**CURIOSITY_FADES
            worker.agent.shaping = FIRST_SHAPING * max(0.0, 1.5 * left - 0.5)
            practice.play_for(int(self.work / attempts * stage / STAGES))
            if stage in CHECKED_AFTER:
                network = copy(learner.network)
                network.weights = network.weights.copy()
                yield replace(learner, network=network).played(Manner.TOP_SCORE)
        self.fights += practice.fights
        yield learner.played(Manner.BY_CHANCE)

    def best_of(self, candidates: Sequence[Policy], share: float = 1.0, sign: int = 0) -> Policy:
        """For the heroes with a `sign` of 1, the enemies with -1, or else the one side at its best."""
        sign = sign or (1 if self.levels.heroes is Level.BEST else -1)

        def payoff(policy: Policy) -> float:
            checking = self.simulation(policy, self.seed)
            checking.play_for(int(CHECKING * share * self.work))
            return sign * payoff_of(checking.odds(), self.levels)

        return max(candidates, key=payoff)

    def best_of_both(self, policy: Policy) -> Policy:
        """Each side in turn keeps whichever manner does best against the other's."""
        manners = (Manner.STANDARD, Manner.BY_CHANCE, Manner.TOP_SCORE)
        policy = self.best_of([replace(policy, manners=(own, policy.manners[1])) for own in manners], sign=1)
        return self.best_of([replace(policy, manners=(policy.manners[0], own)) for own in manners], sign=-1)
