"""A monster's threat to a party: how many of it make an even fight."""

import math
from collections.abc import Iterator, Sequence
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
from affray.engine.results import Odds
from affray.engine.runner import OddsRunner
from affray.errors import BadInput
from affray.kit import Sheet, Side
from affray.lab.sampling import find_sign_change
from affray.referee.trial import try_out

EVEN = 0.5
FAR_FROM_EVEN = 0.25
MOST_TRIED = 100
FIRST_GUESS, GUESSES = 4, 2
ROUGHLY, CLOSELY = (100, 1_000_000), (1_000, 10_000_000)
"""So many fights, or as many as so much work allows. 1,000 give a margin of about three points."""


class Threat(NamedTuple):
    number: int
    """The number of it against which the party's chance of victory is nearest to one half."""
    victory: float
    margin: float
    beaten: int
    """The most of it that the party beats at least half of the time."""
    chances: tuple[float, float]
    """Of victory against that many, and against one more."""
    rounds: float

    @property
    def even_at(self) -> float:
        return _even_at(self.beaten, *self.chances)

    def __str__(self) -> str:
        chance = percent(self.victory, 0)
        if abs(self.victory - EVEN) <= FAR_FROM_EVEN:
            return f"{self.number} ({chance} victory)"
        if self.chances[1] >= EVEN:
            return f"over {self.number} ({chance} victory)"
        if not self.beaten:
            return f"1 is too many ({chance} victory)"
        fewer, more = (percent(each, 0) for each in self.chances)
        return f"{self.beaten} or {self.beaten + 1} ({fewer} or {more} victory)"


def _even_at(beaten: int, above: float, below: float) -> float:
    """Where the chance would be just one half, between two whole numbers."""
    return beaten + (1 if below >= EVEN else (above - EVEN) / (above - below))


def deadliest_first(threat: Threat | None) -> tuple[float, float]:
    """A sort key. Of two that the party never beats, the deadlier is the one that is quicker about it."""
    return (threat.even_at, threat.rounds) if threat else (math.inf, 0)


def even_number(odds: Odds, number: int) -> float:
    """A guess at how many make an even fight, from the odds against some `number` of them.

    Enemies that fall one by one deal harm in proportion to n(n + 1), while their own HP grows only with n.
    """

    def share_lost(side: Side, least: float) -> float:
        fighters = [
            fighter for fighter in odds.fighters if fighter.side == side.key and not fighter.is_summoned
        ]
        lost = 1 - sum(each.mean_hp for each in fighters) / sum(each.max_hp for each in fighters)
        return max(lost, least, 1e-4)

    victory = odds.outcomes["victory"]
    pressure = share_lost(Side.HEROES, 1 - victory) / share_lost(Side.ENEMIES, victory)
    return (math.sqrt(1 + 4 * number * (number + 1) / pressure) - 1) / 2


def enemy_sheet(table: dict[str, Any], party: Encounter) -> Sheet:
    monster = read_sheet(party.ruleset, party.rules, Side.ENEMIES, table)
    require_known_favourites([monster], party.heroes)
    return monster


def threat_of(monster: Sheet, party: Encounter, job: Job) -> Threat:
    """To the heroes of `party`, under its rules and by standard tactics."""
    most = max(1, min(MOST_TRIED, limits.FIGHTERS - len(party.heroes)))

    @cache
    def estimate(number: int) -> Estimate:
        encounter = replace(party, enemies=(monster.model_copy(update={"count": number}),))
        try_out(encounter)
        return Estimate(encounter.new_fight(OddsRunner()), job)

    def victory(number: int, effort: tuple[int, int] = CLOSELY) -> float:
        return estimate(number).refine(*effort).outcomes["victory"] if number else 1.0

    guess = min(most, FIRST_GUESS)
    for _ in range(GUESSES):  # a crowd is slow to set up, so it is approached from below
        guess = max(1, round(min(most, 3 * guess, even_number(estimate(guess).refine(*ROUGHLY), guess))))
    rough = find_sign_change(lambda number: victory(number, ROUGHLY) - EVEN, range(1, most + 1), guess)
    beaten = min(most - 1, max((number for number, error in rough.items() if error >= 0), default=0))
    while victory(beaten) < EVEN:  # the rough figures may have misled
        beaten -= 1
    while beaten + 1 < most and victory(beaten + 1) >= EVEN:
        beaten += 1

    chances = victory(beaten), victory(beaten + 1)
    number = max(1, round(_even_at(beaten, *chances)))
    odds = estimate(number).refine(*CLOSELY)
    return Threat(number, victory(number), odds.margin, beaten, chances, odds.mean_rounds or limits.ROUNDS)


def threats_of(sheets: Sequence[dict[str, Any]], party: Encounter, job: Job) -> Iterator[Threat | None]:
    """None for a sheet that cannot fight this party under its rules."""
    for done, sheet in enumerate(sheets):
        job.report("Trying each monster", done, len(sheets))
        threat = None
        with suppress(BadInput):
            threat = threat_of(enemy_sheet(sheet, party), party, Job(job))
        yield threat
