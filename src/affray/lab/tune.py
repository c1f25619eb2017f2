"""The value that brings the chance of victory nearest to a target."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Unpack

import tomlkit
from pydantic import TypeAdapter

from affray import limits
from affray.chances import percent
from affray.encounters.encounter import Encounter
from affray.engine.results import Odds
from affray.errors import BadInput
from affray.kit.forms import bounds, fold_keys
from affray.lab.executor import Executor, Options, execute
from affray.lab.parameters import Parameter, find_parameter, put, read_variation, with_values
from affray.lab.summary import Summary, chance_text, method_note
from affray.lab.sweep import FIGHTS_FOR_ONE_POINT, Cell
from affray.spelling import quoted

Settings = list[tuple[Parameter, Any]]

FIRST_LOOKS = 12
CLOSE_ENOUGH = 0.025
STATES_FOR_TRYING_ALL = 8_000_000
FURTHER = 4
"""With no range given, it looks up to this many times the present value, and twice more as far again."""
MOST_OF_A_KIND = 50


@dataclass(frozen=True, kw_only=True)
class Tuning(Cell):
    target: float
    reached: bool
    """The chance is within 2.5 points of the target, or within its margin."""
    lowest: float
    highest: float
    """The chances of victory among the values tried."""
    tried: int
    before: dict[str, Any]


def tune(
    encounter: Encounter, target: float | str = 0.75, vary: str | None = None, **options: Unpack[Options]
) -> Tuning:
    """`vary` is a name, with a range if you like: `Guard.hp` or `Guard.hp=10..40`. Without it, every
    enemy's HP is scaled alike."""
    goal = read_chance(target)
    ranges, settings_for = _one_parameter(encounter, vary) if vary else _all_enemies(encounter)

    def work(executor: Executor) -> Tuning:
        search = _Search(executor, goal, lambda value: with_values(encounter, settings_for(value)))
        for values in ranges:
            search.over(values)
            if not search.improves_toward(values[-1]):
                break
        chances = [odds.outcomes["victory"] for odds in search.found.values()]
        # Of values that are equally good, the one that changes least.
        best = min(
            search.found, key=lambda value: (round(search.miss(value), 9), _change(settings_for(value)))
        )
        odds, settings = search.found[best], settings_for(best)
        return Tuning(
            **vars(odds),
            values={parameter.name: value for parameter, value in settings},
            before={parameter.name: parameter.value for parameter, _ in settings},
            target=goal,
            reached=search.miss(best) <= max(CLOSE_ENOUGH, odds.margin),
            lowest=min(chances),
            highest=max(chances),
            tried=len(chances),
        )

    return execute(work, options, FIGHTS_FOR_ONE_POINT)


def read_chance(written: float | str) -> float:
    """`75%`, `75` and `0.75` are the same."""
    found = re.fullmatch(r"\s*(\d*\.?\d+)\s*(%?)\s*", str(written))
    if not found or float(found[1]) > 100:
        raise BadInput(f"the target should be a chance such as 75%, not {quoted(written)}")
    return float(found[1]) / (100 if found[2] or float(found[1]) > 1 else 1)


class _Search:
    """Odds go in steps and can turn back, so this is no bisection. It looks across the whole range,
    then into each gap that the target lies across or that is beside the best so far. Where exact odds
    are cheap it looks into every gap."""

    def __init__(self, executor: Executor, goal: float, encounter_for: Callable[[Any], Encounter]) -> None:
        self.executor, self.goal, self.encounter_for = executor, goal, encounter_for
        self.found: dict[Any, Odds] = {}

    def error(self, value: Any) -> float:
        return self.found[value].outcomes["victory"] - self.goal

    def miss(self, value: Any) -> float:
        return abs(self.error(value))

    def improves_toward(self, end: Any) -> bool:
        errors = [self.error(value) for value in self.found]
        is_one_sided = min(errors) > 0 or max(errors) < 0
        return is_one_sided and self.miss(end) <= min(map(abs, errors)) + self.found[end].margin

    def over(self, values: Sequence[Any]) -> None:
        places = sorted({(len(values) - 1) * look // (FIRST_LOOKS - 1) for look in range(FIRST_LOOKS)})
        looked: list[int] = []
        while places:
            new = [values[place] for place in places if values[place] not in self.found]
            results = self.executor.all_odds([self.encounter_for(value) for value in new], "Tuning")
            self.found.update(zip(new, results, strict=True))
            looked = sorted(looked + places)
            sizes = [self.found[values[place]].states or STATES_FOR_TRYING_ALL for place in looked]
            is_cheap = (sum(sizes) / len(sizes) + 2_000) * len(values) <= STATES_FOR_TRYING_ALL
            best = min(looked, key=lambda place: self.miss(values[place]))
            places = [
                (low + high) // 2
                for low, high in pairwise(looked)
                if high - low > 1
                and (
                    is_cheap or best in (low, high) or self.error(values[low]) * self.error(values[high]) < 0
                )
            ]


def _one_parameter(encounter: Encounter, vary: str) -> tuple[list[Sequence[Any]], Callable[[Any], Settings]]:
    parameter, values = read_variation(encounter, vary)
    if values:
        return [values], lambda value: [(parameter, value)]
    if type(parameter.value) is not int:
        raise BadInput(f"give the values to try for {parameter.name}, with commas between them")
    least, most = bounds(parameter.field) if parameter.field else (0, limits.STAT)
    if parameter.addresses[0][-1] == "count":
        others = (
            sum(sheet.count for sheet in encounter.heroes + encounter.enemies + encounter.secret)
            - parameter.value
        )
        most = min(
            max(MOST_OF_A_KIND, parameter.value), (limits.FIGHTERS - others) // len(parameter.addresses)
        )
    first, reach = max(least, min(0, parameter.value - 10)), max(abs(parameter.value), 3)
    ranges: list[Sequence[Any]] = [range(first, min(most, reach * FURTHER**times) + 1) for times in (1, 2, 3)]
    return ranges, lambda value: [(parameter, value)]


def _all_enemies(encounter: Encounter) -> tuple[list[Sequence[Any]], Callable[[Any], Settings]]:
    """The values are the toughest enemy's HP, which the others' follow."""
    parameters = [
        find_parameter(encounter, f"{name}.hp")
        for name in dict.fromkeys(sheet.name for sheet in encounter.enemies)
    ]
    toughest = max(parameter.value for parameter in parameters)
    ranges: list[Sequence[Any]] = [
        range(1, min(limits.STAT, toughest * FURTHER**times) + 1) for times in (1, 2, 3)
    ]
    return ranges, lambda hp: [
        (parameter, max(1, round(parameter.value * hp / toughest))) for parameter in parameters
    ]


def _change(settings: Settings) -> float:
    return sum(
        abs(value - parameter.value)
        if type(value) is type(parameter.value) is int
        else value != parameter.value
        for parameter, value in settings
    )


def tuned_text(text: str, encounter: Encounter, values: dict[str, Any]) -> str:
    """The file's `text` with those values, and its comments and layout as they were."""
    document: Any = tomlkit.parse(text)
    # An Encounter has its secret enemies last, wherever the file has them.
    enemies = sorted(fold_keys(document)["enemies"], key=_is_secret)
    for name, value in values.items():
        for address in find_parameter(encounter, name).addresses:
            if address[0] == "heroes" and encounter.party:
                raise BadInput(
                    f"{name} belongs to the party, not to the file: set it with `affray party edit`"
                )
            if address[0] == "enemies":
                put(enemies, address[1:], value)
            else:
                put(document, address, value)
    return tomlkit.dumps(document)


def _is_secret(sheet: Any) -> bool:
    return TypeAdapter(bool).validate_python(fold_keys(sheet).get("secret", False))


def tuning_summary(tuning: Tuning) -> Summary:
    rows = [[name, str(tuning.before[name]), str(value)] for name, value in tuning.values.items()]
    target, notes = percent(tuning.target), [f"Values tried: {tuning.tried}. {method_note([tuning])}"]
    if tuning.reached:
        return Summary(
            f"Victory {chance_text(tuning)}, for a target of {target}", [["Set", "From", "To"], *rows], notes
        )
    why = "The odds step over it, so try varying something finer."
    if not tuning.lowest <= tuning.target <= tuning.highest:
        why = f"The values tried give from {percent(tuning.lowest)} to {percent(tuning.highest)}."
    title = f"The target of {target} cannot be reached: the nearest is {chance_text(tuning)}"
    return Summary(title, [["Set", "From", "To"], *rows], [why, *notes])
