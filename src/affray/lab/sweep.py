"""The odds for every combination of some values."""

import csv
import hashlib
import io
import json
import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any, Unpack

from platformdirs import user_cache_path

from affray import limits
from affray.chances import percent, plus_or_minus
from affray.encounters.encounter import Encounter
from affray.engine.results import Odds
from affray.errors import BadInput, TooLarge
from affray.kit import Outcome
from affray.lab.executor import Executor, Options, execute
from affray.lab.parameters import Parameter, find_parameter, read_variation, with_values
from affray.lab.summary import Summary, chance_text, method_note, rounds_text

FIGHTS_FOR_ONE_POINT = 10_000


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
    parameters, combinations = (
        [parameter for parameter, _ in axes],
        list(product(*(values for _, values in axes))),
    )

    def work(executor: Executor) -> list[Cell]:
        encounters = []
        for number, values in enumerate(combinations):
            executor.job.report("Checking the values", number, len(combinations))
            encounters.append(with_values(encounter, list(zip(parameters, values, strict=True))))
        journal = _Journal(encounter, axes, executor)
        found = journal.read()
        left = [number for number in range(len(encounters)) if number not in found]
        for place, odds in executor.each_odds(
            [encounters[number] for number in left], "Sweeping", len(found)
        ):
            found[left[place]] = odds
            journal.add(left[place], odds)
        journal.path.unlink(missing_ok=True)
        names = [parameter.name for parameter in parameters]
        return [
            Cell(values=dict(zip(names, values, strict=True)), **vars(found[number]))
            for number, values in enumerate(combinations)
        ]

    return execute(work, options, FIGHTS_FOR_ONE_POINT)


def _axes(
    encounter: Encounter, vary: Mapping[str, Iterable[Any]] | Sequence[str]
) -> list[tuple[Parameter, list[Any]]]:
    if isinstance(vary, Mapping):
        given = [(find_parameter(encounter, name), list(values) or None) for name, values in vary.items()]
    else:
        given = [read_variation(encounter, text) for text in ([vary] if isinstance(vary, str) else vary)]
    if not given:
        raise BadInput(f'say what to vary, such as --vary "{encounter.enemies[0].name}.hp=10..30"')
    addresses = [address for parameter, _ in given for address in parameter.addresses]
    for parameter, values in given:
        if values is None:
            raise BadInput(
                f"give the values for {parameter.name}, such as {parameter.name}=10..30 or {parameter.name}=0,5,15"
            )
        if any(addresses.count(address) > 1 for address in parameter.addresses):
            raise BadInput(f"{parameter.name} is varied twice")
    if (cells := math.prod(len(values or ()) for _, values in given)) > limits.SWEEP_CELLS:
        raise TooLarge(f"that is {cells:,} cells, past the limit of {limits.SWEEP_CELLS:,} in a sweep")
    return [(parameter, values or []) for parameter, values in given]


class _Journal:
    """The finished cells of a sweep that is not, under a digest of all that they depend on."""

    def __init__(
        self, encounter: Encounter, axes: list[tuple[Parameter, list[Any]]], executor: Executor
    ) -> None:
        from affray.engine.compiler.program import program_for

        rules = program_for(encounter.played_by(executor.tactics).ruleset).fingerprint
        forms = [form.model_dump() for form in (encounter.rules, *encounter.heroes, *encounter.enemies)]
        what = repr(
            (
                encounter.as_tables(),
                forms,
                encounter.party,
                [(k.name, v) for k, v in axes],
                executor.effort,
                rules,
            )
        )
        folder = user_cache_path("affray", appauthor=False) / "sweeps"
        self.path: Path = folder / f"{hashlib.sha256(what.encode()).hexdigest()[:24]}.jsonl"

    def read(self) -> dict[int, Odds]:
        found = {}
        for line in self.path.read_bytes().splitlines() if self.path.exists() else ():
            with suppress(ValueError):  # the line that was being written when it was stopped
                number, saved = json.loads(line)
                found[number] = Odds.from_json(saved)
        return found

    def add(self, number: int, odds: Odds) -> None:
        with suppress(OSError):  # with nowhere to keep them, the sweep is still worth finishing
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.open("a", encoding="utf-8") as file:
                file.write(f"\n{json.dumps([number, odds.as_json()])}")


def sweep_summary(cells: Sequence[Cell]) -> Summary:
    names = list(cells[0].values)
    if len(names) == 2:
        down, across = (list(dict.fromkeys(str(cell.values[name]) for cell in cells)) for name in names)
        texts = [percent(cell.outcomes["victory"]) for cell in cells]
        rows = [[value, *texts[at * len(across) : (at + 1) * len(across)]] for at, value in enumerate(down)]
        widest = max(cell.margin for cell in cells)
        margin = [f"The widest margin is {plus_or_minus(widest)}."] if widest else []
        title = f"The chance of victory, by {names[0]} (down) and {names[1]} (across)"
        return Summary(title, [["", *across], *rows], [method_note(cells), *margin])
    others = [outcome.key for outcome in Outcome if any(cell.outcomes[outcome.key] for cell in cells)]
    others = [outcome for outcome in others if outcome != "victory"]
    rows = [
        [
            *map(str, cell.values.values()),
            chance_text(cell),
            *(percent(cell.outcomes[o]) for o in others),
            rounds_text(cell),
        ]
        for cell in cells
    ]
    header = [*names, "Victory", *map(str.capitalize, others), "Rounds"]
    return Summary(f"The odds, by {' and '.join(names)}", [header, *rows], [method_note(cells)])


def sweep_csv(cells: Sequence[Cell]) -> str:
    def inert(value: object) -> object:
        """A spreadsheet would run text that begins like a formula."""
        return f"'{value}" if isinstance(value, str) and value.startswith(("=", "+", "-", "@")) else value

    text = io.StringIO()
    rows: list[list[Any]] = [
        [*cell.values.values(), *cell.outcomes.values(), cell.mean_rounds, cell.margin, cell.method]
        for cell in cells
    ]
    header = [*cells[0].values, *cells[0].outcomes, "mean_rounds", "margin", "method"]
    csv.writer(text, lineterminator="\n").writerows(map(inert, row) for row in [header, *rows])
    return text.getvalue()
