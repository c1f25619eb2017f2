"""Each entrant against each other, from both seats."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import permutations
from statistics import fmean
from typing import Any, NamedTuple, Unpack

from affray.chances import percent, plus_or_minus
from affray.encounters.encounter import Encounter
from affray.engine.results import Odds
from affray.lab.builds import Builds, BuildSearch, read_budget, wins_as_enemy
from affray.lab.compare import ROUNDING
from affray.lab.entrants import Entrants, entrants_in_file
from affray.lab.executor import FIGHTS_FOR_ONE_POINT, Executor, Options, execute
from affray.lab.summary import Summary, basis_notes
from affray.spelling import listing

DRAWS_TOLD_FROM = 0.005


class Standing(NamedTuple):
    name: str
    wins: float
    """The share of all its duels. This and `draws` are within `margin` of the truth."""
    draws: float
    margin: float
    beats: list[str]
    """Those whom it beats more often than they beat it, by more than the margin."""
    loses_to: list[str]


@dataclass(frozen=True)
class Tournament:
    entrants: Entrants
    duels: Mapping[tuple[str, str], Odds]
    """By who is the hero, and who the enemy."""
    builds: Builds | None = None

    def wins(self, entrant: str, other: str) -> float:
        """Over both seats."""
        return (
            self.duels[entrant, other].outcomes["victory"] + wins_as_enemy(self.duels[other, entrant])
        ) / 2

    def margin(self, entrant: str, other: str) -> float:
        """The duels share their dice, so their margins are averaged, and not taken to cancel out."""
        return (self.duels[entrant, other].margin + self.duels[other, entrant].margin) / 2

    def beats(self, entrant: str, other: str) -> bool:
        return (
            self.wins(entrant, other) - self.wins(other, entrant) > 2 * self.margin(entrant, other) + ROUNDING
        )

    @property
    def ranking(self) -> list[Standing]:
        """A draw counts as half a win."""
        return sorted(
            map(self._standing, self.entrants.names), key=lambda one: -round(one.wins + one.draws / 2, 9)
        )

    @property
    def beats_all(self) -> list[str]:
        return [one.name for one in self.ranking if len(one.beats) == len(self.entrants.sheets) - 1]

    @property
    def beats_none(self) -> list[str]:
        return [one.name for one in self.ranking if not one.beats]

    @property
    def matrix(self) -> dict[str, dict[str, float]]:
        names = self.entrants.names
        return {one: {other: self.wins(one, other) for other in names if other != one} for one in names}

    def as_json(self) -> dict[str, Any]:
        builds = self.builds
        return {
            "name": self.entrants.arena.name,
            "entrants": self.entrants.names,
            "matrix": self.matrix,
            "ranking": [standing._asdict() for standing in self.ranking],
            "beats_all": self.beats_all,
            "beats_none": self.beats_none,
            "builds": builds and builds.points,
            "never_worth_buying": builds and builds.never_worth_buying,
            "settled": builds and builds.settled,
            "sheets": list(self.entrants.sheets),
            "duels": [
                {"hero": hero, "enemy": enemy} | odds.as_json() for (hero, enemy), odds in self.duels.items()
            ],
        }

    def _standing(self, name: str) -> Standing:
        others = [other for other in self.entrants.names if other != name]
        seats = [seat for other in others for seat in ((name, other), (other, name))]
        return Standing(
            name,
            fmean(self.wins(name, other) for other in others),
            fmean(self.duels[seat].outcomes["stalemate"] for seat in seats),
            fmean(self.margin(name, other) for other in others),
            [other for other in others if self.beats(name, other)],
            [other for other in others if self.beats(other, name)],
        )


def tournament(
    entrants: Entrants | Encounter | str | os.PathLike[str],
    spend: int | None = None,
    on: str | Iterable[str] = (),
    *,
    on_top: bool = False,
    **options: Unpack[Options],
) -> Tournament:
    """Between the sheets of an encounter, a file or a sample.

    With `spend`, each entrant first finds its strongest way to put so many points `on` those stats, in
    place of what its sheet gives them or else `on_top` of it.
    """
    if isinstance(entrants, Encounter):
        entrants = Entrants.in_encounter(entrants)
    field = entrants if isinstance(entrants, Entrants) else entrants_in_file(entrants)
    budget = read_budget(field, spend, on, on_top)

    def work(executor: Executor) -> Tournament:
        sheets, builds = BuildSearch(executor, field, budget).run() if budget else (field.sheets, None)
        pairs = list(permutations(sheets, 2))
        odds = executor.sharing(len(pairs)).all_odds(
            [field.duel(*pair) for pair in pairs], "Playing the duels"
        )
        seats = [(hero["name"], enemy["name"]) for hero, enemy in pairs]
        return Tournament(replace(field, sheets=sheets), dict(zip(seats, odds, strict=True)), builds)

    return execute(work, options, FIGHTS_FOR_ONE_POINT)


def ranking_summary(result: Tournament) -> Summary:
    ranking, others = result.ranking, len(result.entrants.sheets) - 1
    has_draws = any(one.draws >= DRAWS_TOLD_FROM for one in ranking)
    rows = [["Entrant", "Wins", *["Draws"] * has_draws, "Beats"]] + [
        [
            one.name,
            percent(one.wins) + f" {plus_or_minus(one.margin)}" * bool(one.margin),
            *[percent(one.draws)] * has_draws,
            f"{len(one.beats)} of {others}",
        ]
        for one in ranking
    ]
    none = result.beats_none
    verdicts = [f"{name} beats all the others." for name in result.beats_all] or [
        "Nobody beats all the others."
    ]
    verdicts += [f"{listing(none, 'and')} {'beats' if len(none) == 1 else 'beat'} nobody."] * bool(none)
    notes = [*verdicts, *result.entrants.notes, *basis_notes(list(result.duels.values()))]
    return Summary(f"{result.entrants.arena.name}: the ranking", rows, notes)


def matrix_summary(result: Tournament) -> Summary:
    """Columns go by place in the ranking, since names would make them too wide."""
    names = [standing.name for standing in result.ranking]
    rows = [["", *(str(place) for place in range(1, len(names) + 1))]] + [
        [
            f"{place}. {one}",
            *("-" if one == other else percent(result.wins(one, other), 0) for other in names),
        ]
        for place, one in enumerate(names, 1)
    ]
    return Summary("How often each row beats each column, over both seats", rows)


def builds_summary(result: Tournament) -> Summary:
    builds = result.builds
    assert builds
    points, stats, is_on_top = builds.budget
    rows = [
        ["Entrant", *stats],
        *([name, *map(str, build.values())] for name, build in builds.points.items()),
    ]
    useless = builds.never_worth_buying
    notes = [
        f"Never worth buying in these duels: {listing(useless, 'and')}."
        if useless
        else "Each stat is worth buying for someone."
    ]
    if not builds.settled:
        notes.append("The builds did not settle: each has an answer in another, and these are the last.")
    if any("best" in odds.levels.values() for odds in result.duels.values()):
        notes.append("The builds were searched for with standard tactics, and chosen among with best play.")
    return Summary(
        f"The strongest builds for {points:,} {'more ' * is_on_top}point{'s' * (points > 1)}", rows, notes
    )


def tournament_summaries(result: Tournament) -> list[Summary]:
    builds = [builds_summary(result)] if result.builds else []
    return [*builds, ranking_summary(result), matrix_summary(result)]
