"""The best choice in every state, for one side or for both.

Components are taken from the last back, so that each leads only to states whose values are known.
A policy starts as standard tactics, and a choice is changed only for one that is strictly better.
So it never comes to wait for ever where it could have won, which value iteration's ties allow.
"""

import numpy as np

from affray.engine.compiler.machine import prefetch
from affray.engine.exact.components import Components
from affray.engine.exact.graph import EDGES_AHEAD, DecisionProcess
from affray.engine.exact.keys import Weighted
from affray.engine.exact.linear import LARGEST_DENSE, NEARLY_ENDLESS, Elimination, edges_between, solve_sparse
from affray.engine.native import Floats, Native, Numbers, enlarged, in_python
from affray.errors import TooLarge

STOPPING = 1e-9
"""When both sides decide, one that is behind gains by a stalemate, yet no single change towards one
shows a gain. It does once each move within a component has this chance of stopping the fight."""
ROUNDING, SPARSE_ROUNDING = 1e-14, 1e-11
MOST_ITERATIONS = 2_000


class PolicyIteration(Native):
    process: DecisionProcess
    components: Components
    values: Floats
    """To the heroes. It is given for the states in which the fight is over, and is NaN until known."""
    policy: Numbers
    is_game: bool
    elimination: Elimination

    # The component in hand, with its states and choices numbered from 0.
    first: int
    size: int
    stopping: float
    first_choice: Numbers
    chosen: Numbers
    worth: Floats
    gain: Floats
    """For each choice, the value of its edges that leave the component."""
    leaving: Floats
    first_inside: Numbers
    inside: Weighted

    def __init__(self, process: DecisionProcess, values: Floats, is_game: bool) -> None:
        self.process, self.components = process, Components(process.with_every_choice())
        self.values, self.is_game, self.elimination = values, is_game, Elimination()
        self.policy = process.first_choice[: process.states].copy()
        self.first, self.size, self.stopping, self.inside = 0, 0, 0.0, Weighted()
        self.first_choice, self.chosen = (np.zeros(process.states + 1, np.int32) for _ in range(2))
        self.worth, self.gain, self.leaving = np.zeros(process.states), np.zeros(1024), np.zeros(1024)
        self.first_inside = np.zeros(1025, np.int32)

    def solve(self) -> None:
        components = self.components
        components.find()
        for component in range(components.count):
            first = self.first = components.starts[component]
            self.size = components.starts[component + 1] - first
            if self.values[components.members[first]] != self.values[components.members[first]]:
                self.gather()
                self.iterate()
                for row in range(self.size):
                    state = components.members[first + row]
                    self.values[state] = self.worth[row]
                    self.policy[state] += self.chosen[row] - self.first_choice[row]

    def gather(self) -> None:
        process, choices, self.inside.size = self.process, 0, 0
        for row in range(self.size):
            state = self.components.members[self.first + row]
            self.chosen[row] = choices
            for choice in range(process.first_choice[state], process.first_choice[state + 1]):
                gain, leaving, offset = 0.0, 0.0, process.offset[choice]
                prefetch(process.target, process.first_edge[choice] - EDGES_AHEAD)
                for edge in range(process.first_edge[choice], process.first_edge[choice + 1]):
                    value, chance = self.values[process.target[edge]], process.chance[edge + offset]
                    if value == value:
                        gain, leaving = gain + chance * value, leaving + chance
                    else:
                        self.inside.add(self.components.place[process.target[edge]] - self.first, chance)
                if choices == len(self.gain):
                    self.grow()
                self.gain[choices], self.leaving[choices] = gain, leaving
                choices += 1
                self.first_inside[choices] = self.inside.size
            self.first_choice[row + 1] = choices

    def iterate(self) -> None:
        """The enemies reply at their best to each policy of the heroes."""
        self.stopping, is_settled = STOPPING * self.is_game, False
        for _ in range(MOST_ITERATIONS):
            if self.size > LARGEST_DENSE:
                self.evaluate_in_python()
            else:
                self.evaluate()
            if is_settled:
                return
            is_settled = True
            for chooser in range(-1, 2, 2):
                is_settled = is_settled and not self.improve(chooser)
            if is_settled and not self.stopping:
                return
            self.stopping *= not is_settled
        self.refuse()

    def evaluate(self) -> None:
        elimination, inside = self.elimination, self.inside
        elimination.clear(self.size)
        for row in range(self.size):
            choice = self.chosen[row]
            for edge in range(self.first_inside[choice], self.first_inside[choice + 1]):
                elimination.add(row, inside.keys[edge], inside.chances[edge] * (1 - self.stopping))
            leaving = self.leaving[choice]
            elimination.add(row, self.size, leaving + (1 - leaving) * self.stopping)
            elimination.vector[row] = self.gain[choice]
        elimination.eliminate()
        elimination.substitute(True)
        for row in range(self.size):
            self.worth[row] = elimination.vector[row]

    def improve(self, chooser: int) -> bool:
        inside, has_changed = self.inside, False
        rounding = SPARSE_ROUNDING if self.size > LARGEST_DENSE else ROUNDING
        for row in range(self.size):
            if self.process.chooser[self.components.members[self.first + row]] == chooser:
                best = chooser * self.worth[row]
                for choice in range(self.first_choice[row], self.first_choice[row + 1]):
                    within = 0.0
                    for edge in range(self.first_inside[choice], self.first_inside[choice + 1]):
                        within += inside.chances[edge] * self.worth[inside.keys[edge]]
                    value = chooser * (self.gain[choice] + within * (1 - self.stopping))
                    if value > best + rounding and choice != self.chosen[row]:
                        best, self.chosen[row], has_changed = value, choice, True
        return has_changed

    @in_python
    def evaluate_in_python(self) -> None:
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import dijkstra

        chosen, shape = self.chosen[: self.size], (self.size, self.size)
        edges, rows = edges_between(self.first_inside[chosen], self.first_inside[chosen + 1])
        chances = self.inside.chances[edges] * (1 - self.stopping)
        moves, gain = csr_array((chances, (rows, self.inside.keys[edges])), shape), self.gain[chosen]
        self.worth[: self.size] = 0
        if gain.any():  # leaving out the states that lead to no gain, among which it might never end
            steps = dijkstra(moves.T, indices=np.flatnonzero(gain), unweighted=True, min_only=True)
            rows = np.flatnonzero(np.isfinite(steps))
            self.worth[rows] = solve_sparse(
                moves[rows][:, rows],
                gain[rows],
                lambda _, residual: 100 * abs(residual).max() / SPARSE_ROUNDING,
            )

    @in_python
    def grow(self) -> None:
        size = 8 * len(self.gain)
        self.gain, self.leaving = enlarged(self.gain, size), enlarged(self.leaving, size)
        self.first_inside = enlarged(self.first_inside, size + 1)

    @in_python
    def refuse(self) -> None:
        raise TooLarge(NEARLY_ENDLESS)
