"""A state as one word, its *key*.

Most states differ only in HP. So the low bits of a key are each fighter's HP, and all else about the
fight, its *context*, is stored once and is in the key by number. Any HP that does not fit its bits,
such as one below zero, spills into the context.
"""

from dataclasses import dataclass
from enum import IntEnum
from typing import Any, TypeVar

import numpy as np

from affray.engine.native import NONE, Floats, Native, Numbers, Words, enlarged, in_python
from affray.errors import TooLarge
from affray.kit import Fight

HP_BITS, CONTEXT_BITS, SPARE_BITS = 32, 25, 3
ALL_HP = (1 << HP_BITS) - 1
SPARE_SHIFT = HP_BITS + CONTEXT_BITS
KIND_SHIFT = SPARE_SHIFT + SPARE_BITS

Keys = TypeVar("Keys", int, Words)


class Kind(IntEnum):
    """What comes next. It is in the top bits of the key."""

    OVER = 0
    ROUND = 1
    TURN = 2
    """Or the rest of one, in which tactics choose."""
    ACTION = 3
    """It has been chosen: it is the fight's `plan`, or the answer at the end of the context's path."""
    HEROES_CHOOSE = 4
    ENEMIES_CHOOSE = 5


def kind_of(key: Keys) -> Keys:
    return key >> KIND_SHIFT


def with_kind(key: int, kind: Kind) -> int:
    return key & (1 << KIND_SHIFT) - 1 | kind.value << KIND_SHIFT


def is_decision(key: int) -> bool:
    return kind_of(key) >= Kind.HEROES_CHOOSE.value


def context_of(key: Keys) -> Keys:
    return key >> HP_BITS & (1 << CONTEXT_BITS) - 1


@dataclass(frozen=True)
class HpBits:
    """Where each fighter's HP is in a key."""

    shifts: tuple[int, ...]
    masks: tuple[int, ...]

    @classmethod
    def of(cls, fight: Fight[Any]) -> "HpBits":
        widths = [max(one.hp, one.sheet.hp).bit_length() * (not one.has_left) for one in fight.fighters]
        while sum(widths) > HP_BITS:
            widths[widths.index(max(widths))] -= 1
        shifts, used = [0] * len(widths), 0
        for place in sorted(range(len(widths)), key=lambda place: -widths[place]):
            shifts[place], used = used, used + widths[place]
        return cls(tuple(shifts), tuple((1 << width) - 1 for width in widths))

    def bits_of(self, place: int) -> int:
        return self.masks[place] << self.shifts[place]

    def hp_in(self, key: Keys, place: int) -> Keys:
        return key >> self.shifts[place] & self.masks[place]


class Contexts(Native):
    """What is known of each context without the rules."""

    size: int
    fled: Words
    """The HP bits of those who have fled, if that HP can be left out of keys."""
    out: Words
    """A bit for each of the first 63 fighters that is out of the fight."""
    outcome: Numbers
    path: Numbers
    """If it is in the middle of a step, the number of the way there from the step's start. Otherwise NONE."""
    move: Numbers
    """The number of the move that is planned, if habits are wanted."""

    def __init__(self) -> None:
        self.size = 0
        self.outcome, self.path, self.move = np.zeros((3, 256), np.int32)
        self.fled, self.out = np.zeros((2, 256), np.int64)

    def add(self, fled: int, out: int, outcome: int, path: int) -> None:
        if self.size == len(self.fled):
            self.grow()
        self.fled[self.size], self.out[self.size] = fled, out
        self.outcome[self.size], self.path[self.size], self.move[self.size] = outcome, path, NONE
        self.size += 1

    @in_python
    def grow(self) -> None:
        if self.size >= 1 << CONTEXT_BITS:
            raise TooLarge("this fight has too many states to solve exactly")
        size = min(4 * self.size, 1 << CONTEXT_BITS)
        self.fled, self.out = enlarged(self.fled, size), enlarged(self.out, size)
        self.outcome, self.path, self.move = (
            enlarged(each, size) for each in (self.outcome, self.path, self.move)
        )


class Weighted(Native):
    """A list of keys, each with a chance."""

    size: int
    keys: Words
    chances: Floats

    def __init__(self) -> None:
        self.size, self.keys, self.chances = 0, np.zeros(1024, np.int64), np.zeros(1024)

    def add(self, key: int, chance: float) -> None:
        if self.size == len(self.keys):
            self.grow()
        self.keys[self.size], self.chances[self.size] = key, chance
        self.size += 1

    @in_python
    def grow(self) -> None:
        self.keys, self.chances = enlarged(self.keys, 8 * self.size), enlarged(self.chances, 8 * self.size)
