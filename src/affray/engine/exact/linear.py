"""The linear equations of one component: by elimination if it is small, and by SciPy if not."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from affray.engine.native import Floats, Native
from affray.errors import TooLarge

LARGEST_DENSE = 300
LARGEST_FACTORISED = 20_000
NEARLY_ENDLESS = "this fight practically never ends, and goes on too long for its odds to be solved exactly"


class Elimination(Native):
    """Gaussian elimination with no subtraction (Grassmann, Taksar and Heyman), so that even a tiny way
    out of a component loses no digits."""

    size: int
    matrix: Floats
    """A row for each state: its chance of moving to each, and then of leaving the component."""
    vector: Floats

    def __init__(self) -> None:
        self.size, self.vector = 0, np.empty(LARGEST_DENSE)
        self.matrix = np.empty(LARGEST_DENSE * (LARGEST_DENSE + 1))

    def clear(self, size: int) -> None:
        self.size = size
        for at in range(size * (size + 1)):
            self.matrix[at] = 0.0

    def add(self, row: int, column: int, chance: float) -> None:
        self.matrix[row * (self.size + 1) + column] += chance

    def eliminate(self) -> None:
        """The diagonal is left with the mean visits to a state before it moves on to a later one."""
        matrix, size = self.matrix, self.size
        for pivot in range(size):
            own, onward = pivot * (size + 1), 0.0
            for column in range(pivot + 1, size + 1):
                onward += matrix[own + column]
            if onward == 0.0:  # what comes here stays for ever, which is as good as leaving with nothing
                onward = matrix[own + size] = 1.0
            matrix[own + pivot] = 1 / onward
            for row in range(pivot + 1, size):
                share = matrix[row * (size + 1) + pivot] * matrix[own + pivot]
                if share:
                    for column in range(pivot + 1, size + 1):
                        matrix[row * (size + 1) + column] += share * matrix[own + column]

    def substitute(self, backwards: bool) -> None:
        """Turn `vector` from what enters each state into its visits or, `backwards`, from what each
        gains on leaving into its value."""
        matrix, vector, size = self.matrix, self.vector, self.size
        down, across = (1, size + 1) if backwards else (size + 1, 1)
        for early in range(size):
            passing = vector[early] * matrix[early * (size + 2)]
            for late in range(early + 1, size):
                vector[late] += passing * matrix[early * down + late * across]
        for early in range(size - 1, -1, -1):
            total = vector[early]
            for late in range(early + 1, size):
                total += vector[late] * matrix[late * down + early * across]
            vector[early] = total * matrix[early * (size + 2)]


def edges_between(first: Any, end: Any) -> tuple[Any, Any]:
    """Every number in each of some ranges, and which range it is in."""
    counts = end - first
    rows = np.repeat(np.arange(len(counts)), counts)
    return np.arange(len(rows)) + (first - (np.cumsum(counts) - counts))[rows], rows


def solve_sparse(moves: Any, known: Floats, error_of: Callable[[Floats, Floats], float]) -> Floats:
    """x such that x = known + moves @ x. `error_of(x, residual)` must come to less than 1.

    An iterative solver can claim success while wrong, which is why its answer is checked.
    """
    from scipy.sparse import eye_array  # slow to import, and seldom needed
    from scipy.sparse.linalg import bicgstab, splu

    system = eye_array(len(known), format="csr") - moves
    with np.errstate(all="ignore"):
        # Started from zero, it breaks down when all that is known is at one state.
        found: Floats = bicgstab(
            system, known, np.full_like(known, 1 / len(known)), rtol=1e-15, maxiter=2_000
        )[0]
        if not error_of(found, system @ found - known) < 1 and len(known) <= LARGEST_FACTORISED:
            with suppress(RuntimeError):  # singular, as far as floating point can tell
                found = splu(system.tocsc()).solve(known)
        if not error_of(found, system @ found - known) < 1:
            raise TooLarge(NEARLY_ENDLESS)
    return found
