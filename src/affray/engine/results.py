"""What the odds of a fight are."""

import math
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from affray import limits
from affray.engine.tally import Tally
from affray.kit import Fight, Outcome

Z_95 = 1.959963984540054


@dataclass(frozen=True)
class FighterOdds:
    name: str
    side: str
    standing: float
    """The chance that it is still in the fight at the end."""
    fled: float
    mean_hp: float
    """Counting 0 when it is defeated."""
    max_hp: int


@dataclass(frozen=True, kw_only=True)
class Odds:
    method: Literal["exact", "simulate"]
    outcomes: dict[str, float]
    mean_rounds: float | None
    """Over the fights that end. None if none does."""
    margin: float = 0.0
    """Each outcome's chance is within this of the truth, with 95% confidence."""
    mean_rounds_margin: float | None = 0.0
    fighters: list[FighterOdds]
    left_out: list[str] = field(default_factory=list)
    """Secret enemies, which are not in the fight."""
    states: int | None = None
    """The size of the chain, if it was solved."""
    fights: int | None = None
    """This and the rest, if it was simulated."""
    seed: int | None = None
    round_limit: int | None = None
    cut_off: int | None = None
    """How many fights reached the round limit, and count as stalemates."""

    @property
    def is_practically_endless(self) -> bool:
        """It does end, but nobody would see it: a simulation would count it a stalemate."""
        return (self.mean_rounds or 0) > limits.ROUNDS

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {"fighters": [dict(vars(fighter)) for fighter in self.fighters]}

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "Odds":
        return replace(cls(**saved), fighters=[FighterOdds(**fighter) for fighter in saved["fighters"]])


def outcome_chances(tally: Tally) -> dict[str, float]:
    return {outcome.key: float(tally.outcomes[outcome] / tally.outcomes.sum()) for outcome in Outcome}


def fighter_odds(tally: Tally, fight: Fight[Any]) -> list[FighterOdds]:
    means = (sums / tally.outcomes.sum() for sums in (tally.standing, tally.fled, tally.hp))
    return [
        FighterOdds(fighter.name, fighter.side.key, min(1.0, standing), fled, hp, fighter.sheet.hp)
        for fighter, standing, fled, hp in zip(
            fight.fighters, *(mean.tolist() for mean in means), strict=True
        )
    ]


def margin_of(chance: float, fights: int) -> float:
    """To the far end of the Wilson interval which, unlike the usual formula, is not 0 at 0% or 100%."""
    pull = Z_95**2 / fights
    centre = (chance + pull / 2) / (1 + pull)
    return abs(centre - chance) + math.sqrt(pull * (chance * (1 - chance) + pull / 4)) / (1 + pull)
