"""The solver's chain in plain Python, for rules that cannot be compiled."""

import json
from typing import Any

import numpy as np

from affray.engine.copying import copy_fight
from affray.engine.job import Job
from affray.engine.runner import LabRunner, branching_runner, each_branch
from affray.errors import TooLarge
from affray.kit import Fight, Phase
from affray.kit.turns import by_tactics, play_step
from affray.plugins.tracing import traced
from affray.referee.snapshot import state_of_fight

BYTES_FOR_A_FIGHTER = 2_000
BRANCHES_WORTH_TRYING = 400_000


def explore_plainly(
    first: Fight[Any], job: Job, megabytes: int, only_if_quick: bool
) -> tuple[Any, list[Fight[Any]]]:
    """The chain, and each of its states."""
    from affray.engine.expansion import Chain

    def key_of(fight: Fight[Any]) -> str:
        changed = [
            own.sheet
            for own, was in zip(fight.fighters, first.fighters, strict=True)
            if own.sheet is not was.sheet
        ]
        return json.dumps([state_of_fight(fight), fight.plan is None, list(map(repr, changed))])

    def step(runner: LabRunner) -> Fight[Any]:
        after = copy_fight(state, runner)
        play_step(after, by_tactics)
        after.ruleset.forget(after)
        return after

    states, numbers, runner = [first], {key_of(first): 0}, branching_runner()
    first_edge, targets, chances, branches = [0], list[int](), list[float](), 0
    for state in states:
        job.report("Listing states, in plain Python", len(states))
        row: dict[int, float] = {}
        with traced(first.ruleset):
            for chance, after in () if state.is_over else each_branch(step, runner):
                if (number := numbers.setdefault(key_of(after), len(states))) == len(states):
                    states.append(after)
                row[number], branches = row.get(number, 0) + chance, branches + 1
                too_large = len(states) * len(first.fighters) * BYTES_FOR_A_FIGHTER > megabytes * 1e6
                if too_large or runner.too_many_forks or (only_if_quick and branches > BRANCHES_WORTH_TRYING):
                    raise TooLarge(
                        f"this fight has over {len(states):,} states, too many to solve in plain Python"
                    )
        targets += row
        chances += row.values()
        first_edge.append(len(targets))
    begins_round = np.array([state.phase is Phase.BETWEEN_ROUNDS and not state.is_over for state in states])
    return Chain(
        np.array(first_edge, np.int32), begins_round, np.array(targets, np.int32), np.array(chances)
    ), states
