"""Line-ups of monsters: their shapes, and which of them are worth trying."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import auto
from itertools import islice
from random import Random
from typing import NamedTuple

from affray.kit import Choice

BOSS_SHARE = 0.55
MOB_SHARE = 0.75
FEWEST_IN_A_MOB = 4
DRAWS = 400


class Shape(Choice):
    MOB = auto()
    BOSS = auto()
    MIX = auto()
    PACK = auto()
    """A few of one kind."""


class Group(NamedTuple):
    monster: int
    """Its place in the list of those that may be used."""
    number: int
    hp_percent: int = 100


Lineup = tuple[Group, ...]


class Template(NamedTuple):
    """A line-up but for how many there are of one monster."""

    fixed: Lineup
    filler: int

    def filled(self, number: int) -> Lineup:
        return tuple(sorted([*self.fixed, Group(self.filler, number)]))


class Pool:
    def __init__(self, shares: Mapping[int, float], tags: Sequence[frozenset[str]], heroes: int) -> None:
        """`shares` guesses how much of the fight that is wanted one of each monster would be."""
        self.shares, self.tags, self.mob = shares, tags, max(FEWEST_IN_A_MOB, heroes + 1)

    def shape_of(self, lineup: Lineup) -> Shape:
        numbers = Counter(group.monster for group in lineup for _ in range(group.number))
        strongest, everyone = max(numbers, key=lambda monster: self.shares[monster]), numbers.total()
        if numbers[strongest] == 1 and self.shares[strongest] >= BOSS_SHARE * self.weight_of(lineup):
            return Shape.BOSS
        if everyone >= self.mob and max(numbers.values()) > MOB_SHARE * everyone:
            return Shape.MOB
        return Shape.MIX if len(numbers) > 1 else Shape.PACK

    def weight_of(self, lineup: Lineup) -> float:
        return sum(group.number * self.shares[group.monster] for group in lineup)

    def likely_number(self, template: Template) -> int:
        return round((1 - self.weight_of(template.fixed)) / self.shares[template.filler])

    def templates(self, of_each_kind: int, random: Random) -> list[Template]:
        alone = [
            Template((), monster)
            for share in (1, 1 / (self.mob + 2))
            for monster in self._nearest(share, list(self.shares), random)[:of_each_kind]
        ]
        escorted = dict.fromkeys(self._drawn(random, lambda: [random.uniform(0.6, 0.9)], 1))
        mixed = dict.fromkeys(
            self._drawn(random, lambda: [random.uniform(0.1, 0.45) for _ in range(random.randint(1, 2))], 2)
        )
        return list(
            dict.fromkeys([*alone, *islice(escorted, of_each_kind), *islice(mixed, 2 * of_each_kind)])
        )

    def _drawn(self, random: Random, shares: Callable[[], list[float]], most: int) -> Iterator[Template]:
        """Groups of up to `most` with about those shares, and a filler. They share a tag where they can."""
        for _ in range(DRAWS if len(self.shares) < 10 else DRAWS // 10):
            fixed: list[Group] = []
            for share in shares():
                if len(others := self._companions(fixed)) > (not fixed):
                    monster = self._nearest(share / random.randint(1, most), others, random)[0]
                    fixed.append(Group(monster, max(1, round(share / self.shares[monster]))))
            if len(fixed) == len(self.shares):
                fixed.pop()
            if fixed:
                rest = max(0.05, 1 - self.weight_of(tuple(fixed))) / random.randint(1, 3)
                yield Template(tuple(sorted(fixed)), self._nearest(rest, self._companions(fixed), random)[0])

    def _companions(self, groups: Sequence[Group]) -> list[int]:
        taken = [group.monster for group in groups]
        others = [monster for monster in self.shares if monster not in taken]
        return [monster for monster in others if taken and self.tags[monster] & self.tags[taken[0]]] or others

    def _nearest(self, share: float, monsters: Sequence[int], random: Random) -> list[int]:
        """With some chance in the order, and more among a few, so that each of them gets its turn."""
        spread = 0.1 + 2 / len(monsters)
        return sorted(
            monsters, key=lambda each: abs(math.log(self.shares[each] / share) + random.gauss(0, spread))
        )
