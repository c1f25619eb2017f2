"""Each entrant's strongest way to spend some points, against the others' strongest."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations, permutations
from statistics import fmean
from typing import Any, NamedTuple

from affray import limits
from affray.campaign.monsters import read_tags
from affray.encounters.reading import ENCOUNTER_ONLY_KEYS
from affray.engine.effort import require_within
from affray.engine.results import Odds
from affray.errors import BadInput, TooLarge
from affray.kit import Ruleset, Side, look_up
from affray.kit.forms import bounds
from affray.lab.entrants import Entrants, Table
from affray.lab.executor import Executor
from affray.lab.sampling import Precision, in_parallel, sampled_odds, without_best_play
from affray.spelling import fold_key

Build = tuple[int, ...]
"""The points on each stat."""

ROUGH, CLOSE, AT_BEST = Precision(200, 0), Precision(2_000, 0), Precision(1_000, 0.03)
FINALISTS = 3
PASSES = 4
WORTH_A_CHANGE = 0.005
PENALTY_FOR_A_STAT = 0.006
"""So that points are not left on a stat which makes no difference."""


class Budget(NamedTuple):
    points: int
    stats: tuple[str, ...]
    is_on_top: bool
    """Of what the sheets say, and not in place of it."""


@dataclass(frozen=True)
class Builds:
    budget: Budget
    points: dict[str, dict[str, int]]
    """By entrant, and then by stat."""
    settled: bool
    """No entrant found a better build against the others' last."""
    never_worth_buying: list[str]
    """If they did not settle, the builds that they went round count too."""


def read_budget(
    entrants: Entrants, points: int | None, on: str | Iterable[str], is_on_top: bool
) -> Budget | None:
    typed = read_tags(on if isinstance(on, str) else ",".join(on))
    if points is None and not typed and not is_on_top:
        return None
    if points is None:
        raise BadInput("say how many points there are to spend")
    require_within("the points to spend", points, limits.STAT)
    numbers = {fold_key(key): key for key in stats_for_sale(entrants.arena.ruleset)}
    stats = tuple(dict.fromkeys(look_up(stat, numbers, "stat") for stat in typed))
    if len(stats) < 2:
        raise BadInput(f"name at least two stats to spend the points on, from {', '.join(numbers.values())}")
    if len(entrants.sheets) > limits.ENTRANTS_THAT_SPEND:
        raise TooLarge(
            f"there are {len(entrants.sheets)} entrants, past the limit of {limits.ENTRANTS_THAT_SPEND} "
            "that can spend points"
        )
    return Budget(points, stats, is_on_top)


def stats_for_sale(ruleset: Ruleset) -> list[str]:
    form = ruleset.sheet
    fields = {key: form.model_fields[name] for key, name in form.field_names().items()}
    return [
        key for key, field in fields.items() if field.annotation is int and key not in ENCOUNTER_ONLY_KEYS
    ]


def wins_as_enemy(odds: Odds) -> float:
    """The hero's flight is a win, as an enemy's is."""
    return sum(chance for outcome, chance in odds.outcomes.items() if outcome not in ("victory", "stalemate"))


class BuildSearch:
    """The entrants take turns to change their builds for better ones, until none of them can."""

    def __init__(self, executor: Executor, entrants: Entrants, budget: Budget) -> None:
        self.executor, self.budget = executor, budget
        self.entrants = replace(entrants, arena=entrants.arena.played_by(executor.tactics))
        self.everyone, self.stage = range(len(entrants.sheets)), ""
        self._lead, self._sheet = cache(self._lead_of), cache(self._sheet_of)
        self.builds = [self._first_build(entrant) for entrant in self.everyone]

    def run(self) -> tuple[tuple[Table, ...], Builds]:
        is_settled, cycled = False, list[Build]()
        for number in range(1, PASSES + 1):
            self.stage, before = f"Trying builds, pass {number}", list(self.builds)
            for entrant in self.everyone:
                self._climb(entrant)
            if is_settled := self.builds == before:
                break
            cycled += self.builds if number > 1 else []
        if self.entrants.arena.levels.anyone_is_best:
            self.stage = "Trying builds with best play"
            for entrant in self.everyone:
                self._take_the_best(entrant, self._even_spreads(entrant), AT_BEST)
        points = (dict(zip(self.budget.stats, build, strict=True)) for build in self.builds)
        bought = self.builds + ([] if is_settled else cycled)
        unsold = [stat for at, stat in enumerate(self.budget.stats) if not any(build[at] for build in bought)]
        builds = Builds(self.budget, dict(zip(self.entrants.names, points, strict=True)), is_settled, unsold)
        return tuple(map(self._sheet, self.everyone, self.builds)), builds

    def _climb(self, entrant: int) -> None:
        """Hill climbing. The first step also tries the even spreads, to get out of a local optimum."""
        far, left = self._even_spreads(entrant), set[Build]()
        while (build := self.builds[entrant]) not in left:
            left.add(build)
            near = self._legal(entrant, [*far, *_neighbours(build)])
            scores = self._scores(entrant, near, ROUGH)
            self._take_the_best(entrant, sorted(near, key=lambda each: -scores[each])[:FINALISTS], CLOSE)
            far = []

    def _take_the_best(self, entrant: int, builds: Sequence[Build], precision: Precision) -> None:
        present = self.builds[entrant]
        scores = self._scores(entrant, list(dict.fromkeys([present, *builds])), precision)
        scores[present] += WORTH_A_CHANGE
        self.builds[entrant] = max(scores, key=lambda build: scores[build])

    def _scores(self, entrant: int, builds: Sequence[Build], precision: Precision) -> dict[Build, float]:
        def score(build: Build) -> float:
            own, others = (entrant, build), [each for each in enumerate(self.builds) if each[0] != entrant]
            lead = fmean(
                self._lead(own, other, precision) - self._lead(other, own, precision) for other in others
            )
            return 0.5 + lead / 4 - PENALTY_FOR_A_STAT * sum(map(bool, build))

        scores = in_parallel(self.stage, score, builds, self.executor.threads, self.executor.job)
        return dict(zip(builds, scores, strict=True))

    def _lead_of(self, hero: tuple[int, Build], enemy: tuple[int, Build], precision: Precision) -> float:
        duel = self.entrants.duel(self._sheet(*hero), self._sheet(*enemy))
        duel = duel if precision.learning else without_best_play(duel)
        odds = sampled_odds(duel, precision, self.executor.effort.seed, self.executor.job)
        return odds.outcomes["victory"] - wins_as_enemy(odds)

    def _sheet_of(self, entrant: int, build: Build) -> Table:
        table = self.entrants.sheets[entrant]
        sheet = self.entrants.read(table, Side.HEROES)
        values: dict[str, Any] = {}
        for stat, points in zip(self.budget.stats, build, strict=True):
            name = sheet.field_names()[stat]
            least = max(0, bounds(type(sheet).model_fields[name])[0])
            values[stat] = points + (getattr(sheet, name) if self.budget.is_on_top else least)
        self.entrants.read(table | values, Side.HEROES)
        return table | values

    def _legal(self, entrant: int, builds: Iterable[Build]) -> list[Build]:
        legal = []
        for build in dict.fromkeys(builds):
            with suppress(BadInput):
                self._sheet(entrant, build)
                legal.append(build)
        return legal

    def _even_spreads(self, entrant: int) -> list[Build]:
        """The points spread evenly over all of the stats, over each one alone, and over each pair."""
        stats = range(len(self.budget.stats))
        groups = [stats, *combinations(stats, 1), *combinations(stats, 2)]
        return self._legal(entrant, map(self._spread_over, groups))

    def _spread_over(self, stats: Sequence[int]) -> Build:
        share, rest = divmod(self.budget.points, len(stats))
        places = range(len(self.budget.stats))
        return tuple(share + (stats.index(stat) < rest) if stat in stats else 0 for stat in places)

    def _first_build(self, entrant: int) -> Build:
        if not (legal := self._even_spreads(entrant)):
            try:
                self._sheet(entrant, self._spread_over(range(len(self.budget.stats))))
            except BadInput as error:
                raise BadInput(f"{self.budget.points:,} points cannot be spent: {error}") from None
        return legal[0]


def _neighbours(build: Build) -> Iterator[Build]:
    """With one, half or all of a stat's points moved to another."""
    for giver, taker in permutations(range(len(build)), 2):
        for moved in sorted({1, build[giver] // 2, build[giver]} - {0}) if build[giver] else ():
            yield tuple(
                points + moved * ((stat == taker) - (stat == giver)) for stat, points in enumerate(build)
            )
