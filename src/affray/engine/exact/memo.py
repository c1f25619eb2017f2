"""Steps, remembered.

A branch that did not use a fighter's HP goes the same way whatever that HP is. So a step's branches
are put in groups by whose HP they used, and each group is remembered, as changes to the key, under
the context and just that HP. A step whose groups are all known, with chances that come to 1, needs
no rule to be run.
"""

import numpy as np

from affray.engine.exact.branches import Branches
from affray.engine.exact.keys import ALL_HP, SPARE_BITS, SPARE_SHIFT, Weighted, context_of, is_decision
from affray.engine.native import NONE, Native, Numbers, Procedure, Words, enlarged, in_python
from affray.engine.tables import NumberTable

GROUPS = (1 << SPARE_BITS) - 1
LEAST_CHANCE = 1e-11
"""A step with a rarer group is not remembered, since a sum of chances could not show it to be missing."""


class Memo(Native):
    run_step: Procedure
    branches: Branches
    groups: Words
    """A row for each context, and another for deciding in it: how many groups, then the HP that each used."""
    row: int
    known: NumberTable
    starts: Numbers
    changes: Weighted

    def __init__(self, run_step: Procedure, branches: Branches) -> None:
        self.run_step, self.branches, self.known, self.changes = run_step, branches, NumberTable(), Weighted()
        self.groups, self.starts, self.row = np.zeros(4096, np.int64), np.zeros(1024, np.int32), 0

    def step(self, key: int, chance: float, found: Weighted) -> None:
        """Add to `found` where a step from `key` leads, having got there with that chance."""
        row, size = (2 * context_of(key) + is_decision(key)) * (GROUPS + 1), found.size
        if row >= len(self.groups):
            self.row = row
            self.grow()
        changes, total = self.changes, 0.0
        for group in range(self.groups[row]):
            number = self.known.get(self.key_in(group, row, key))
            if number == NONE:
                break
            for change in range(self.starts[number], self.starts[number + 1]):
                found.add(key ^ changes.keys[change], chance * changes.chances[change])
                total += changes.chances[change]
            if total > 1 - LEAST_CHANCE / 2:
                return
        found.size = size
        ends = self.branches.ends
        for branch in range(self.run_step(key)):
            found.add(ends.keys[branch], chance * ends.chances[branch])
        if self.has_groups_for_all(row):
            self.remember(key, row)

    def key_in(self, group: int, row: int, key: int) -> int:
        return int(key & (~ALL_HP | self.groups[row + 1 + group]) | group << SPARE_SHIFT)

    def has_groups_for_all(self, row: int) -> bool:
        groups = self.groups
        for branch in range(self.branches.ends.size):
            hp_used, group = self.branches.hp_used[branch], 0
            while group < groups[row] and groups[row + 1 + group] != hp_used:
                group += 1
            if hp_used == ALL_HP or group == GROUPS:
                return False
            groups[row], groups[row + 1 + group] = max(groups[row], group + 1), hp_used
        return True

    def chance_of(self, hp_used: int) -> float:
        ends, chance = self.branches.ends, 0.0
        for branch in range(ends.size):
            chance += ends.chances[branch] * (self.branches.hp_used[branch] == hp_used)
        return chance

    def remember(self, key: int, row: int) -> None:
        ends = self.branches.ends
        for group in range(self.groups[row]):
            if 0 < self.chance_of(self.groups[row + 1 + group]) < LEAST_CHANCE:
                return
        for group in range(self.groups[row]):
            if self.known.get(self.key_in(group, row, key)) == NONE:
                for branch in range(ends.size):
                    if self.branches.hp_used[branch] == self.groups[row + 1 + group]:
                        self.changes.add(key ^ ends.keys[branch], ends.chances[branch])
                self.known.put(self.key_in(group, row, key), self.known.size)
                self.starts[self.known.size] = self.changes.size
                if self.known.size + 1 == len(self.starts):
                    self.grow()

    @in_python
    def grow(self) -> None:
        if self.row >= len(self.groups):
            self.groups = enlarged(self.groups, 4 * self.row)
        else:
            self.starts = enlarged(self.starts, 8 * len(self.starts))
