"""How hard a fight is meant to be."""

from typing import NamedTuple

from affray.chances import percent
from affray.engine.results import Odds
from affray.errors import BadInput
from affray.kit import look_up
from affray.lab.tune import read_chance

POINTS_ALLOWED = 0.02
USUAL_DIFFICULTY = "fair"


class Band(NamedTuple):
    least: float
    most: float

    def error(self, chance: float) -> float:
        """-1 at its least, and 1 at its most."""
        return (2 * chance - self.least - self.most) / (self.most - self.least)


class Goal(NamedTuple):
    """A fight meets it if neither chance is under its band, and they are not both over."""

    victory: Band
    nobody_falls: Band | None = None
    difficulty: str | None = None
    target: float | None = None

    def error(self, odds: Odds) -> float:
        """Over 1 for a fight that is too easy, and under -1 for one that is too hard."""
        error = self.victory.error(odds.outcomes["victory"])
        return min(error, self.nobody_falls.error(odds.nobody_falls)) if self.nobody_falls else error

    def is_met_by(self, odds: Odds) -> bool:
        return abs(self.error(odds)) <= 1 + 1e-9

    def __str__(self) -> str:
        if self.target is not None:
            return f"victory of {percent(self.target)}".replace(".0%", "%")
        return f"{'an' if self.difficulty == 'easy' else 'a'} {self.difficulty} fight"


DIFFICULTIES = {
    "easy": Goal(Band(0.95, 1.0), Band(0.75, 1.0), "easy"),
    "fair": Goal(Band(0.85, 0.95), Band(0.40, 0.75), "fair"),
    "hard": Goal(Band(0.60, 0.85), Band(0.10, 0.40), "hard"),
    "deadly": Goal(Band(0.30, 0.60), None, "deadly"),
}


def read_goal(target: float | str | None, difficulty: str | None) -> Goal:
    if target is None:
        return look_up(difficulty or USUAL_DIFFICULTY, DIFFICULTIES, "difficulty")
    if difficulty:
        raise BadInput("give a target or a difficulty, and not both")
    chance = read_chance(target)
    return Goal(Band(max(0, chance - POINTS_ALLOWED), min(1, chance + POINTS_ALLOWED)), target=chance)
