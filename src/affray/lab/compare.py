"""Differences: between two encounters, for a point more of each stat, and for each of our rulings."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Unpack

from affray.chances import plus_or_minus
from affray.encounters.adventure import Adventure
from affray.encounters.encounter import Encounter
from affray.encounters.reading import Outline, read_outline
from affray.encounters.settings import house_rules_over
from affray.engine.results import Odds, margin_of
from affray.errors import BadInput
from affray.lab.changes import with_values
from affray.lab.executor import FIGHTS_FOR_SMALL_DIFFERENCES, Executor, Options, execute
from affray.lab.owners import Owner, owners_in
from affray.lab.parameters import parameter_of, summons_in
from affray.lab.summary import Summary, basis_notes, chance_of, chance_text, has_a_party, rounds_text
from affray.lab.versions import reward_survey

ROUNDING = 1e-9
LEARNING_VARIES_BY = 0.015
"""From one seed to the next, and so between two encounters that differ in nothing that matters."""


@dataclass(frozen=True)
class Comparison:
    what: str
    first: Odds
    second: Odds

    def difference(self, outcome: str = "victory") -> float:
        return chance_of(self.second, outcome) - chance_of(self.first, outcome)

    def margin(self, outcome: str = "victory") -> float:
        return margin_between((odds, chance_of(odds, outcome)) for odds in (self.first, self.second))

    def is_beyond_margin(self, outcome: str = "victory") -> bool:
        return abs(self.difference(outcome)) > self.margin(outcome) + ROUNDING

    def as_json(self) -> dict[str, Any]:
        return {
            "what": self.what,
            "difference": {outcome: self.difference(outcome) for outcome in self.first.outcomes},
            "margin": self.margin(),
            "beyond_margin": self.is_beyond_margin(),
            "first": self.first.as_json(),
            "second": self.second.as_json(),
        }


def margin_between(chances: Iterable[tuple[Odds, float]]) -> float:
    """As if they were independent. They share their dice, which tends to bring them closer."""
    margins = []
    for odds, chance in chances:
        margins += [
            margin_of(chance, odds.fights) if odds.fights else 0,
            LEARNING_VARIES_BY * bool(odds.learned_from),
        ]
    return math.hypot(*margins)


def compare(first: Encounter, second: Encounter, **options: Unpack[Options]) -> Comparison:
    what = first.name if first.name == second.name else f"{first.name}, then {second.name}"
    return execute(
        lambda executor: Comparison(what, *executor.all_odds([first, second], "Comparing")), options, None
    )


def stat_worth(encounter: Encounter, **options: Unpack[Options]) -> list[Comparison]:
    """What one more point of each number on each sheet does to the odds, the largest first."""
    return execute(lambda executor: weigh_stats(executor, encounter), options, FIGHTS_FOR_SMALL_DIFFERENCES)


def weigh_stats(executor: Executor, encounter: Encounter) -> list[Comparison]:
    from affray.engine.compiler.program import program_for

    names = program_for(encounter.played_by(executor.tactics).ruleset).survey.names

    if isinstance(encounter, Adventure):
        names = names | reward_survey(encounter.ruleset).names

    def as_rules_see(version: Encounter) -> object:
        return [
            [value for name, value in sheet if name in names] for sheet in version.heroes + version.enemies
        ]

    def raised(owner: Owner) -> Iterator[tuple[str, Encounter]]:
        for key, value in owner.forms[0].form.model_dump().items():
            if type(value) is int:
                parameter = parameter_of(encounter, owner, key)
                if not parameter.is_a_count:
                    with suppress(BadInput):  # it is as high as it can be
                        yield parameter.name, with_values(encounter, [(parameter, value + 1)])

    as_it_stands, changed = as_rules_see(encounter), dict[str, Encounter]()
    for owner in owners_in(encounter).sheets[: len(encounter.heroes + encounter.enemies)]:
        changed |= {stat: version for stat, version in raised(owner) if as_rules_see(version) != as_it_stands}
    for owner in summons_in(encounter):
        changed.update(raised(owner))
    return _against(executor, encounter, changed, "Trying each stat")


def ruling_weight(encounter: Encounter, **options: Unpack[Options]) -> list[Comparison]:
    """What each other reading of a ruling does to the odds, the largest first."""
    ruleset, tables, changed = encounter.ruleset, encounter.as_tables(), {}
    for question, house_rules in ruleset.readings:
        rules = house_rules_over(ruleset, tables["house_rules"], house_rules)
        changed[question] = replace(
            read_outline(ruleset, Outline.model_validate(tables | {"house_rules": rules}), fresh=False),
            party=encounter.party,
            levels=encounter.levels,
        )
    return execute(
        lambda executor: _against(executor, encounter, changed, "Trying each ruling"),
        options,
        FIGHTS_FOR_SMALL_DIFFERENCES,
    )


def _against(
    executor: Executor, encounter: Encounter, changed: dict[str, Encounter], stage: str
) -> list[Comparison]:
    executor = executor.sharing(1 + len(changed)).within_budget(encounter, 1 + len(changed))
    usual, *others = executor.all_odds([encounter, *changed.values()], stage)
    comparisons = [Comparison(what, usual, odds) for what, odds in zip(changed, others, strict=True)]
    return sorted(comparisons, key=lambda comparison: -round(abs(comparison.difference()), 9))


def points_text(comparison: Comparison, outcome: str = "victory") -> str:
    margin = comparison.margin(outcome)
    return f"{100 * comparison.difference(outcome):+z.1f}" + (f" {plus_or_minus(margin)}" if margin else "")


def comparison_summary(comparison: Comparison) -> Summary:
    first, second = comparison.first, comparison.second
    shown = [
        each for each in first.outcomes if each == "victory" or first.outcomes[each] or second.outcomes[each]
    ]
    rows = [
        [
            what.replace("_", " "),
            chance_text(first, what),
            chance_text(second, what),
            points_text(comparison, what),
        ]
        for what in shown + ["nobody_falls"] * (has_a_party(first) or has_a_party(second))
    ]
    if comparison.is_beyond_margin():
        likelier = "more" if comparison.difference() > 0 else "less"
        verdict = f"Victory is {likelier} likely in the second" + ", by more than the margin" * bool(
            comparison.margin()
        )
    else:
        verdict = (
            "The difference in victory is within the margin"
            if comparison.margin()
            else "Victory is just as likely"
        )
    table = [
        ["", "First", "Second", "Difference, in points"],
        *rows,
        ["rounds", rounds_text(first), rounds_text(second), ""],
    ]
    return Summary(comparison.what, table, [f"{verdict}.", *basis_notes([first, second])])


def effects_summary(title: str, heading: str, comparisons: Sequence[Comparison]) -> Summary:
    clear = [comparison for comparison in comparisons if comparison.is_beyond_margin()]
    rows = [[one.what, points_text(one), chance_text(one.second)] for one in clear]
    rest = [comparison.what for comparison in comparisons if not comparison.is_beyond_margin()]
    notes = [f"No difference beyond the margin: {'; '.join(rest)}."] * bool(rest)
    if comparisons:
        results = [comparisons[0].first, *(comparison.second for comparison in comparisons)]
        notes += [f"As it stands, victory is {chance_text(results[0])}.", *basis_notes(results)]
    return Summary(
        title,
        [[heading, "Change, in points", "Victory"], *rows] if rows else [],
        notes
        or ["There is nothing to weigh: no stat or ruling of this system can be changed in this fight."],
    )


def stats_summary(comparisons: Sequence[Comparison]) -> Summary:
    return effects_summary("What one more point of each stat is worth", "Stat", comparisons)


def rulings_summary(comparisons: Sequence[Comparison]) -> Summary:
    return effects_summary("How much our rulings matter", "If instead", comparisons)
