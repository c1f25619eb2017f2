"""Solving a chain: a chance of 1 is poured in at the first state, and flows to where fights end.

States that can lead back to each other form a component. Components are taken in order, each once
all that flows into it is known. One with no way out keeps what reaches it: it is a fight that has
ended, or a stalemate.
"""

from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from affray.engine.compiler.machine import prefetch, raw
from affray.engine.compiler.program import program_for
from affray.engine.expansion import Chain
from affray.engine.job import Job
from affray.engine.state_keys import Numbers
from affray.errors import TooLarge

Floats = NDArray[np.float64]

CHANCE, ROUNDS = 0, 1
LARGEST_DENSE = 300
LARGEST_FACTORISED = 20_000
LOOK_AHEAD = 12
TOLERANCE = 1e-10
SMALLEST = 5e-324
NEARLY_ENDLESS = "this fight practically never ends, and goes on too long for its odds to be solved exactly"


class Flow(NamedTuple):
    amount: Floats
    """For each state, the CHANCE that reaches it, and that times the mean ROUNDS so far."""
    is_end: NDArray[np.bool_]
    members: Numbers
    """States, a component at a time, each component after all that it leads to."""
    place: Numbers
    """Of each state in `members`."""
    sizes: Numbers
    """At the place of each component's last member, how many it has."""


def find_components(chain: Chain, flow: Flow, stacks: Numbers) -> None:
    """Tarjan's algorithm. Starting from the last state keeps it among states that are close in memory."""
    first_edge, targets, low, states = (
        raw(chain.first_edge),
        raw(chain.target),
        raw(flow.place),
        len(flow.place),
    )
    path, edge_at, number_at, unplaced = raw(stacks[0]), raw(stacks[1]), raw(stacks[2]), raw(stacks[3])
    visited = waiting = placed = 0
    for root in range(states - 1, -1, -1):
        depth, entering = -1, root if low[root] == 0 else -1
        while entering >= 0 or depth >= 0:
            if entering >= 0:
                depth, visited, unplaced[waiting], waiting = depth + 1, visited + 1, entering, waiting + 1
                path[depth], edge_at[depth], number_at[depth], low[entering] = (
                    entering,
                    first_edge[entering],
                    visited,
                    visited,
                )
            state, edge, entering = path[depth], int(edge_at[depth]), -1
            lowest, end = low[state], first_edge[state + 1]
            while edge < end and low[targets[edge]] != 0:
                lowest, edge = min(lowest, low[targets[edge]]), edge + 1
            low[state], edge_at[depth] = lowest, edge
            if edge < end:
                entering = targets[edge]
                continue
            if lowest == number_at[depth]:
                size, member = 0, -1
                while member != state:
                    waiting, size = waiting - 1, size + 1
                    member = unplaced[waiting]
                    raw(flow.members)[placed], low[member] = (
                        member,
                        states + 1 + placed,
                    )  # above every visit's number
                    placed += 1
                raw(flow.sizes)[placed - 1] = size
            depth -= 1
    for state in range(states):
        low[state] -= states + 1


def pour(chain: Chain, flow: Flow, moves: Floats, end: int, is_solved: bool) -> int:
    """Go back from the component that ends before place `end`, which may be solved already.

    Gives the end of one that is too large for `moves`, or 0 when all are done.
    """
    amount, members, first_edge = raw(flow.amount), raw(flow.members), raw(chain.first_edge)
    while end > 0:
        size = raw(flow.sizes)[end - 1]
        first = end - size
        for member in range(max(first, 2 * LOOK_AHEAD), end):
            prefetch(first_edge, members[member - 2 * LOOK_AHEAD])
            edge = first_edge[members[member - LOOK_AHEAD]]
            prefetch(raw(chain.target), edge)
            prefetch(raw(chain.chance), edge)
            prefetch(raw(chain.chance), edge + 8)
        if not is_solved and size > len(moves):
            return end
        if is_solved or tabulate(chain, flow, first, size, raw(moves)):
            if not is_solved:
                eliminate(raw(moves), size)
                count_visits(flow, first, size, raw(moves), CHANCE)
                for member in range(first, end):
                    state = members[member]
                    amount[2 * state + ROUNDS] += amount[2 * state + CHANCE] * chain.begins_round[state]
                count_visits(flow, first, size, raw(moves), ROUNDS)
            for member in range(first, end):
                state = members[member]
                chance, rounds = amount[2 * state + CHANCE], amount[2 * state + ROUNDS]
                for edge in range(first_edge[state], first_edge[state + 1]):
                    target = raw(chain.target)[edge]
                    share = raw(chain.chance)[edge] if raw(flow.place)[target] < first else 0.0
                    amount[2 * target + CHANCE] += chance * share
                    amount[2 * target + ROUNDS] += rounds * share
        else:
            for member in range(first, end):
                flow.is_end[members[member]] = True
        end, is_solved = first, False
    return 0


def tabulate(chain: Chain, flow: Flow, first: int, size: int, moves: Any) -> bool:
    """Fill in the chance of each move in a component, and in column `size` of leaving it, if it can be."""
    has_way_out = False
    for row in range(size):
        state, leaving = raw(flow.members)[first + row], 0.0
        for column in range(size):
            moves[row * (size + 1) + column] = 0.0
        for edge in range(raw(chain.first_edge)[state], raw(chain.first_edge)[state + 1]):
            column = raw(flow.place)[raw(chain.target)[edge]] - first
            if column < 0:
                leaving, has_way_out = leaving + raw(chain.chance)[edge], True
            else:
                moves[row * (size + 1) + column] += raw(chain.chance)[edge]
        moves[row * (size + 1) + size] = leaving
    return has_way_out


def eliminate(moves: Any, size: int) -> None:
    """Gaussian elimination with no subtraction (Grassmann, Taksar and Heyman), so even a tiny way out
    loses no digits. The diagonal is left with the mean visits to a state before it moves on."""
    for pivot in range(size):
        own, onward = pivot * (size + 1), 0.0
        for column in range(pivot + 1, size + 1):
            onward += moves[own + column]
        moves[own + pivot] = 1 / max(onward, SMALLEST)
        for row in range(pivot + 1, size):
            share = moves[row * (size + 1) + pivot] * moves[own + pivot]
            if share:
                for column in range(pivot + 1, size + 1):
                    moves[row * (size + 1) + column] += share * moves[own + column]


def count_visits(flow: Flow, first: int, size: int, moves: Any, measure: int) -> None:
    """Turn what enters each state from outside into all that passes through it."""
    amount, members = raw(flow.amount), raw(flow.members)
    for row in range(size):
        passing = amount[2 * members[first + row] + measure] * moves[row * (size + 2)]
        for column in range(row + 1, size):
            amount[2 * members[first + column] + measure] += passing * moves[row * (size + 1) + column]
    for column in range(size - 1, -1, -1):
        arriving = amount[2 * members[first + column] + measure]
        for row in range(column + 1, size):
            arriving += amount[2 * members[first + row] + measure] * moves[row * (size + 1) + column]
        amount[2 * members[first + column] + measure] = arriving * moves[column * (size + 2)]


def solve(chain: Chain, states: int, job: Job) -> Flow:
    job.report("Solving")
    members, place, sizes = np.zeros((3, states), np.int32)
    flow = Flow(np.zeros((states, 2)), np.zeros(states, np.bool_), members, place, sizes)
    flow.amount[0, CHANCE] = 1
    program, stacks = program_for(None), np.empty((4, states), np.int32)
    program.kernel(find_components).ready(job.report_compiling, chain, flow, stacks)(chain, flow, stacks)
    arguments = (chain, flow, np.empty((LARGEST_DENSE, LARGEST_DENSE + 1)))
    kernel = program.kernel(pour).ready(job.report_compiling, *arguments, 0, False)
    end = kernel(*arguments, states, False)
    while end:
        job.report("Solving", states - end, states)
        first = end - int(sizes[end - 1])
        has_way_out = _solve_large(chain, flow, first, end)
        end = kernel(*arguments, end if has_way_out else first, has_way_out)
    ends = flow.amount[flow.is_end]
    if not (abs(ends[:, CHANCE].sum() - 1) < TOLERANCE and np.isfinite(ends).all()):
        raise TooLarge(NEARLY_ENDLESS)
    return flow


def _solve_large(chain: Chain, flow: Flow, first: int, end: int) -> bool:
    from scipy.sparse import csr_array, eye_array  # slow to import, and seldom needed

    members, size = flow.members[first:end], end - first
    starts, counts = chain.first_edge[members], chain.first_edge[members + 1] - chain.first_edge[members]
    rows = np.repeat(np.arange(size), counts)
    edges = np.arange(len(rows)) + (starts - (np.cumsum(counts) - counts))[rows]
    columns = flow.place[chain.target[edges]] - first
    inside = columns >= 0
    if inside.all():
        flow.is_end[members] = True
        return False
    system = eye_array(size, format="csr") - csr_array(
        (chain.chance[edges[inside]], (columns[inside], rows[inside])), (size, size)
    )
    visits = flow.amount[members, CHANCE] = _solve_sparse(system, flow.amount[members, CHANCE])
    entering = flow.amount[members, ROUNDS] + visits * chain.begins_round[members]
    flow.amount[members, ROUNDS] = _solve_sparse(system, entering)
    return True


def _solve_sparse(system: Any, entering: Floats) -> Floats:
    """An iterative solver can claim success while wrong, so its answer is checked.

    Whatever is left over, with the rounding in finding that out, bounds the error in all that flows on.
    """
    from scipy.sparse.linalg import bicgstab, splu

    scale = float(entering.sum())
    if not scale:
        return entering
    entering = entering / scale

    def is_right(visits: Floats) -> bool:
        error = np.abs(system @ visits - entering).sum() + np.finfo(float).eps * np.abs(visits).sum()
        return bool(error < TOLERANCE / 10)

    with np.errstate(all="ignore"):
        # Started from zero, it breaks down when all that enters does so at one state.
        guess = np.full_like(entering, 1 / len(entering))
        visits: Floats = bicgstab(system, entering, guess, rtol=1e-15, maxiter=2_000)[0]
        if not is_right(visits) and len(entering) <= LARGEST_FACTORISED:
            with suppress(RuntimeError):  # singular, as far as floating point can tell
                visits = splu(system.tocsc()).solve(entering)
        if not is_right(visits):
            raise TooLarge(NEARLY_ENDLESS)
    return visits * scale
