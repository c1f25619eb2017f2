"""Heroes who fall far more often than their party loses."""

from affray.engine.results import FighterOdds, Odds
from affray.lab.summary import heroes_in

DOOMED_UNDER = 1 / 8
LEAST_VICTORY = 0.1
"""Where the party hardly ever wins, nobody stands out by falling."""


def survival(hero: FighterOdds, odds: Odds) -> float:
    """How often it comes through, for each time that the party wins."""
    victory = odds.outcomes["victory"]
    return min(1, (1 - hero.falls) / victory) if victory else 1


def doomed_in(odds: Odds) -> list[FighterOdds]:
    if odds.outcomes["victory"] < LEAST_VICTORY:
        return []
    return [hero for hero in heroes_in(odds) if survival(hero, odds) < DOOMED_UNDER]
