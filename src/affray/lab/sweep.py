"""The odds for every combination of some values."""

import csv
import io
import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, Unpack

from affray import limits
from affray.chances import percent
from affray.encounters.encounter import Encounter
from affray.engine.results import Odds
from affray.errors import BadInput, TooLarge
from affray.kit import Outcome
from affray.lab.changes import with_values
from affray.lab.checkpoint import Checkpoint
from affray.lab.executor import FIGHTS_FOR_ONE_POINT, Executor, Options, execute
from affray.lab.parameters import find_parameter, usual_parameter
from affray.lab.summary import (
    Summary,
    basis_notes,
    chance_of,
    chance_text,
    has_a_party,
    no_effect_note,
    rounds_text,
)
from affray.lab.variations import Variation, read_variations, require_distinct, value_text, values_needed
from affray.lab.versions import version_of
from affray.spelling import inert_cell


@dataclass(frozen=True, kw_only=True)
class Cell(Odds):
    values: dict[str, Any]

    def as_json(self) -> dict[str, Any]:
        return {"values": self.values} | super().as_json()


def sweep(
    encounter: Encounter, vary: Mapping[str, Iterable[Any]] | Sequence[str], **options: Unpack[Options]
) -> list[Cell]:
    """`vary` is as `{"Guard.attack": range(14, 21)}`, or as `["Guard.attack=14..20"]`.

    A sweep that is stopped keeps its finished cells, and the same call goes on from there.
    """
    axes = _axes(encounter, vary)
    parameters, combinations = [axis.parameter for axis in axes], list(product(*(a.values for a in axes)))

    def work(executor: Executor) -> list[Cell]:
        executor, encounters = executor.sharing(len(combinations)), []
        for number, values in enumerate(combinations):
            executor.job.report("Checking the values", number, len(combinations))
            encounters.append(with_values(encounter, list(zip(parameters, values, strict=True))))
        checkpoint = _checkpoint(executor, encounter, axes)
        found = checkpoint.read()
        left = [number for number in range(len(encounters)) if number not in found]
        for place, odds in executor.each_odds(
            [encounters[number] for number in left], "Sweeping", len(found)
        ):
            found[left[place]] = odds
            checkpoint.add(left[place], odds)
        checkpoint.discard()
        names = [parameter.name for parameter in parameters]
        return [
            Cell(values=dict(zip(names, values, strict=True)), **vars(found[number]))
            for number, values in enumerate(combinations)
        ]

    return execute(work, options, FIGHTS_FOR_ONE_POINT)


def _axes(encounter: Encounter, vary: Mapping[str, Iterable[Any]] | Sequence[str]) -> list[Variation]:
    if isinstance(vary, Mapping):
        axes = [Variation(find_parameter(encounter, name), list(values)) for name, values in vary.items()]
        require_distinct([axis.parameter for axis in axes])
    else:
        axes = read_variations(encounter, vary)
    if not axes:
        raise BadInput(f"say what to vary, such as {usual_parameter(encounter).name}=10..30")
    for parameter, values in axes:
        if not values:
            raise values_needed(parameter)
    if (cells := math.prod(len(axis.values) for axis in axes)) > limits.SWEEP_CELLS:
        raise TooLarge(f"that is {cells:,} cells, past the limit of {limits.SWEEP_CELLS:,} in a sweep")
    return axes


def _checkpoint(executor: Executor, encounter: Encounter, axes: Sequence[Variation]) -> Checkpoint:
    played = encounter.played_by(executor.tactics)
    varying = [(parameter.addresses, values) for parameter, values in axes]
    return Checkpoint((version_of(played), played.as_tables(), played.levels, varying, executor.effort))


def without_effect(names: Sequence[str], results: Mapping[Any, Odds]) -> list[str]:
    """The names whose value never mattered, in results that are keyed by a value for each name."""

    def figures(odds: Odds) -> Hashable:
        return tuple(
            round(figure, 9) for figure in (*odds.outcomes.values(), odds.nobody_falls, odds.mean_rounds or 0)
        )

    idle = []
    for number, name in enumerate(names):
        alike = defaultdict[Hashable, list[Hashable]](list)
        for values, odds in results.items():
            alike[values[:number], values[number + 1 :]].append(figures(odds))
        if len(alike) < len(results) and all(len(set(group)) == 1 for group in alike.values()):
            idle.append(name)
    return idle


def sweep_warnings(cells: Sequence[Cell]) -> list[str]:
    by_values = {tuple(map(repr, cell.values.values())): cell for cell in cells}
    return [no_effect_note(name) for name in without_effect(list(cells[0].values), by_values)]


def sweep_summary(cells: Sequence[Cell]) -> Summary:
    names, notes = list(cells[0].values), [*sweep_warnings(cells), *basis_notes(cells)]
    if len(names) == 2:
        grid = defaultdict[str, dict[str, str]](dict)
        for cell in cells:
            down, across = map(value_text, cell.values.values())
            grid[down][across] = chance_text(cell)
        rows = [["", *grid[down]], *([value, *row.values()] for value, row in grid.items())]
        return Summary(f"The chance of victory, by {names[0]} (down) and {names[1]} (across)", rows, notes)
    others = [outcome.key for outcome in Outcome if any(cell.outcomes[outcome.key] for cell in cells)]
    others = [outcome for outcome in others if outcome != "victory"]
    others += ["nobody_falls"] * any(map(has_a_party, cells))
    rows = [
        [
            *map(value_text, cell.values.values()),
            chance_text(cell),
            *(percent(chance_of(cell, what)) for what in others),
            rounds_text(cell),
        ]
        for cell in cells
    ]
    header = [*names, "Victory", *(what.capitalize().replace("_", " ") for what in others), "Rounds"]
    return Summary(f"The odds, by {' and '.join(names)}", [header, *rows], notes)


def sweep_csv(cells: Sequence[Cell]) -> str:
    text = io.StringIO()
    rows: list[list[Any]] = [
        [*cell.values.values(), *cell.outcomes.values(), cell.mean_rounds, cell.margin, cell.method]
        for cell in cells
    ]
    header = [*cells[0].values, *cells[0].outcomes, "mean_rounds", "margin", "method"]
    inert = ([inert_cell(each) if isinstance(each, str) else each for each in row] for row in [header, *rows])
    csv.writer(text, lineterminator="\n").writerows(inert)
    return text.getvalue()
