"""A fight as a Markov decision process, and as the Markov chain that a policy makes of it."""

import numpy as np

from affray.engine.native import NONE, Floats, Native, Numbers, enlarged, in_python
from affray.engine.tables import NumberTable

FIRST_ROOM = 1 << 15
EDGES_AHEAD = 512
"""A pass over the states skips about too much for the processor to see which edges come next."""
AMPLE_EDGES = 1 << 25
"""Room that is never written to costs nothing, and copying edges to more room costs much."""


class Chain(Native):
    """The edges of state s are those from `first[s]` up to `end[s]`. Each has `chance[edge + offset[s]]`."""

    first: Numbers
    end: Numbers
    target: Numbers
    chance: Floats
    offset: Numbers

    def __init__(
        self, first: Numbers, end: Numbers, target: Numbers, chance: Floats, offset: Numbers
    ) -> None:
        self.first, self.end, self.target, self.chance, self.offset = first, end, target, chance, offset


class DecisionProcess(Native):
    """Each state has choices, and each choice has edges. Where nobody decides there is just one choice.

    The first choice of a state is the one that standard tactics would make.
    """

    states: int
    choices: int
    edges: int
    first_choice: Numbers
    chooser: Numbers
    """For each state, 1 if the heroes decide, -1 if the enemies do, and otherwise 0."""
    first_edge: Numbers
    target: Numbers
    chance: Floats
    """Choices that roll the same dice have the same run of chances, which is kept only once."""
    offset: Numbers
    """For each choice, from the number of an edge to the place of its chance."""
    chances: int
    runs: NumberTable
    """Where each run starts, by a hash of it."""

    def __init__(self) -> None:
        self.states = self.choices = self.edges = self.chances = 0
        self.first_choice, self.chooser, self.first_edge, self.offset = np.zeros((4, FIRST_ROOM), np.int32)
        self.target, self.chance = np.empty(8 * FIRST_ROOM, np.int32), np.empty(8 * FIRST_ROOM)
        self.runs = NumberTable()

    def add_edge(self, target: int, chance: float) -> None:
        if self.edges == len(self.target):
            self.add_edges()
        self.target[self.edges], self.chance[self.chances] = target, chance
        self.edges, self.chances = self.edges + 1, self.chances + 1

    def end_choice(self) -> None:
        first_edge = self.first_edge[self.choices]
        self.offset[self.choices] = self.keep_once(self.edges - first_edge) - first_edge
        self.choices += 1
        if self.choices == len(self.first_edge):
            self.add_choices()
        self.first_edge[self.choices] = self.edges

    def keep_once(self, length: int) -> int:
        """Where the run of chances that was just added is to be found."""
        start, weighted_sum = self.chances - length, 0.0
        for at in range(length):
            weighted_sum += (at + 1) * self.chance[start + at]
        hashed = int(weighted_sum / (length + 1) * 2.0**60)
        known = self.runs.get(hashed)
        if known == NONE:
            self.runs.put(hashed, start)
            return start
        is_same = known + length <= start
        for at in range(length * is_same):
            is_same &= self.chance[known + at] == self.chance[start + at]
        self.chances -= length * is_same
        return known if is_same else start

    def end_state(self, chooser: int) -> None:
        self.chooser[self.states] = chooser
        self.states += 1
        if self.states == len(self.first_choice):
            self.add_states()
        self.first_choice[self.states] = self.choices

    @in_python
    def add_edges(self) -> None:
        size = max(AMPLE_EDGES, 2 * self.edges)
        self.target, self.chance = enlarged(self.target, size), enlarged(self.chance[: self.chances], size)

    @in_python
    def add_choices(self) -> None:
        self.first_edge = enlarged(self.first_edge, 8 * self.choices)
        self.offset = enlarged(self.offset, 8 * self.choices)

    @in_python
    def add_states(self) -> None:
        self.first_choice = enlarged(self.first_choice, 8 * self.states)
        self.chooser = enlarged(self.chooser, 8 * self.states)

    def renumber_targets(self, numbers: Numbers) -> None:
        for edge in range(self.edges):
            self.target[edge] = numbers[self.target[edge]] - 1

    def with_every_choice(self) -> Chain:
        """Its chances mean nothing, but it shows what can lead to what."""
        bounds = self.first_edge[: self.states + 1]
        if self.choices > self.states:
            bounds = self.first_edge[self.first_choice[: self.states + 1]]
        return Chain(bounds[:-1], bounds[1:], self.target, self.chance, self.offset)

    def following(self, policy: Numbers) -> Chain:
        """`policy` has a choice for each state."""
        first, end = self.first_edge[policy], self.first_edge[1:][policy]
        return Chain(first, end, self.target, self.chance, self.offset[policy])
