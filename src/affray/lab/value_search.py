"""Searching some parameters' values for the odds that come nearest to a goal."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise, product
from typing import Any

from affray.encounters.encounter import Encounter
from affray.engine.results import Odds
from affray.lab.changes import Settings, with_values
from affray.lab.executor import Executor

Point = tuple[int, ...]
"""A place in the values of each axis."""

FIRST_LOOKS = 12
STATES_FOR_TRYING_ALL = 8_000_000
STATES_OF_OVERHEAD = 2_000
"""Setting up any encounter costs about as much as solving so many states."""
FEW_POINTS = 64
NEAR_ENOUGH_TO_STOP = 0.005
REFINEMENTS = 2


@dataclass(frozen=True)
class Axis:
    values: Sequence[Any]
    settings_for: Callable[[Any], Settings]
    start: int
    """The place of the present value, or of the nearest to it."""
    reaches: Sequence[int]
    """How many of the values to look through at first, and then if the goal lies further on."""


class Search:
    def __init__(
        self,
        executor: Executor,
        encounter: Encounter,
        axes: Sequence[Axis],
        error_of: Callable[[Odds], float],
    ) -> None:
        """`error_of` says how far odds are above the goal."""
        self.executor, self.encounter, self.axes, self.error_of = executor, encounter, axes, error_of
        self.found: dict[Point, Odds] = {}
        self.start = tuple(axis.start for axis in axes)

    def settings_at(self, point: Point) -> Settings:
        places = zip(self.axes, point, strict=True)
        return [setting for axis, place in places for setting in axis.settings_for(axis.values[place])]

    def run(self) -> Point:
        """With several axes, it finds where each alone would have to go, and shares the way between them."""
        alone = [self._along_axis(self.start, number) for number in range(len(self.axes))]
        if len(self.axes) == 1:
            return alone[0]
        points = math.prod(len(axis.values) for axis in self.axes)
        if points <= FEW_POINTS or self._is_cheap(self.found, points):
            self._try(product(*(range(len(axis.values)) for axis in self.axes)))
            return self._best(self.found)
        best = self._along(_line(self.start, tuple(point[number] for number, point in enumerate(alone))))
        for number in [*range(len(self.axes))] * REFINEMENTS:
            if self._is_near_enough(best):
                return best
            best = self._best([best, self._along_axis(best, number)])
        return best if self._is_near_enough(best) else self._best(self.found)

    def miss(self, point: Point) -> float:
        return abs(self._error(point))

    def _error(self, point: Point) -> float:
        return self.error_of(self.found[point])

    def _is_near_enough(self, point: Point) -> bool:
        return self.miss(point) <= max(NEAR_ENOUGH_TO_STOP, self.found[point].margin)

    def _best(self, points: Iterable[Point]) -> Point:
        """Of those whose fights end, the nearest; and of those that are as near, the one that changes least."""
        return min(
            points,
            key=lambda point: (
                self.found[point].is_practically_endless,
                round(self.miss(point), 9),
                _change(self.settings_at(point)),
            ),
        )

    def _along_axis(self, origin: Point, number: int) -> Point:
        axis, tried = self.axes[number], set[Point]()
        for reach in axis.reaches:
            path = _Path(lambda place: (*origin[:number], place, *origin[number + 1 :]), reach)
            tried |= self._look_along(path)
            errors, end = [self._error(point) for point in tried], path.point_at(reach - 1)
            is_one_sided = min(errors) > 0 or max(errors) < 0
            if not (is_one_sided and self.miss(end) <= min(map(abs, errors)) + self.found[end].margin):
                break
        return self._best(sorted(tried))

    def _along(self, path: "_Path") -> Point:
        return self._best(sorted(self._look_along(path)))

    def _look_along(self, path: "_Path") -> set[Point]:
        """Odds go in steps and can turn back, so this is no bisection. It looks across the whole path,
        then into each gap that the goal lies across or that is beside the best so far. Where exact odds
        are cheap it looks into every gap."""
        places = {(path.length - 1) * look // (FIRST_LOOKS - 1) for look in range(FIRST_LOOKS)}
        looked: dict[int, Point] = {}
        while places:
            looked = {place: path.point_at(place) for place in sorted({*looked, *places})}
            self._try(looked.values())
            is_cheap = self._is_cheap(looked.values(), path.length)
            best = min(looked, key=lambda place: self.miss(looked[place]))
            places = {
                (low + high) // 2
                for low, high in pairwise(looked)
                if high - low > 1
                and (
                    is_cheap
                    or best in (low, high)
                    or self._error(looked[low]) * self._error(looked[high]) < 0
                )
            }
        return set(looked.values())

    def _try(self, points: Iterable[Point]) -> None:
        new = [point for point in dict.fromkeys(points) if point not in self.found]
        encounters = [with_values(self.encounter, self.settings_at(point)) for point in new]
        self.found.update(zip(new, self.executor.all_odds(encounters, "Tuning"), strict=True))

    def _is_cheap(self, sample: Iterable[Point], points: int) -> bool:
        sizes = [self.found[point].states or STATES_FOR_TRYING_ALL for point in sample]
        return (sum(sizes) / len(sizes) + STATES_OF_OVERHEAD) * points <= STATES_FOR_TRYING_ALL


@dataclass(frozen=True)
class _Path:
    point_at: Callable[[int], Point]
    length: int


def _line(start: Point, end: Point) -> _Path:
    spans = list(zip(start, end, strict=True))
    steps = max(1, *(abs(last - first) for first, last in spans))
    return _Path(lambda step: tuple(a + round((b - a) * step / steps) for a, b in spans), steps + 1)


def _change(settings: Settings) -> float:
    """Each number's as a share of its present size, so that a point of HP counts less than one of armor."""
    return sum(
        abs(value - parameter.value) / max(1, abs(parameter.value))
        if type(value) is type(parameter.value) is int
        else value != parameter.value
        for parameter, value in settings
    )
