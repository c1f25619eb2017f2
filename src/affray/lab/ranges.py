"""An encounter's range: its odds from careless heroes to each side at its best."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from affray.chances import percent
from affray.encounters.encounter import Encounter
from affray.engine.ranges import each_of_range
from affray.engine.results import Odds
from affray.kit import Side
from affray.kit.levels import STANDARD
from affray.lab.executor import Executor
from affray.lab.summary import Summary, chance_text, learning_notes, loss_of, method_note, rounds_text

Range = Mapping[str, Odds]
"""By the names of the parts that are known so far."""

TITLES = {
    "standard": "standard tactics",
    "heroes_careless": "heroes careless",
    "heroes_best": "heroes at their best",
    "enemies_best": "enemies at their best",
}


def range_of(executor: Executor, encounter: Encounter, known: Odds | None = None) -> Range:
    """Whatever levels it is played at. `known` are its odds at those, if they have been worked out."""
    *_, whole = range_in_stages(executor, encounter, known)
    return whole


def range_in_stages(executor: Executor, encounter: Encounter, known: Odds | None = None) -> Iterator[Range]:
    played, effort, found = encounter.played_by(executor.tactics), executor.effort, dict[str, Odds]()
    standard = known if played.levels == STANDARD else None
    if effort.method == "exact":  # best play can have far more states than were asked to be listed
        effort = replace(effort, method="auto")
    parts = each_of_range(replace(played, levels=STANDARD), effort, executor.threads, executor.job, standard)
    for part, odds in parts:
        found[part] = odds
        yield {part: found[part] for part in TITLES if part in found}


def best_in(found: Range, side: Side) -> Odds:
    return found[f"{side.key}_best"]


def range_as_json(found: Range) -> dict[str, Any]:
    return {part: odds.as_json() for part, odds in found.items()}


def range_summary(found: Range) -> Summary:
    rows = [
        [
            TITLES[part] + " (learned)" * bool(odds.learned_from),
            chance_text(odds),
            percent(odds.nobody_falls),
            percent(loss_of(odds)),
            rounds_text(odds),
        ]
        for part, odds in found.items()
    ]
    results, chances = list(found.values()), [odds.outcomes["victory"] for odds in found.values()]
    lowest, highest = percent(min(chances)), percent(max(chances))
    span = (
        f"from {lowest} to {highest}, by how it is played"
        if lowest != highest
        else f"{lowest} at every level"
    )
    return Summary(
        f"The range: victory is {span}",
        [["Play", "Victory", "Nobody falls", "Loss", "Rounds"], *rows],
        [*learning_notes(results), method_note(results)],
    )
