"""Adding up how fights ended. The simulator weighs each by 1, and the solver by its chance."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from affray.kit import Fight, Outcome, Status

Sums = NDArray[np.float64]


class Tally(NamedTuple):
    outcomes: Sums
    """By the value of each Outcome."""
    standing: Sums
    """This and the rest, by each fighter's place."""
    fled: Sums
    hp: Sums


def empty_tally(fighters: int) -> Tally:
    return Tally(np.zeros(max(Outcome) + 1), *np.zeros((3, fighters)))


def count_ending(tally: Tally, fight: Fight[Any], weight: float) -> None:
    outcome = fight.outcome
    tally.outcomes[Outcome.STALEMATE.value if outcome is None else outcome.value] += weight
    for fighter in fight.fighters:
        tally.standing[fighter.place] += weight * fighter.in_fight
        tally.fled[fighter.place] += weight * (fighter.status is Status.FLED)
        tally.hp[fighter.place] += weight * fighter.hp * (fighter.status is not Status.DEFEATED)
