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
    joined: Floats
    """This and the rest, by each fighter's place."""
    standing: Floats
    fled: Floats
    hp: Floats

    def __init__(self, fighters: int) -> None:
        self.outcomes, self.nobody_falls = np.zeros(max(Outcome) + 1), 0.0
        self.joined, self.standing, self.fled, self.hp = np.zeros((4, fighters))

    def count(self, fight: Fight[Any], weight: float) -> None:
        self.outcomes[outcome_of(fight).value] += weight
        hero_fell = False
        for fighter in fight.fighters:
            joined, fell = weight * (not fighter.is_in_reserve), fighter.status is Status.DEFEATED
            self.joined[fighter.place] += joined
            self.standing[fighter.place] += weight * fighter.in_fight
            self.fled[fighter.place] += weight * (fighter.status is Status.FLED)
            self.hp[fighter.place] += joined * fighter.hp * (not fell)
            hero_fell |= fell & fighter.is_hero & (not fighter.is_summoned)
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
