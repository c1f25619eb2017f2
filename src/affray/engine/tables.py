"""Hash tables for compiled code."""

import numpy as np

from affray.dice.stream import GOLDEN_GAMMA, wrapping_add, wrapping_multiply
from affray.engine.compiler.machine import shift_down
from affray.engine.native import NONE, Native, Words, enlarged, in_python

FIRST_SIZE = 1 << 10
NEAR_BITS = 2


class NumberTable(Native):
    """From a word to a number, by open addressing."""

    slots: Words
    """Pairs of a key and its number plus one, so that zeros are an empty slot."""
    old_slots: Words
    size: int

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self.slots = self.old_slots = np.zeros(2 * FIRST_SIZE, np.int64)
        self.size = 0

    def get(self, key: int) -> int:
        return int(self.slots[self.slot_of(key) + 1]) + NONE

    def put(self, key: int, number: int) -> None:
        """For a key that is not there yet."""
        slot = self.slot_of(key)
        self.slots[slot], self.slots[slot + 1] = key, number - NONE
        self.size += 1
        if 6 * self.size > len(self.slots):
            self.allocate()
            for old in range(0, len(self.old_slots), 2):
                if self.old_slots[old + 1]:
                    slot = self.slot_of(int(self.old_slots[old]))
                    self.slots[slot], self.slots[slot + 1] = self.old_slots[old], self.old_slots[old + 1]

    def slot_of(self, key: int) -> int:
        """Keys that differ only in their last bits are often wanted together, so they are kept together."""
        mixed = wrapping_multiply(key >> NEAR_BITS ^ shift_down(key, 29), GOLDEN_GAMMA)
        slot = ((shift_down(mixed, 33) * len(self.slots)) >> 31 & ~1) ^ 2 * (key & (1 << NEAR_BITS) - 1)
        while self.slots[slot] != key and self.slots[slot + 1]:
            slot = (slot + 2) & (len(self.slots) - 1)
        return slot

    @in_python
    def allocate(self) -> None:
        self.old_slots, self.slots = self.slots, np.zeros(4 * len(self.slots), np.int64)


class SequenceTable(Native):
    """Numbers sequences of words from 0 up. Write one from `words[end]` on, and then ask for its number."""

    words: Words
    starts: Words
    size: int
    end: int
    longest: int
    by_hash: NumberTable

    def __init__(self, longest: int) -> None:
        self.words, self.starts = np.zeros(64 * longest + 1, np.int64), np.zeros(FIRST_SIZE, np.int64)
        self.size, self.end, self.longest, self.by_hash = 0, 0, longest, NumberTable()

    def number(self, length: int) -> int:
        hashed = length
        for at in range(self.end, self.end + length):
            rotated = hashed << 7 | shift_down(hashed, 57)
            hashed = wrapping_add(rotated, wrapping_multiply(int(self.words[at]), GOLDEN_GAMMA))
        while True:
            number = self.by_hash.get(hashed)
            if number == NONE:
                return self.add(hashed, length)
            start = self.starts[number]
            if self.starts[number + 1] - start == length:
                difference = 0
                for at in range(length):
                    difference |= self.words[start + at] ^ self.words[self.end + at]
                if difference == 0:
                    return number
            hashed = wrapping_add(hashed, 1)

    def add(self, hashed: int, length: int) -> int:
        self.by_hash.put(hashed, self.size)
        self.size, self.end = self.size + 1, self.end + length
        self.starts[self.size] = self.end
        if self.size + 1 == len(self.starts) or self.end + self.longest >= len(self.words):
            self.grow()
        return self.size - 1

    @in_python
    def grow(self) -> None:
        self.words = enlarged(self.words, 4 * self.end + self.longest)
        self.starts = enlarged(self.starts, 4 * self.size)
