"""Exact odds, and whether they are worth working out."""

import math
from collections.abc import Callable
from concurrent.futures import CancelledError
from typing import Any

import numpy as np

from affray.engine.compiler.machine import raw
from affray.engine.compiler.program import fight_in
from affray.engine.expansion import Chain
from affray.engine.explorer import Explorer
from affray.engine.flow import solve
from affray.engine.job import Job
from affray.engine.native import Words
from affray.engine.plain import explore_plainly
from affray.engine.results import Odds, fighter_odds, outcome_chances
from affray.engine.state_keys import StateKeys, unpack_state
from affray.engine.tally import Sums, Tally, count_ending, empty_tally
from affray.errors import AffrayError, TooLarge
from affray.kit import Fight

# In units of Explorer.work, of which a core does about two thousand million a second.
ALWAYS_WORTH_IT = 150_000_000
WORTH_IT_IF_IT_ENDS = 3_000_000_000
GLANCE_FOR_A_FIGHT = 90
FEW_COMBINATIONS = 5_000_000
MOST_EDGES = 2**30


def count_endings(
    words: Words, known: StateKeys, ends: Words, chances: Sums, tally: Tally, over: Sums
) -> None:
    fight = fight_in(words)
    for end in range(len(ends)):
        unpack_state(known, ends[end], raw(words))
        count_ending(tally, fight, chances[end])
        over[end] = fight.is_over


def solve_exactly(
    fight: Fight[Any], job: Job, megabytes: int, in_place_of: int | None, threads: int = 1
) -> Odds:
    """If it is `in_place_of` simulating so many fights, it gives up as soon as that looks quicker."""
    try:
        return solve_compiled(fight, job, megabytes, in_place_of, threads)
    except (AffrayError, CancelledError):
        raise
    except Exception:
        if not fight.ruleset.own_modules:
            raise
    # Either the rules cannot be compiled, or they raised an error, whose line only plain Python can give.
    chain, states = explore_plainly(fight, job, megabytes, only_if_quick=in_place_of is not None)

    def count_plainly(ends: Words, chances: Sums, tally: Tally, over: Sums) -> None:
        for end, (state, chance) in enumerate(zip(ends, chances, strict=True)):
            count_ending(tally, states[state], chance)
            over[end] = states[state].is_over

    return odds_of_chain(fight, chain, len(states), count_plainly, job)


def solve_compiled(
    fight: Fight[Any], job: Job, megabytes: int, in_place_of: int | None, threads: int = 1
) -> Odds:
    def count_compiled(*arguments: object) -> None:
        arguments = (explorer.fresh_words.copy(), explorer.ledger.known, *arguments)
        explorer.program.kernel(count_endings).ready(job.report_compiling, *arguments)(*arguments)

    explorer = Explorer(fight, job, threads)
    allowed = WORTH_IT_IF_IT_ENDS if in_place_of is None else worth_trying(fight, in_place_of)
    while not explorer.explore_some(allowed):
        if explorer.bytes_needed > megabytes * 1e6 or explorer.edges > MOST_EDGES:
            raise TooLarge(
                f"this fight has over {explorer.states:,} states, too many to solve exactly "
                f"within the memory budget of {megabytes:,} MB"
            )
        if in_place_of is not None and explorer.work >= allowed and not will_end_soon(explorer):
            raise TooLarge("this fight has too many states to solve quickly")
    return odds_of_chain(fight, explorer.ledger.chain, explorer.states, count_compiled, job)


def worth_trying(fight: Fight[Any], in_place_of: int) -> int:
    """Where everyone's HP can combine in very many ways, the chain is almost never small."""
    combinations = math.prod(fighter.hp + 1 for fighter in fight.fighters)
    glance = min(ALWAYS_WORTH_IT, GLANCE_FOR_A_FIGHT * max(in_place_of, 10_000))
    return ALWAYS_WORTH_IT if combinations <= FEW_COMBINATIONS else glance


def will_end_soon(explorer: Explorer) -> bool:
    """A guess from the part of the chain seen so far, and from how much of everyone's HP it spans."""
    still_spreading_fast = explorer.expanded < 0.75 * explorer.states
    lowest = explorer.lowest_hp.tolist()
    unseen = sum(
        math.log((fighter.hp + 1) / (fighter.hp + 1 - max(0, lowest[fighter.place])))
        for fighter in explorer.fight.fighters
    )
    return not still_spreading_fast and math.log(explorer.work) + unseen < math.log(WORTH_IT_IF_IT_ENDS)


def odds_of_chain(
    fight: Fight[Any], chain: Chain, states: int, count_ends: Callable[..., None], job: Job
) -> Odds:
    flow = solve(chain, states, job)
    ends = np.flatnonzero(flow.is_end)
    chances, rounds = np.ascontiguousarray(flow.amount[ends].T)
    tally, over = empty_tally(len(fight.fighters)), np.zeros(len(ends))
    count_ends(ends, chances, tally, over)
    ending = float(np.sum(chances * over))
    return Odds(
        method="exact",
        outcomes=outcome_chances(tally),
        mean_rounds=float(np.sum(rounds * over)) / ending if ending else None,
        fighters=fighter_odds(tally, fight),
        states=states,
    )
