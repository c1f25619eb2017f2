"""A monster's threat to a party: how many of it make an even fight."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from affray import limits
from affray.chances import percent
from affray.encounters.encounter import Encounter
from affray.encounters.reading import read_sheet, require_known_favourites
from affray.engine.estimate import Estimate
from affray.engine.job import Job
from affray.engine.runner import LabRunner
from affray.errors import BadInput
from affray.kit import Sheet, Side
from affray.referee.trial import try_out

EVEN = 0.5
FAR_FROM_EVEN = 0.25
MOST_TRIED = 100
ROUGHLY, CLOSELY = (100, 1_000_000), (2_000, 20_000_000)
"""So many fights, or as many as so much work allows. 2,000 give a margin of about two points."""


class Threat(NamedTuple):
    number: int
    """The number of it against which the party's chance of victory is nearest to one half."""
    victory: float
    margin: float
    even_at: float
    """Where that chance would be just one half, between two whole numbers."""
    rounds: float

    def __str__(self) -> str:
        chance = f"({percent(self.victory, 0)} victory)"
        if self.number == 1 and self.victory < EVEN - FAR_FROM_EVEN:
            return f"1 is too many {chance}"
        if self.even_at == self.number and self.victory > EVEN + FAR_FROM_EVEN:
            return f"over {self.number} {chance}"
        return f"{self.number} {chance}"


def deadliest_first(threat: Threat | None) -> tuple[float, float]:
    """A sort key. Of two that the party never beats, the deadlier is the one that is quicker about it."""
    return (threat.even_at, threat.rounds) if threat else (math.inf, 0)


def threat_of(monster: Sheet, party: Encounter, job: Job) -> Threat:
    """To the heroes of `party`, under its rules and by standard tactics."""
    most = max(1, min(MOST_TRIED, limits.FIGHTERS - len(party.heroes)))

    @cache
    def estimate(number: int) -> Estimate:
        encounter = replace(party, enemies=(monster.model_copy(update={"count": number}),))
        try_out(encounter)
        return Estimate(encounter.new_fight(LabRunner()), job)

    def victory(number: int, effort: tuple[int, int] = CLOSELY) -> float:
        return estimate(number).refine(*effort).outcomes["victory"] if number else 1.0

    beaten, too_many = 0, 1
    while too_many < most and victory(too_many, ROUGHLY) >= EVEN:
        beaten, too_many = too_many, min(most, 2 * too_many)
    while too_many - beaten > 1:
        middle = (beaten + too_many) // 2
        beaten, too_many = (middle, too_many) if victory(middle, ROUGHLY) >= EVEN else (beaten, middle)
    while victory(beaten) < EVEN:  # the rough figures may have misled
        beaten -= 1
    while beaten + 1 < most and victory(beaten + 1) >= EVEN:
        beaten += 1

    above, below = victory(beaten), victory(beaten + 1)
    even_at = most if below >= EVEN else beaten + (above - EVEN) / (above - below)
    number = max(1, round(even_at))
    odds = estimate(number).refine(*CLOSELY)
    return Threat(number, odds.outcomes["victory"], odds.margin, even_at, odds.mean_rounds or limits.ROUNDS)


def threats_of(sheets: Iterable[dict[str, Any]], party: Encounter, job: Job) -> Iterator[Threat | None]:
    """None for a sheet that cannot fight this party under its rules."""
    for sheet in sheets:
        threat = None
        with suppress(BadInput):
            monster = read_sheet(party.ruleset, party.rules, Side.ENEMIES, sheet)
            require_known_favourites([monster], party.heroes)
            threat = threat_of(monster, party, job)
        yield threat
