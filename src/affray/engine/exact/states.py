"""The states that have been found, and the order in which they are expanded."""

import numpy as np

from affray.engine.exact.graph import FIRST_ROOM
from affray.engine.exact.keys import ALL_HP, HpBits
from affray.engine.native import NONE, Native, Numbers, Words, enlarged, in_python
from affray.engine.tables import NumberTable

PAGE_BITS = 4
PAGE = 1 << PAGE_BITS
BUCKET_BITS = 16


class StateTable(Native):
    """Each key has a *slot*. Keys that differ by a few HP share a page of slots, and so a line of the cache.

    States are taken, and numbered, from the most HP down. Fights mostly go that way too, so every
    later pass over the states reads memory in order.
    """

    found: int
    taken: int
    keys: Words
    """By number."""
    pages: NumberTable
    first_keys: Words
    """Of each page."""
    slots: Numbers
    """0 if it has not been found, and its number plus one once it is taken. While it waits, a link."""
    buckets: Numbers
    """A link to the first of the waiting states, for each value of the top bits of their HP."""
    shift: int
    bucket: int
    """None above this has a state waiting."""

    def __init__(self, hp_bits: HpBits) -> None:
        bits = sum(mask.bit_length() for mask in hp_bits.masks)
        self.found, self.taken, self.pages, self.shift = 0, 0, NumberTable(), max(0, bits - BUCKET_BITS)
        self.keys, self.first_keys = np.zeros(FIRST_ROOM, np.int64), np.zeros(FIRST_ROOM // 8, np.int64)
        self.slots = np.zeros(PAGE * len(self.first_keys), np.int32)
        self.buckets = np.full(1 << bits - self.shift, link_to(NONE), np.int32)
        self.bucket = len(self.buckets) - 1

    def slot_of(self, key: int) -> int:
        page = self.pages.get(key >> PAGE_BITS)
        if page == NONE:
            page = self.pages.size
            self.pages.put(key >> PAGE_BITS, page)
            if page == len(self.first_keys):
                self.add_pages()
            self.first_keys[page] = key & -PAGE
        slot = page * PAGE + (key & PAGE - 1)
        if self.slots[slot] == 0:
            bucket = min(self.bucket, (key & ALL_HP) >> self.shift)
            self.slots[slot], self.buckets[bucket] = self.buckets[bucket], link_to(slot)
            self.found += 1
        return slot

    def take(self) -> int:
        """The key of the next state to expand. There must be one."""
        while self.buckets[self.bucket] == link_to(NONE):
            self.bucket -= 1
        if self.taken == len(self.keys):
            self.add_keys()
        slot = link_to(self.buckets[self.bucket])
        key = self.keys[self.taken] = self.first_keys[slot // PAGE] + slot % PAGE
        self.taken += 1
        self.buckets[self.bucket], self.slots[slot] = self.slots[slot], self.taken
        return int(key)

    def share_done(self) -> float:
        """A guess, from how far the HP has come down."""
        return float(1 - self.bucket / (((self.keys[0] & ALL_HP) >> self.shift) + 1))

    @in_python
    def keep_only_keys(self) -> None:
        self.slots, self.first_keys = np.zeros(0, np.int32), np.zeros(0, np.int64)
        self.pages.clear()

    @in_python
    def add_pages(self) -> None:
        self.first_keys = enlarged(self.first_keys, 8 * len(self.first_keys))
        self.slots = enlarged(self.slots, PAGE * len(self.first_keys))

    @in_python
    def add_keys(self) -> None:
        self.keys = enlarged(self.keys, 8 * self.taken)


def link_to(slot: int) -> int:
    """Below zero. It also turns a link back into its slot."""
    return -2 - slot
