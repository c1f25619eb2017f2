"""The solver's inner loop: running one step from each state, every way that the dice allow."""

from enum import IntEnum, auto
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from affray.engine import state_keys
from affray.engine.compiler.machine import prefetch, raw
from affray.engine.compiler.program import fight_in
from affray.engine.native import Words
from affray.engine.runner import runner_of
from affray.engine.state_keys import Numbers, StateKeys
from affray.kit import Phase
from affray.kit.turns import by_tactics, play_step

BRANCHES_AT_ONCE = 512
LOOK_AHEAD = 24

ORDERS = np.dtype(
    [
        (name, np.int64)
        for name in ("next", "end", "wide", "pause", "most", "branches", "waiting", "is_helper")
    ]
)
"""Expand states from `next` up to `end`. Stop early once `wide` states are known and not expanded, or
`pause` branches are run. Give up on a state with more than `most`."""


class Chain(NamedTuple):
    """The edges of state s are those from `first_edge[s]` up to `first_edge[s + 1]`."""

    first_edge: Numbers
    begins_round: NDArray[np.bool_]
    target: Numbers
    chance: NDArray[np.float64]


class Ledger(NamedTuple):
    known: StateKeys
    chain: Chain
    latest_edge_to: Numbers
    closed: Words
    """One number: the edges of every state before this one are all in."""


class Desk(NamedTuple):
    """One thread's own. Branches wait here for their numbers, which only the first thread gives out."""

    orders: Any
    packed: Words
    parent: Words
    base: Words
    """The state as the action begins, from which each of its branches is run."""
    base_key: Words
    lowest_hp: Words
    lacks: Words
    keys: Words
    sources: Numbers
    chances: NDArray[np.float64]


class Stop(IntEnum):
    DONE = auto()
    OUT_OF_ROOM = auto()
    LACKS_DICE = auto()
    TOO_MANY_BRANCHES = auto()


def wait_for_action(fight: Any) -> Any:
    return None if fight.phase is Phase.CHOOSING else fight.plan


def expand_states(ledger: Ledger, desk: Desk) -> Stop:
    """First numbers what is waiting at the desk. A helper numbers nothing, and stops where it would have to."""
    known, orders, fight = ledger.known, desk.orders, fight_in(desk.packed)
    words, parent, base = raw(desk.packed), raw(desk.parent), raw(desk.base)
    keys, base_key = raw(desk.keys), raw(desk.base_key)
    runner, size, columns = runner_of(fight), len(known.origin), known.keys.shape[1]
    while True:
        is_idle = orders.next >= known.count.states
        is_done = orders.next >= orders.end or orders.branches >= orders.pause
        if not orders.is_helper and (is_idle or is_done or orders.waiting >= BRANCHES_AT_ONCE):
            if not add_edges(ledger, desk):
                return Stop.OUT_OF_ROOM
            is_done |= not 0 < known.count.states - orders.next < orders.wide
        if is_done:
            return Stop.DONE
        state, waiting = orders.next, orders.waiting
        state_keys.unpack_state(known, state, parent)
        state_keys.copy_words(words, parent, size)
        for fighter in fight.fighters:
            raw(desk.lowest_hp)[fighter.place] = min(raw(desk.lowest_hp)[fighter.place], fighter.hp)
        ledger.chain.begins_round[state] = not fight.is_over and fight.phase is Phase.BETWEEN_ROUNDS
        more_beginnings = not fight.is_over
        while more_beginnings:
            runner.branching = True  # already so, but now the compiler knows it
            play_step(fight, wait_for_action)
            acts = fight.phase is Phase.CHOOSING
            forks, chance, more_endings = runner.forks_passed, runner.chance, True
            state_keys.copy_words(base, parent, size)
            for column in range(columns):
                base_key[column] = raw(known.keys)[state * columns + column]
            if not state_keys.rewind_into_key(known, base, words, base_key, 0, not orders.is_helper):
                return Stop.OUT_OF_ROOM
            while more_endings:
                runner.branching = True
                if acts:
                    play_step(fight, by_tactics)
                fight.ruleset.forget(fight)
                if runner.lacks is not None:
                    desk.lacks[0], desk.lacks[1], desk.lacks[2] = (
                        runner.lacks.number,
                        runner.lacks.sides,
                        runner.lacks.keep,
                    )
                    return Stop.LACKS_DICE
                if runner.too_many_forks or waiting - orders.waiting >= orders.most:
                    return Stop.TOO_MANY_BRANCHES
                if waiting == len(desk.chances):
                    return Stop.OUT_OF_ROOM
                for column in range(columns):
                    keys[waiting * columns + column] = base_key[column]
                if not state_keys.rewind_into_key(
                    known, words, base, keys, waiting * columns, not orders.is_helper
                ):
                    return Stop.OUT_OF_ROOM
                raw(desk.sources)[waiting], raw(desk.chances)[waiting] = state, runner.chance
                waiting += 1
                more_endings = runner.next_branch(forks, chance)
            more_beginnings = runner.next_branch()
            if more_beginnings:
                state_keys.copy_words(words, parent, size)
        orders.next, orders.branches, orders.waiting = (
            state + 1,
            orders.branches + waiting - orders.waiting,
            waiting,
        )


def has_room(ledger: Ledger, branches: int) -> tuple[bool, bool]:
    """For so many more states, and for so many more edges."""
    known, states = ledger.known, ledger.known.count.states + branches
    edges = ledger.chain.first_edge[ledger.closed[0]] + branches
    return states < len(known.keys) and 2 * states <= len(known.table), edges <= len(ledger.chain.target)


def add_edges(ledger: Ledger, desk: Desk) -> bool:
    """False, with nothing done, if there may not be room."""
    columns = ledger.known.keys.shape[1]
    for_states, for_edges = has_room(ledger, desk.orders.waiting)
    if not (for_states and for_edges):
        return False
    state_keys.index_all(ledger.known)
    if columns == 1:  # as most are, and compiled for that it has no loops over a key
        add_edges_with_room(ledger, desk, 1)
    else:
        add_edges_with_room(ledger, desk, columns)
    return True


def add_edges_with_room(ledger: Ledger, desk: Desk, columns: int) -> None:
    known, waiting = ledger.known, desk.orders.waiting
    first_edge, targets, chances = (
        raw(ledger.chain.first_edge),
        raw(ledger.chain.target),
        raw(ledger.chain.chance),
    )
    states, source, latest_edge_to = known.count.states, ledger.closed[0], raw(ledger.latest_edge_to)
    first = edges = int(first_edge[source])
    for branch in range(waiting):
        if branch + LOOK_AHEAD < waiting:
            prefetch(
                raw(known.table),
                state_keys.slot_for(known, desk.keys, (branch + LOOK_AHEAD) * columns, columns),
            )
        while source < raw(desk.sources)[branch]:
            source += 1
            first = first_edge[source] = edges
        target = state_keys.number_of(known, desk.keys, branch * columns, columns, states)
        states += target == states
        edge = latest_edge_to[target]
        if first <= edge < edges and targets[edge] == target:
            chances[edge] += raw(desk.chances)[branch]
        else:
            targets[edges], chances[edges], latest_edge_to[target] = target, raw(desk.chances)[branch], edges
            edges += 1
    while source < desk.orders.next:
        source += 1
        first_edge[source] = edges
    known.count.states = known.count.indexed = states
    ledger.closed[0], desk.orders.waiting = source, 0
