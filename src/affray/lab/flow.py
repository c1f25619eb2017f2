"""Solving a chain: a chance of 1 is poured in at the first state, and flows to where fights end.

States that can lead back to each other form a component. Components are taken in order, each once
all that flows into it is known. One with no way out keeps what reaches it: it is a fight that has
ended, or a stalemate.
"""

from contextlib import suppress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, eye_array
from scipy.sparse.csgraph import connected_components

from affray.errors import TooLarge
from affray.lab.compiler.program import program_for
from affray.lab.explorer import Chain
from affray.lab.job import Job
from affray.lab.state_keys import Numbers

Floats = NDArray[np.float64]

CHANCE, ROUNDS = 0, 1
LARGEST_DENSE = 300
LARGEST_FACTORISED = 20_000
TOLERANCE = 1e-10
NEARLY_ENDLESS = "this fight practically never ends, and goes on too long for its odds to be solved exactly"


class Flow(NamedTuple):
    amount: Floats
    """For each state, the CHANCE that reaches it, and that times the mean ROUNDS so far."""
    is_end: NDArray[np.bool_]
    component: Numbers
    members: Numbers
    """States, sorted by component. Those of component c begin at `first_member[c]`."""
    first_member: Numbers
    position: Numbers
    """Of each state among its component's members."""


def group_members(flow: Flow) -> None:
    for state in range(len(flow.component)):
        flow.position[state] = flow.first_member[flow.component[state] + 1]
        flow.first_member[flow.component[state] + 1] += 1
    for component in range(1, len(flow.first_member)):
        flow.first_member[component] += flow.first_member[component - 1]
    for state in range(len(flow.component)):
        flow.members[flow.first_member[flow.component[state]] + flow.position[state]] = state


def pour(chain: Chain, flow: Flow, moves: Floats, start: int, start_is_solved: bool) -> int:
    """Go down from component `start`. Stop at one that is too large for `moves`, or give -1 at the end."""
    if flow.first_member[len(flow.first_member) - 1] == 0:
        group_members(flow)
    for component in range(start, -1, -1):
        first, size = flow.first_member[component], flow.first_member[component + 1]
        size -= first
        if not (component == start and start_is_solved):
            if size > len(moves):
                return component
            if not tabulate(chain, flow, first, size, moves):
                for member in range(first, first + size):
                    flow.is_end[flow.members[member]] = True
                continue
            eliminate(moves, size)
            count_visits(flow, first, size, moves, CHANCE)
            for member in range(first, first + size):
                state = flow.members[member]
                flow.amount[state, ROUNDS] += flow.amount[state, CHANCE] * chain.begins_round[state]
            count_visits(flow, first, size, moves, ROUNDS)
        for member in range(first, first + size):
            state = flow.members[member]
            chance, rounds = flow.amount[state, CHANCE], flow.amount[state, ROUNDS]
            for edge in range(chain.first_edge[state], chain.first_edge[state + 1]):
                target = chain.target[edge]
                leaves = chain.chance[edge] * (flow.component[target] != component)
                flow.amount[target, CHANCE] += chance * leaves
                flow.amount[target, ROUNDS] += rounds * leaves
    return -1


def tabulate(chain: Chain, flow: Flow, first: int, size: int, moves: Floats) -> bool:
    """Fill in the chance of each move in a component, and in column `size` of leaving it, if it can be."""
    has_way_out = False
    for row in range(size):
        state = flow.members[first + row]
        for column in range(size + 1):
            moves[row, column] = 0.0
        for edge in range(chain.first_edge[state], chain.first_edge[state + 1]):
            target = chain.target[edge]
            leaves = flow.component[target] != flow.component[state]
            moves[row, size if leaves else flow.position[target]] += chain.chance[edge]
            has_way_out |= leaves
    return has_way_out


def eliminate(moves: Floats, size: int) -> None:
    """Gaussian elimination with no subtraction (Grassmann, Taksar and Heyman), so even a tiny way out
    loses no digits. The diagonal is left with the mean visits to a state before it moves on."""
    for pivot in range(size):
        onward = 0.0
        for column in range(pivot + 1, size + 1):
            onward += moves[pivot, column]
        moves[pivot, pivot] = np.float64(1.0) / onward
        for row in range(pivot + 1, size):
            share = moves[row, pivot] * moves[pivot, pivot]
            if share:
                for column in range(pivot + 1, size + 1):
                    moves[row, column] += share * moves[pivot, column]


def count_visits(flow: Flow, first: int, size: int, moves: Floats, measure: int) -> None:
    """Turn what enters each state from outside into all that passes through it."""
    amount, members = flow.amount, flow.members
    for row in range(size):
        passing = amount[members[first + row], measure] * moves[row, row]
        for column in range(row + 1, size):
            amount[members[first + column], measure] += passing * moves[row, column]
    for column in range(size - 1, -1, -1):
        arriving = amount[members[first + column], measure]
        for row in range(column + 1, size):
            arriving += amount[members[first + row], measure] * moves[row, column]
        amount[members[first + column], measure] = arriving * moves[column, column]


def solve(chain: Chain, states: int, job: Job) -> Flow:
    job.report("Solving")
    edges = chain.first_edge[states]
    graph = csr_array(
        (chain.chance[:edges], chain.target[:edges], chain.first_edge[: states + 1]), (states,) * 2
    )
    # SciPy numbers a component after all those that it leads to. The sum below would show otherwise.
    components, component = connected_components(graph, connection="strong")
    flow = Flow(
        amount=np.zeros((states, 2)),
        is_end=np.zeros(states, np.bool_),
        component=component,
        members=np.zeros(states, np.int32),
        first_member=np.zeros(components + 1, np.int32),
        position=np.zeros(states, np.int32),
    )
    flow.amount[0, CHANCE] = 1
    arguments = (chain, flow, np.empty((LARGEST_DENSE, LARGEST_DENSE + 1)))
    kernel = program_for(None).kernel(pour).ready(job.report_compiling, *arguments, 0, False)
    large = kernel(*arguments, components - 1, False)
    while large >= 0:
        job.report("Solving", components - large, components)
        has_way_out = _solve_large(graph, chain, flow, large)
        large = kernel(*arguments, large if has_way_out else large - 1, has_way_out)
    ends = flow.amount[flow.is_end]
    if not (abs(ends[:, CHANCE].sum() - 1) < TOLERANCE and np.isfinite(ends).all()):
        raise TooLarge(NEARLY_ENDLESS)
    return flow


def _solve_large(graph: csr_array, chain: Chain, flow: Flow, component: int) -> bool:
    members = flow.members[flow.first_member[component] : flow.first_member[component + 1]]
    rows = graph[members].tocoo()
    inside = flow.component[rows.col] == component
    if inside.all():
        flow.is_end[members] = True
        return False
    moves = (rows.data[inside], (flow.position[rows.col[inside]], rows.row[inside]))
    system = eye_array(len(members), format="csr") - csr_array(moves, (len(members),) * 2)
    visits = flow.amount[members, CHANCE] = _solve_sparse(system, flow.amount[members, CHANCE])
    entering = flow.amount[members, ROUNDS] + visits * chain.begins_round[members]
    flow.amount[members, ROUNDS] = _solve_sparse(system, entering)
    return True


def _solve_sparse(system: csr_array, entering: Floats) -> Floats:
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
