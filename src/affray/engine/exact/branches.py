"""Where one step led."""

import numpy as np

from affray.engine.exact.keys import Weighted
from affray.engine.native import Native, Numbers, Words, enlarged, in_python

MERGE_SLOTS = 1021


class Branches(Native):
    """Branches that end alike are merged, as far as a small cache notices."""

    ends: Weighted
    hp_used: Words
    """For each, the HP bits that it read or wrote, or ALL_HP if those are all that can vary."""
    run: int
    """How many there have been, in all steps."""
    recent: Numbers

    def __init__(self) -> None:
        self.ends, self.hp_used = Weighted(), np.zeros(1024, np.int64)
        self.run, self.recent = 0, np.zeros(MERGE_SLOTS, np.int32)

    def add(self, key: int, chance: float, hp_used: int) -> None:
        ends, like = self.ends, self.recent[key % MERGE_SLOTS]
        self.run += 1
        if like < ends.size and ends.keys[like] == key and self.hp_used[like] == hp_used:
            ends.chances[like] += chance
            return
        if ends.size == len(self.hp_used):
            self.grow()
        self.recent[key % MERGE_SLOTS], self.hp_used[ends.size] = ends.size, hp_used
        ends.add(key, chance)

    @in_python
    def grow(self) -> None:
        self.hp_used = enlarged(self.hp_used, 8 * len(self.hp_used))
