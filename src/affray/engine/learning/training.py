"""Learning tactics for one fight, within an amount of work that is counted and never timed."""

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
STAGES = 40
CHECKED_AFTER = (8, 16, 26, 40)
FIRST_STEP, LAST_STEP = 0.02, 0.002
FIRST_CURIOSITY = 0.05
CURIOSITY_FADES = 5
"""Early curiosity finds tricks that take several moves. Kept up for long, it drowns small gains."""
FIRST_SHAPING = 0.3
CHECKING = 0.02
"""The share of the work for trying each candidate."""
PLAIN_SHARE = 1 / 800
"""Of the usual work, for rules that do not compile."""
FEW_FIGHTS = 20_000


class Training(NamedTuple):
    policy: Policy
    fights: int


def payoff_of(odds: Odds, levels: Levels) -> float:
    return sum(levels.payoff(outcome) * odds.outcomes[outcome.key] for outcome in Outcome)


def train(
    fight: Fight[Any], levels: Levels, seed: int, round_limit: int, job: Job, share: float = 1.0
) -> Training:
    """Candidates are checked on dice of their own, and so is the result by whoever uses it."""
    for_learning, for_checking = (scramble(wrapping_add(seed, part)) for part in (1, 2))
    usual = Simulation(fight, job, for_checking, 1, round_limit)
    usual.play_up_to(4)
    work = int(share * USUAL_WORK * (1 if usual.slowness == 1 else PLAIN_SHARE))
    learner = Policy.untrained(usual, levels, for_learning).played(Manner.LEARNING)
    rounds = min(round_limit, learner.patience)
    practice = learner.simulation(fight, job, for_learning, 1, rounds)
    [worker] = practice.workers
    assert isinstance(worker, PolicyWorker)

    def payoff(policy: Policy) -> float:
        checking = policy.simulation(fight, job, for_checking, 1, rounds)
        checking.play_for(int(CHECKING * work))
        return payoff_of(checking.odds(), levels)

    candidates = [learner.played(Manner.STANDARD)]
    for stage in range(1, STAGES + 1):
        job.report("Learning tactics", stage, STAGES)
        left = 1 - stage / STAGES
        worker.agent.step = LAST_STEP + (FIRST_STEP - LAST_STEP) * left
        worker.agent.curiosity, worker.agent.shaping = (
            FIRST_CURIOSITY * left**CURIOSITY_FADES,
            FIRST_SHAPING * max(0, 1.5 * left - 0.5),
        )
        practice.play_for(work * stage // STAGES)
        if stage in CHECKED_AFTER:
            network = copy(learner.network)
            network.weights = network.weights.copy()
            candidates.append(replace(learner, network=network).played(Manner.TOP_SCORE))
    candidates.append(learner.played(Manner.BY_CHANCE))
    if levels.heroes is levels.enemies:
        return Training(_best_of_both(candidates[-1], payoff), practice.fights)
    sign = 1 if levels.heroes is Level.BEST else -1
    return Training(max(candidates, key=lambda policy: sign * payoff(policy)), practice.fights)


def _best_of_both(policy: Policy, payoff: Any) -> Policy:
    """Each side in turn keeps whichever way of playing does best against the other's."""
    for side, sign in ((0, 1), (1, -1)):
        ways = [
            replace(policy, manners=(manner, policy.manners[1]) if side == 0 else (policy.manners[0], manner))
            for manner in (Manner.STANDARD, Manner.BY_CHANCE, Manner.TOP_SCORE)
        ]
        payoffs = [sign * payoff(way) for way in ways]
        policy = ways[payoffs.index(max(payoffs))]
    return policy
