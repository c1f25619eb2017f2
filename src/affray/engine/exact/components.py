"""Strongly connected components: sets of states that can all lead to each other."""

import numpy as np

from affray.engine.compiler.machine import prefetch
from affray.engine.exact.graph import EDGES_AHEAD, Chain
from affray.engine.native import NONE, Native, Numbers


class Components(Native):
    chain: Chain
    members: Numbers
    """States, a component at a time, each component after all that it leads to."""
    place: Numbers
    """Of each state in `members`. During the search, its low link."""
    starts: Numbers
    """The place of each component's first member."""
    count: int
    path: Numbers
    """The depth-first search's stack: a state, its next edge and its index, for each depth."""
    unplaced: Numbers

    def __init__(self, chain: Chain) -> None:
        states, self.chain, self.count = len(chain.first), chain, 0
        self.place, self.starts = np.zeros(states, np.int32), np.zeros(states + 1, np.int32)
        self.members, self.unplaced = np.empty(states, np.int32), np.empty(states, np.int32)
        self.path = np.empty(3 * states, np.int32)

    def find(self) -> None:
        """Tarjan's algorithm. Starting from the last state keeps it among states that are close in memory."""
        chain, low, path, states = self.chain, self.place, self.path, len(self.place)
        visited = waiting = placed = 0
        for root in range(states - 1, -1, -1):
            prefetch(chain.target, chain.first[root] - EDGES_AHEAD)
            top, entering = -3, root if low[root] == 0 else NONE
            while entering != NONE or top >= 0:
                if entering != NONE:
                    top, visited, self.unplaced[waiting], waiting = (
                        top + 3,
                        visited + 1,
                        entering,
                        waiting + 1,
                    )
                    path[top], path[top + 1], path[top + 2] = entering, chain.first[entering], visited
                    low[entering] = visited
                state, edge, entering = path[top], path[top + 1], NONE
                lowest, end = low[state], chain.end[state]
                while edge < end and low[chain.target[edge]] != 0:
                    lowest, edge = min(lowest, low[chain.target[edge]]), edge + 1
                low[state], path[top + 1] = lowest, edge
                if edge < end:
                    entering = chain.target[edge]
                    continue
                if lowest == path[top + 2]:
                    member = NONE
                    while member != state:
                        waiting -= 1
                        member = self.members[placed] = self.unplaced[waiting]
                        low[member] = states + 1 + placed  # above every index, so that it lowers no link
                        placed += 1
                    self.count += 1
                    self.starts[self.count] = placed
                top -= 3
        for state in range(states):
            low[state] -= states + 1
