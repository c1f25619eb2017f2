"""Best play in an adventure is each fight's own: nobody saves anything for the fights to come."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from affray.dice.stream import scramble, wrapping_add
from affray.engine.adventures.journey import Compiled, Journey, Plan
from affray.engine.job import Job
from affray.engine.learning.training import train
from affray.engine.native import Words

PRACTICE_RUNS = 1_000
PLAIN_PRACTICE_RUNS = 50
COMMON = 0.04
"""A line-up that fewer of the parties come to a fight with is left to standard tactics."""
FIGHTS_LEARNED_IN_FULL = 2
"""More than these share the work of so many."""


def learn_each_fight(plan: Plan, job: Job) -> int:
    """Fills in the plan's policies, and gives the number of fights that they were learned from.

    Each is learned from the party of middling wounds, among those that come to the fight with its line-up.
    """
    adventure, seed = plan.adventure, scramble(wrapping_add(plan.effort.seed, 1))
    journey, fights = Journey(plan._replace(effort=replace(plan.effort, seed=seed)), job), 0
    parties = journey.parties
    effort = plan.effort.learning * min(1, FIGHTS_LEARNED_IN_FULL / len(adventure.stages))

    def learn(stage: int, going: Words) -> None:
        nonlocal fights
        line_ups = defaultdict[tuple[int, ...], list[int]](list)
        for run in going.tolist():
            line_ups[tuple(parties.able_to_fight(run))].append(run)
        for heroes, runs in line_ups.items():
            if heroes and (share := len(runs) / len(going)) >= COMMON:
                runs.sort(key=lambda run: parties.wounds[np.array(heroes) * parties.room + run].sum())
                fight = journey.set_up(stage, run := runs[len(runs) // 2])
                policy, learned_from = train(
                    fight, adventure.levels, seed, plan.effort.round_limit, job, effort * share
                )
                fights += learned_from
                if not policy.is_standard:
                    plan.policies[journey.kind_of_fight(stage, run, fight)] = policy

    runs = PLAIN_PRACTICE_RUNS if plan.compiled is Compiled.NOTHING else PRACTICE_RUNS
    journey.play(0, min(runs, parties.room), learn)
    return fights
