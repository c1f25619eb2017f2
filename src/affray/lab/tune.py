"""The values that bring the chance of victory, or that nobody falls, nearest to a target."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from enum import auto
from typing import Any, Unpack

from affray import limits
from affray.chances import percent
from affray.encounters.encounter import Encounter
from affray.engine.results import Odds
from affray.errors import BadInput
from affray.kit import Choice
from affray.lab.changes import varied
from affray.lab.check import length_findings
from affray.lab.executor import FIGHTS_FOR_ONE_POINT, Executor, Options, execute
from affray.lab.owners import owners_in
from affray.lab.parameters import Parameter, parameter_of
from affray.lab.ranges import Range, range_as_json, range_of
from affray.lab.summary import Summary, basis_notes, chance_of, chance_text, margin_for, no_effect_note
from affray.lab.sweep import Cell, without_effect
from affray.lab.value_search import Axis, Search
from affray.lab.variations import Variation, read_variations, value_text, values_needed
from affray.spelling import quoted

CLOSE_ENOUGH = 0.025
FURTHER = 4
"""With no range given, it looks up to this many times the present value, and twice more as far again."""
MOST_OF_A_KIND = 50
NEVER_ENDS_FROM = 0.95


class TunedChance(Choice):
    """What the target is the chance of."""

    VICTORY = auto()
    NOBODY_FALLS = auto()


@dataclass(frozen=True, kw_only=True)
class Tuning(Cell):
    aim: str
    """`victory` or `nobody_falls`."""
    target: float
    reached: bool
    """The chance is within 2.5 points of the target, or within its margin."""
    lowest: float
    highest: float
    """The chances among the values tried."""
    tried: int
    before: dict[str, Any]
    no_effect: list[str]
    """What was varied, and made no difference."""
    range: Range = field(default_factory=dict)
    """With these values."""

    def as_json(self) -> dict[str, Any]:
        return super().as_json() | {"range": range_as_json(self.range)}


def tune(
    encounter: Encounter,
    target: float | str = 0.75,
    vary: str | Sequence[str] | None = None,
    *,
    aim: str = "victory",
    **options: Unpack[Options],
) -> Tuning:
    """`vary` is a name or several, with values if you like: `Guard.hp` or `Guard.hp=10..40`. Without it,
    every enemy's HP is scaled alike. `aim` is `victory` or `nobody_falls`."""
    return with_range(encounter, nearest_values(encounter, target, vary, aim=aim, **options), **options)


def with_range(encounter: Encounter, tuning: Tuning, **options: Unpack[Options]) -> Tuning:
    tuned = varied(encounter, tuning.values)
    odds = Odds(**{each.name: getattr(tuning, each.name) for each in fields(Odds)})
    return replace(tuning, range=execute(lambda executor: range_of(executor, tuned, odds), options, None))


def nearest_values(
    encounter: Encounter,
    target: float | str = 0.75,
    vary: str | Sequence[str] | None = None,
    *,
    aim: str = "victory",
    **options: Unpack[Options],
) -> Tuning:
    """As `tune`, without the range."""
    goal, what = read_chance(target), TunedChance.named(aim).key
    variations = read_variations(encounter, vary or [])
    axes = [_axis(encounter, variation) for variation in variations] or [_all_enemies(encounter)]

    def work(executor: Executor) -> Tuning:
        if not variations:
            _require_an_end(executor.odds(encounter), "as it stands")
        search = Search(executor, encounter, axes, lambda odds: chance_of(odds, what) - goal)
        best = search.run()
        odds, settings = search.found[best], search.settings_at(best)
        _require_an_end(odds, "with the values that come nearest")
        chances = [chance_of(each, what) for each in search.found.values()]
        return Tuning(
            **vars(odds),
            values={parameter.name: value for parameter, value in settings},
            before={parameter.name: parameter.value for parameter, _ in settings},
            aim=what,
            target=goal,
            reached=search.miss(best) <= max(CLOSE_ENOUGH, margin_for(odds, what)),
            lowest=min(chances),
            highest=max(chances),
            tried=len(chances),
            no_effect=without_effect([each.parameter.name for each in variations], search.found),
        )

    return execute(work, options, FIGHTS_FOR_ONE_POINT)


def read_chance(written: float | str) -> float:
    """`75%`, `75` and `0.75` are the same."""
    found = re.fullmatch(r"\s*(\d*\.?\d+)\s*(%?)\s*", str(written))
    if not found or float(found[1]) > 100:
        raise BadInput(f"the target should be a chance such as 75%, not {quoted(written)}")
    return float(found[1]) / (100 if found[2] or float(found[1]) > 1 else 1)


def _require_an_end(odds: Odds, when: str) -> None:
    if odds.is_practically_endless or odds.outcomes["stalemate"] >= NEVER_ENDS_FROM:
        raise BadInput(
            f"this fight cannot be tuned: {when}, it never ends. Make sure that damage outruns armor and "
            "healing on at least one side, or tune one of those"
        )


def _axis(encounter: Encounter, variation: Variation) -> Axis:
    parameter, values = variation
    reaches = [len(values)]
    if not values:
        values, reaches = _open_range(encounter, parameter)
    return Axis(values, lambda value: [(parameter, value)], _nearest(values, parameter.value), reaches)


def _open_range(encounter: Encounter, parameter: Parameter) -> tuple[range, list[int]]:
    if not (legal := parameter.whole_numbers):
        raise values_needed(parameter)
    now, most = parameter.value or 0, legal[-1]
    if parameter.is_a_count:
        others = sum(sheet.count for sheet in encounter.sheets) - now
        most = min(max(MOST_OF_A_KIND, now), (limits.FIGHTERS - others) // len(parameter.addresses))
    return _widening(max(legal.start, min(0, now - 10)), max(abs(now), 3), most)


def _widening(first: int, size: int, most: int) -> tuple[range, list[int]]:
    lasts = [max(first, min(most, size * FURTHER**times)) for times in (1, 2, 3)]
    return range(first, lasts[-1] + 1), [last - first + 1 for last in lasts]


def _nearest(values: Sequence[Any], now: Any) -> int:
    if now in values:
        return values.index(now)
    numbers = [value for value in values if type(value) is type(now) is int]
    return values.index(min(numbers, key=lambda value: abs(value - now))) if numbers else 0


def _all_enemies(encounter: Encounter) -> Axis:
    """The values are the toughest enemy's HP, which the others' follow."""
    sheets = owners_in(encounter).sheets[len(encounter.heroes) :][: len(encounter.enemies)]
    parameters = [parameter_of(encounter, sheet, "hp") for sheet in sheets]
    toughest = max(parameter.value for parameter in parameters)
    values, reaches = _widening(1, toughest, limits.STAT)
    return Axis(
        values,
        lambda hp: [(parameter, max(1, round(parameter.value * hp / toughest))) for parameter in parameters],
        values.index(toughest),
        reaches,
    )


def tuning_summary(tuning: Tuning) -> Summary:
    rows = [[name, value_text(tuning.before[name]), value_text(to)] for name, to in tuning.values.items()]
    target, chance = percent(tuning.target), chance_text(tuning, tuning.aim)
    what = str(TunedChance.named(tuning.aim))
    notes = [
        *map(no_effect_note, tuning.no_effect),
        *(finding.message for finding in length_findings(tuning)),
        f"Values tried: {tuning.tried}.",
        *basis_notes([tuning]),
    ]
    if tuning.reached:
        return Summary(
            f"{what.capitalize()} {chance}, for a target of {target}", [["Set", "From", "To"], *rows], notes
        )
    why = "The odds step over it, so try varying something finer."
    if not tuning.lowest <= tuning.target <= tuning.highest:
        why = f"The values tried give from {percent(tuning.lowest)} to {percent(tuning.highest)}."
    aimed = f" that {what}" * (tuning.aim != TunedChance.VICTORY.key)
    title = f"The target of {target}{aimed} cannot be reached: the nearest is {chance}"
    return Summary(title, [["Set", "From", "To"], *rows], [why, *notes])
