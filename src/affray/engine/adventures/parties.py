"""The parties of many runs, between fights."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from affray.dice.stream import scramble
from affray.encounters.adventure import Adventure, Adventurer, as_one
from affray.encounters.digest import digest
from affray.encounters.reading import read_sheet
from affray.engine.compiler.raising import numbers_on
from affray.engine.native import Flags, Native, Words
from affray.kit import Sheet, Side
from affray.kit.carrying import RESTED, Health, sheet_after

MOST_RUNS, MOST_WORDS = 25_000, 2_000_000


class Parties(Native):
    """A hero's sheet is kept as a file would state it, so whatever is derived follows each fight's rules."""

    room: int
    """For so many runs."""
    outcome: Flags
    """By run, as are the next three: of its latest fight."""
    anyone_fell: Flags
    gold: Words
    rounds: Words
    wounds: Words
    """By `hero * room + run`, as are the next four."""
    defeated: Flags
    fled: Flags
    edition: Words
    """Which of `editions` the sheet is, but for its raised numbers. 0 is the one that it set out with."""
    raised: Words
    """A bit for each of its numbers that has been raised."""
    numbers: Words
    """Those numbers, by `(bit * heroes + hero) * room + run`."""

    def __init__(self, adventure: Adventure, bound: int) -> None:
        """`bound` has a bit for each number that matters to setting up a fight."""
        self.adventure, self.adventurers, self.bound = adventure, adventure.adventurers, bound
        self.names = numbers_on(adventure.ruleset.sheet)
        keys = {name: key for key, name in adventure.ruleset.sheet.field_names().items()}
        self.keys = [keys[name] for name in self.names]
        self.own = [as_one(hero.sheet) for hero in self.adventurers]
        self.after_a_fight = [as_one(sheet_after(hero.sheet)) for hero in self.adventurers]
        self.editions: dict[int, dict[str, Any]] = {}
        heroes = len(self.adventurers)
        self.room = min(MOST_RUNS, MOST_WORDS // (heroes * (len(self.names) + 4)))
        self.outcome, self.anyone_fell = np.zeros((2, self.room), np.int8)
        self.gold, self.rounds = np.zeros((2, self.room), np.int64)
        self.defeated, self.fled = np.zeros((2, heroes * self.room), np.int8)
        self.wounds, self.edition, self.raised = np.zeros((3, heroes * self.room), np.int64)
        self.numbers = np.zeros(len(self.names) * heroes * self.room, np.int64)

    def health(self, at: int) -> Health:
        return Health(int(self.wounds[at]), self.defeated[at] != 0)

    def set_health(self, at: Any, health: Health) -> None:
        self.wounds[at], self.defeated[at] = health.wounds, health.defeated

    def number_at(self, at: Any, bit: int) -> Any:
        return bit * len(self.wounds) + at

    def set_out(self, runs: int) -> None:
        for column in (self.outcome, self.anyone_fell, self.gold, self.rounds):
            column[:runs] = 0
        for hero, adventurer in enumerate(self.adventurers):
            at = slice(hero * self.room, hero * self.room + runs)
            self.fled[at] = self.edition[at] = self.raised[at] = 0
            self.set_health(at, adventurer.health)

    def rest(self, runs: Words) -> None:
        for hero in range(len(self.adventurers)):
            self.set_health(at := hero * self.room + runs, RESTED)
            self.fled[at] = 0

    def able_to_fight(self, run: int) -> list[int]:
        return [hero for hero in range(len(self.adventurers)) if not self.defeated[hero * self.room + run]]

    def raised_numbers(self, at: int, among: int = -1) -> dict[int, int]:
        raised = int(self.raised[at]) & among
        return {bit: int(self.numbers[self.number_at(at, bit)]) for bit in bits_in(raised)}

    def adventurer(self, at: int, among: int = -1) -> Adventurer:
        """With those of its raised numbers that are `among` these."""
        table = self.editions.get(int(self.edition[at]), self.own[at // self.room])
        table = table | {self.keys[bit]: number for bit, number in self.raised_numbers(at, among).items()}
        sheet = read_sheet(self.adventure.ruleset, self.adventure.rules, Side.HEROES, table)
        return Adventurer(self.adventurers[at // self.room].name, sheet, self.health(at))

    def set_sheet(self, at: int, sheet: Sheet) -> None:
        own = self.own[at // self.room]
        table, raised = as_one(sheet_after(sheet)) | {"name": own["name"]}, 0
        for bit, key in enumerate(self.keys):
            if type(table.get(key)) is int and table[key] != own.get(key):
                self.numbers[self.number_at(at, bit)], raised = table.pop(key), raised | 1 << bit
                table |= {key: own[key]} if key in own else {}
        self.raised[at], self.edition[at] = raised, self._edition_of(at // self.room, table)

    def have_fought(self, heroes: Iterable[int], runs: Words) -> None:
        for hero in heroes:
            if edition := self._edition_of(hero, self.after_a_fight[hero]):
                at = hero * self.room + runs
                self.edition[at[self.edition[at] == 0]] = edition

    def _edition_of(self, hero: int, table: dict[str, Any]) -> int:
        """A digest, so that it is the same on every thread."""
        if table == self.own[hero]:
            return 0
        self.editions[edition := int(digest(sorted(table.items()))[:15], 16)] = table
        return edition

    def alike(self, runs: Words, heroes: Iterable[int] | None = None) -> list[tuple[int, Words]]:
        """Those runs in groups that can share one set-up fight, each with a hash of what its parties share."""
        hashes = np.zeros(len(runs), np.int64)
        for hero in range(len(self.adventurers)) if heroes is None else heroes:
            at = hero * self.room + runs
            columns: dict[int, Any] = {-3: self.defeated[at].astype(np.int64)}
            if self.editions:
                columns[-2] = self.edition[at]
            if self.bound:
                columns[-1] = raised = self.raised[at] & self.bound
                for bit in bits_in(int(np.bitwise_or.reduce(raised))):
                    columns[bit] = self.numbers[self.number_at(at, bit)] * (raised >> bit & 1)
            for number, column in columns.items():
                hashes += column * (scramble(100 * hero + number + 4) | 1)
        # Sorting by 16 bits is far quicker, and at worst splits a group in several.
        order = np.argsort(hashes.astype(np.uint16), kind="stable")
        hashes, runs = hashes[order], runs[order]
        starts = np.flatnonzero(hashes[1:] != hashes[:-1]) + 1
        return list(zip(hashes[[0, *starts]].tolist(), np.split(runs, starts), strict=True))


def bits_in(word: int) -> Sequence[int]:
    return [bit for bit in range(word.bit_length()) if word >> bit & 1]
