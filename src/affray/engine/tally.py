"""Adding up how fights ended. The simulator weighs each by 1, and the solver by its chance."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from affray.engine.native import Floats, Native
from affray.kit import Fight, Outcome, Status


class Tally(Native):
    outcomes: Floats
    """By the value of each Outcome."""
    nobody_falls: float
    standing: Floats
    """This and the rest, by each fighter's place."""
    fled: Floats
    hp: Floats

    def __init__(self, fighters: int) -> None:
        self.outcomes, self.nobody_falls = np.zeros(max(Outcome) + 1), 0.0
        self.standing, self.fled, self.hp = np.zeros((3, fighters))

    def count(self, fight: Fight[Any], weight: float) -> None:
        self.outcomes[outcome_of(fight).value] += weight
        hero_fell = False
        for fighter in fight.fighters:
            self.standing[fighter.place] += weight * fighter.in_fight
            self.fled[fighter.place] += weight * (fighter.status is Status.FLED)
            self.hp[fighter.place] += weight * fighter.hp * (fighter.status is not Status.DEFEATED)
            hero_fell |= fighter.is_hero & (fighter.status is Status.DEFEATED)
        self.nobody_falls += weight * (not hero_fell)

    @classmethod
    def sum_of(cls, tallies: Sequence["Tally"]) -> "Tally":
        whole = cls(0)
        for name in vars(whole):
            setattr(whole, name, sum(getattr(tally, name) for tally in tallies))
        return whole


def outcome_of(fight: Fight[Any]) -> Outcome:
    outcome = fight.outcome
    return Outcome.STALEMATE if outcome is None else outcome
