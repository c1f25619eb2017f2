"""Searching for line-ups that meet a goal: first their numbers, and then their HP."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from random import Random
from statistics import median
from typing import NamedTuple

from affray import limits
from affray.encounters.encounter import Encounter
from affray.engine.job import Item, Job, Result
from affray.engine.results import Odds
from affray.kit import Sheet
from affray.lab.check import length_findings
from affray.lab.difficulty import Goal
from affray.lab.doomed import doomed_in, survival
from affray.lab.lineups import Group, Lineup, Pool, Shape, Template
from affray.lab.sampling import Precision, find_sign_change, in_parallel, sampled_odds, without_best_play
from affray.lab.summary import heroes_in
from affray.lab.threat import MOST_TRIED, enemy_sheet, even_number

HP_PERCENTS = range(85, 116)
SCREENING, ROUGH, CLOSE = Precision(60, 0), Precision(300, 0.08, "auto"), Precision(3_000, 0.15, "auto")
MOST_SCREENED = 500
NEAR_ENOUGH, SAFELY_WITHIN = 0.5, 0.75
"""As a goal measures errors. They leave room for the margin."""
CHANCE_MOVED_BY_HP = 0.12
"""About how far the chance of victory can be moved within `HP_PERCENTS`."""
ERROR_PREFERRED = -0.5
"""A little too hard, so that HP is lowered and not raised."""
CROWD = 12


class Breadth(NamedTuple):
    templates: int
    """Of each kind."""
    tried: int
    """This and the next, of each shape."""
    wanted: int


USUAL_BREADTH, BREADTH_AT_BEST = Breadth(8, 6, 2), Breadth(3, 3, 1)


class Candidate(NamedTuple):
    lineup: Lineup
    odds: Odds


class LineupSearch:
    def __init__(
        self, party: Encounter, monsters: Sequence[Sheet], goal: Goal, seed: int, threads: int, job: Job
    ) -> None:
        self.party, self.monsters, self.goal = party, monsters, goal
        self.seed, self.threads, self.job, self.random = seed, threads, job, Random(seed)
        self.breadth = BREADTH_AT_BEST if party.levels.anyone_is_best else USUAL_BREADTH
        self.room = min(MOST_TRIED, limits.FIGHTERS - sum(hero.count for hero in party.heroes))
        self._sampled = cache(
            lambda lineup, precision: sampled_odds(self.encounter(lineup), precision, seed, job)
        )

    def run(self, tags: Sequence[frozenset[str]]) -> dict[Shape, list[Candidate]]:
        """Of each shape, the best first. Some may miss the goal."""
        self.pool = pool = Pool(self._shares(), tags, sum(hero.count for hero in self.party.heroes))
        templates = pool.templates(self.breadth.templates, self.random)
        tried = self.each(
            "Trying line-ups", lambda each: self._errors_by_number(each, pool.likely_number(each)), templates
        )
        lineups = [
            template.filled(n) for template, numbers in zip(templates, tried, strict=True) for n in numbers
        ]
        nearest = sorted(
            dict.fromkeys(lineups), key=lambda lineup: self._priority(self._sampled(lineup, ROUGH))
        )
        by_shape = [[lineup for lineup in nearest if pool.shape_of(lineup) is shape] for shape in Shape]
        return dict(zip(Shape, self.each("Trimming HP", self._best_of, by_shape), strict=True))

    def encounter(self, lineup: Lineup) -> Encounter:
        return replace(self.party, enemies=tuple(map(self._sheet, self.in_order(lineup))), secret=())

    def in_order(self, lineup: Lineup) -> list[Group]:
        return sorted(lineup, key=lambda group: -self.monsters[group.monster].hp)

    def with_hp_tuned(self, lineup: Lineup, odds_of: Callable[[Lineup], Odds]) -> Candidate:
        """Everyone's HP moves alike. If the odds step over the goal, each kind's then moves alone, and
        then that of only some of a kind."""
        found = {lineup: odds_of(lineup)}

        def error_of(lineup: Lineup) -> float:
            found[lineup] = odds = found.get(lineup) or odds_of(lineup)
            return self.goal.error(odds)

        def nearest() -> Lineup:
            return min(found, key=lambda each: abs(error_of(each)))

        def move(start: Lineup, places: range) -> bool:
            """Whether the goal is within the reach of those groups."""
            before, moved, after = (
                start[: places.start],
                start[places.start : places.stop],
                start[places.stop :],
            )

            def at(percent: int) -> Lineup:
                return tuple(self._with_hp(group, percent) for group in moved)

            errors = find_sign_change(
                lambda percent: error_of(before + at(percent) + after),
                HP_PERCENTS,
                moved[0].hp_percent,
                NEAR_ENOUGH,
            )
            if not (
                steps := [percent for percent in errors if errors[percent] >= 0 > errors.get(percent + 1, 0)]
            ):
                return False
            if len(moved) == 1 and abs(error_of(nearest())) > NEAR_ENOUGH:
                [lower], [higher], number = at(steps[0]), at(steps[0] + 1), moved[0].number
                find_sign_change(
                    lambda some: error_of(
                        (*before, higher._replace(number=some), lower._replace(number=number - some), *after)
                    ),
                    range(1, number),
                    number // 2,
                    NEAR_ENOUGH,
                )
            return True

        if abs(error_of(lineup)) > NEAR_ENOUGH and move(lineup, range(len(lineup))) and len(lineup) > 1:
            start = nearest()
            for place in range(len(start)):
                if abs(error_of(nearest())) > NEAR_ENOUGH:
                    move(start, range(place, place + 1))
        return Candidate(nearest(), found[nearest()])

    def corrected(self, found: Candidate, odds_of: Callable[[Lineup], Odds]) -> Candidate:
        """By the odds that will be shown. Best play that is learned in full can be far from the brief kind."""
        lineup, odds_of = found.lineup, cache(odds_of)
        if abs(self.goal.error(odds_of(lineup))) <= SAFELY_WITHIN:
            return Candidate(lineup, odds_of(lineup))
        if not self._can_hp_reach_goal(odds_of(lineup)):
            most = max(lineup, key=lambda group: group.number)
            template = Template(
                tuple(group for group in lineup if group.monster != most.monster), most.monster
            )
            errors = self._errors_by_number(template, most.number, odds_of)
            lineup = template.filled(min(errors, key=lambda number: abs(errors[number])))
        return self.with_hp_tuned(lineup, odds_of)

    def drawbacks(self, found: Candidate) -> tuple[float, ...]:
        """A sort key: the less, the better a fight it is."""
        lineup, odds = found
        if not self.goal.is_met_by(odds):
            return (abs(self.goal.error(odds)),)
        changes = [group.hp_percent - 100 for group in lineup]
        penalty = (
            max(0, sum(group.number for group in lineup) / CROWD - 1)
            + max(max(changes) / 10, -min(changes) / 50)
            + abs(self.goal.victory.error(odds.outcomes["victory"])) / 3
            - min(survival(hero, odds) for hero in heroes_in(odds))
        )
        return 0, len(length_findings(odds)), len(doomed_in(odds)), penalty

    def each(self, stage: str, work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
        return in_parallel(stage, work, items, self.threads, self.job)

    def _shares(self) -> dict[int, float]:
        """Guessed for an even fight from a few fights against each, and scaled to the goal by trying three."""

        def even(monster: int) -> float:
            pair = without_best_play(self.encounter((Group(monster, number),)))
            return even_number(sampled_odds(pair, SCREENING, self.seed, self.job), number)

        def scale(monster: int) -> float:
            errors = self._errors_by_number(Template((), monster), round(evens[monster]))
            return (max((number for number in errors if errors[number] >= 0), default=0) + 0.5) / evens[
                monster
            ]

        number, everyone = min(2, self.room), range(len(self.monsters))
        screened = sorted(self.random.sample(everyone, min(MOST_SCREENED, len(everyone))))
        evens = dict(zip(screened, self.each("Trying each monster", even, screened), strict=True))
        typical = sorted(evens, key=lambda monster: abs(math.log(evens[monster] / 4)))[:3]
        usable = [monster for monster in typical if 1 <= evens[monster] <= self.room]
        factor = median(self.each("Trying line-ups", scale, usable) or [1])
        return {monster: 1 / (factor * number) for monster, number in evens.items()}

    def _errors_by_number(
        self, template: Template, guess: int, odds_of: Callable[[Lineup], Odds] | None = None
    ) -> dict[int, float]:
        """The error with each number that was tried."""
        numbers = range(1, self.room - sum(group.number for group in template.fixed) + 1)
        odds_of = odds_of or (lambda lineup: self._sampled(lineup, ROUGH))
        return find_sign_change(
            lambda number: self.goal.error(odds_of(template.filled(number))), numbers, guess
        )

    def _can_hp_reach_goal(self, odds: Odds) -> bool:
        least, most = self.goal.victory
        return abs(self.goal.error(odds)) <= max(1, 2 * CHANCE_MOVED_BY_HP / (most - least))

    def _priority(self, odds: Odds) -> tuple[float, ...]:
        """A sort key. Of those that a change of HP is likely to bring to the goal, the better fights come first."""
        error = self.goal.error(odds)
        if not self._can_hp_reach_goal(odds):
            return (abs(error),)
        return 0, len(length_findings(odds)), len(doomed_in(odds)), abs(error - ERROR_PREFERRED)

    def _best_of(self, lineups: Sequence[Lineup]) -> list[Candidate]:
        found: list[Candidate] = []
        for lineup in lineups[: self.breadth.tried]:
            found.append(self.with_hp_tuned(lineup, lambda each: self._sampled(each, CLOSE)))
            if sum(self.goal.is_met_by(one.odds) for one in found) == self.breadth.wanted:
                break
        return sorted(found, key=self.drawbacks)

    def _with_hp(self, group: Group, percent: int) -> Group:
        """Of the percentages that give the same HP, the one nearest to 100, so that none is tried twice."""
        hp = self._hp(group._replace(hp_percent=percent))
        alike = (each for each in HP_PERCENTS if self._hp(group._replace(hp_percent=each)) == hp)
        return group._replace(hp_percent=min(alike, key=lambda each: abs(each - 100)))

    def _hp(self, group: Group) -> int:
        usual = self.monsters[group.monster].hp
        return min(limits.STAT, usual + int(usual * (group.hp_percent - 100) / 100))

    def _sheet(self, group: Group) -> Sheet:
        monster, hp = self.monsters[group.monster], self._hp(group)
        changes = {"count": group.number} if group.number > 1 else {}
        return enemy_sheet(monster.stated() | changes | ({"hp": hp} if hp != monster.hp else {}), self.party)
