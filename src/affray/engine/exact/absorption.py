"""Where a Markov chain ends: its absorption probabilities, and the mean rounds until then.

Components are taken in order, each once all that enters it is known. One with no way out keeps what
reaches it: it is a fight that has ended, or a stalemate.
"""

import numpy as np

from affray.engine.compiler.heap import Heap
from affray.engine.compiler.machine import prefetch
from affray.engine.exact.components import Components
from affray.engine.exact.graph import EDGES_AHEAD, Chain
from affray.engine.exact.linear import LARGEST_DENSE, NEARLY_ENDLESS, Elimination, edges_between, solve_sparse
from affray.engine.native import Flags, Floats, Native, in_python
from affray.errors import TooLarge

VISITS, ROUNDS = 0, 1
TOLERANCE = 1e-10


class Absorption(Native):
    components: Components
    begins_round: Flags
    amounts: Floats
    """For each state, its mean VISITS, and their sum of ROUNDS so far. An end is visited at most once."""
    is_end: Flags
    elimination: Elimination
    first: int
    end: int
    """The places of the component in hand."""

    def __init__(self, components: Components, begins_round: Flags) -> None:
        self.components, self.begins_round, self.elimination = components, begins_round, Elimination()
        self.amounts, self.is_end = np.zeros(2 * len(begins_round)), np.zeros(len(begins_round), np.int8)
        self.amounts[VISITS], self.first, self.end = 1, 0, 0

    def solve(self) -> None:
        components, chain = self.components, self.components.chain
        components.find()
        for component in range(components.count - 1, -1, -1):
            first, end = components.starts[component], components.starts[component + 1]
            self.first, self.end, entering = first, end, 0.0
            for member in range(first, end):
                entering += self.amounts[2 * components.members[member] + VISITS]
            if entering == 0.0:
                continue
            if end - first > LARGEST_DENSE:
                self.count_visits_in_python()
            else:
                self.count_visits()
            for member in range(first, end):
                state = components.members[member]
                visits, rounds = self.amounts[2 * state + VISITS], self.amounts[2 * state + ROUNDS]
                offset = chain.offset[state]
                for edge in range(chain.first[state], chain.end[state]):
                    target = chain.target[edge]
                    share = chain.chance[edge + offset] if components.place[target] < first else 0.0
                    self.amounts[2 * target + VISITS] += visits * share
                    self.amounts[2 * target + ROUNDS] += rounds * share

    def count_visits(self) -> None:
        """Turn what enters each state of the component from outside into all that passes through it."""
        components, chain, elimination = self.components, self.components.chain, self.elimination
        members, first, size, has_way_out = components.members, self.first, self.end - self.first, False
        elimination.clear(size)
        for row in range(size):
            state, leaving = members[first + row], 0.0
            offset = chain.offset[state]
            prefetch(chain.target, chain.first[state] + EDGES_AHEAD)
            for edge in range(chain.first[state], chain.end[state]):
                column = components.place[chain.target[edge]] - first
                if column < 0:
                    leaving, has_way_out = leaving + chain.chance[edge + offset], True
                else:
                    elimination.add(row, column, chain.chance[edge + offset])
            elimination.add(row, size, leaving)
        if not has_way_out:
            for row in range(size):
                self.is_end[members[first + row]] = 1
            return
        elimination.eliminate()
        for measure in range(2):
            for row in range(size):
                state = members[first + row]
                begun = self.amounts[2 * state + VISITS] * self.begins_round[state] * measure
                elimination.vector[row] = self.amounts[2 * state + measure] + begun
            elimination.substitute(False)
            for row in range(size):
                self.amounts[2 * members[first + row] + measure] = elimination.vector[row]

    @in_python
    def count_visits_in_python(self) -> None:
        from scipy.sparse import csr_array

        chain, members = self.components.chain, self.components.members[self.first : self.end]
        edges, rows = edges_between(chain.first[members], chain.end[members])
        columns = self.components.place[chain.target[edges]] - self.first
        if (inside := columns >= 0).all():
            self.is_end[members] = 1
            return
        chances = chain.chance[edges + chain.offset[members][rows]]
        moves = csr_array((chances[inside], (columns[inside], rows[inside])), (len(members),) * 2)
        amounts = self.amounts.reshape(-1, 2)
        for measure in (VISITS, ROUNDS):
            entering = (
                amounts[members, measure] + amounts[members, VISITS] * self.begins_round[members] * measure
            )
            if scale := entering.sum():
                amounts[members, measure] = scale * solve_sparse(moves, entering / scale, _error)


def _error(visits: Floats, residual: Floats) -> float:
    """Whatever is left over, with the rounding in finding that out, bounds the error in all that follows."""
    return float(np.abs(residual).sum() + np.finfo(float).eps * np.abs(visits).sum()) / (TOLERANCE / 10)


def absorb(chain: Chain, begins_round: Flags, heap: Heap) -> Absorption:
    absorption = Absorption(Components(chain), begins_round)
    heap.call(absorption.solve)
    ends = absorption.amounts.reshape(-1, 2)[absorption.is_end.view(np.bool_)]
    if not (abs(ends[:, VISITS].sum() - 1) < TOLERANCE and np.isfinite(ends).all()):
        raise TooLarge(NEARLY_ENDLESS)
    return absorption
