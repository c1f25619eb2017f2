"""What the odds of a fight are."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal

from affray import limits
from affray.engine.native import Floats
from affray.engine.tally import Tally
from affray.kit import Fight, Outcome
from affray.kit.levels import STANDARD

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
    joined: float = 1.0
    """The chance that it is ever in the fight. While it is not, it counts for nothing in the other figures."""
    is_summoned: bool = False
    growth: dict[str, float] = field(default_factory=dict)
    """In an adventure: how far each number on its sheet has risen when the run ends, on average."""

    @property
    def falls(self) -> float:
        return max(0.0, self.joined - self.standing - self.fled)


@dataclass(frozen=True)
class StageOdds:
    """One of an adventure's fights."""

    name: str
    step: int
    """The number of its step, from 1."""
    follows_rest: bool
    reached: float
    won: float
    """The chance of reaching it and winning it."""
    won_if_reached: float | None
    """This and the rest are over the runs that reach it, and None if none does."""
    outcomes: dict[str, float] | None
    mean_rounds: float | None
    mean_heroes: float | None
    mean_hp: float | None
    """How many heroes begin it, and with how much HP between them."""

    @property
    def lost(self) -> float:
        """The chance that the adventure ends here, in anything but victory."""
        return self.reached - self.won


@dataclass(frozen=True)
class MoveUse:
    place: int
    """Of the first of the fighters that share this sheet."""
    move: str
    uses: float
    """By all of them together, in a fight on average."""


@dataclass(frozen=True)
class Habits:
    """What the fighters did."""

    first_out: list[float]
    """For each fighter, the chance that it is the first of its side to leave the fight."""
    moves: list[MoveUse]


@dataclass(frozen=True, kw_only=True)
class Odds:
    method: Literal["exact", "simulate"]
    outcomes: dict[str, float]
    nobody_falls: float
    """The chance that no hero has been defeated when the fight ends, however it ends."""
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
    levels: dict[str, str] = field(default_factory=STANDARD.as_json)
    """How well each side plays."""
    learned_from: int | None = None
    """The fights that best play was learned from, if it was not solved. The true best is at least as good."""
    learned_less: bool = False
    """The fight is so large, or its rules so slow, that there was time to learn from only a few."""
    habits: Habits | None = None
    """If they were asked for."""
    stages: list[StageOdds] | None = None
    """Of an adventure. Its `fights` count whole runs, its `fighters` are its heroes, and its rounds are a run's."""
    mean_gold: float | None = None
    """What a run of an adventure wins."""

    @property
    def is_practically_endless(self) -> bool:
        """It does end, but nobody would see it: a simulation would count it a stalemate."""
        return not self.stages and (self.mean_rounds or 0) > limits.ROUNDS

    def as_json(self) -> dict[str, Any]:
        fighters = [dict(vars(fighter)) for fighter in self.fighters]
        stages = [asdict(stage) for stage in self.stages] if self.stages else None
        return vars(self) | {
            "fighters": fighters,
            "habits": self.habits and asdict(self.habits),
            "stages": stages,
        }

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "Odds":
        habits = saved["habits"]
        return replace(
            cls(**saved),
            fighters=[FighterOdds(**fighter) for fighter in saved["fighters"]],
            stages=saved["stages"] and [StageOdds(**stage) for stage in saved["stages"]],
            habits=habits and Habits(habits["first_out"], [MoveUse(**use) for use in habits["moves"]]),
        )


def habits_of(
    fight: Fight[Any], moves: Mapping[tuple[int, str], int], first_out: Floats, uses: Floats
) -> Habits:
    listed = [MoveUse(*move, float(uses[number])) for move, number in moves.items() if number < len(uses) - 1]
    return Habits(
        first_out[: len(fight.fighters)].tolist(), sorted(listed, key=lambda use: (use.place, use.move))
    )


def outcome_chances(tally: Tally) -> dict[str, float]:
    return {outcome.key: float(tally.outcomes[outcome] / tally.outcomes.sum()) for outcome in Outcome}


def fighter_odds(tally: Tally, fight: Fight[Any]) -> list[FighterOdds]:
    means = (sums / tally.outcomes.sum() for sums in (tally.standing, tally.fled, tally.hp, tally.joined))
    return [
        FighterOdds(
            one.name,
            one.side.key,
            min(1.0, standing),
            fled,
            hp,
            one.sheet.hp,
            min(1.0, joined) if one.is_in_reserve else 1.0,
            one.is_summoned,
        )
        for one, standing, fled, hp, joined in zip(
            fight.fighters, *(mean.tolist() for mean in means), strict=True
        )
    ]


def margin_of(chance: float, fights: int) -> float:
    """To the far end of the Wilson interval which, unlike the usual formula, is not 0 at 0% or 100%."""
    pull = Z_95**2 / fights
    centre = (chance + pull / 2) / (1 + pull)
    return abs(centre - chance) + math.sqrt(pull * (chance * (1 - chance) + pull / 4)) / (1 + pull)
