"""A fight as a Markov decision process, and as the Markov chain that a policy makes of it."""

import numpy as np

from affray.engine.native import Floats, Native, Numbers, enlarged, in_python

FIRST_ROOM = 1 << 15
AMPLE_EDGES = 1 << 25
"""Room that is never written to costs nothing, and copying edges to more room costs much."""


class Chain(Native):
    """The edges of state s are those from `first[s]` up to `end[s]`."""

    first: Numbers
    end: Numbers
    target: Numbers
    chance: Floats

    def __init__(self, first: Numbers, end: Numbers, target: Numbers, chance: Floats) -> None:
        self.first, self.end, self.target, self.chance = first, end, target, chance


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

    def __init__(self) -> None:
        self.states = self.choices = self.edges = 0
        self.first_choice, self.chooser, self.first_edge = (np.zeros(FIRST_ROOM, np.int32) for _ in range(3))
        self.target, self.chance = np.empty(8 * FIRST_ROOM, np.int32), np.empty(8 * FIRST_ROOM)

    def add_edge(self, target: int, chance: float) -> None:
        if self.edges == len(self.target):
            self.add_edges()
        self.target[self.edges], self.chance[self.edges] = target, chance
        self.edges += 1

    def end_choice(self) -> None:
        self.choices += 1
        if self.choices == len(self.first_edge):
            self.add_choices()
        self.first_edge[self.choices] = self.edges

    def end_state(self, chooser: int) -> None:
        self.chooser[self.states] = chooser
        self.states += 1
        if self.states == len(self.first_choice):
            self.add_states()
        self.first_choice[self.states] = self.choices

    @in_python
    def add_edges(self) -> None:
        size = max(AMPLE_EDGES, 2 * self.edges)
        self.target, self.chance = enlarged(self.target, size), enlarged(self.chance, size)

    @in_python
    def add_choices(self) -> None:
        self.first_edge = enlarged(self.first_edge, 8 * self.choices)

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
        return Chain(bounds[:-1], bounds[1:], self.target, self.chance)

    def following(self, policy: Numbers) -> Chain:
        """`policy` has a choice for each state."""
        return Chain(self.first_edge[policy], self.first_edge[1:][policy], self.target, self.chance)
