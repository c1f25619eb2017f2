"""Bringing each run's party into a fight, and taking it out again with its rewards."""

from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any

import numpy as np

from affray.engine.adventures.parties import Parties
from affray.engine.compiler.machine import bit_length, words_of
from affray.engine.compiler.raising import RAISED, ROOM, WORDS_OF_ROOM
from affray.engine.native import Native, Words
from affray.engine.runner import runner_of
from affray.engine.simulator import Worker
from affray.engine.tally import outcome_of
from affray.kit import Fight, Status
from affray.kit.carrying import health_after, hp_left
from affray.plugins.tracing import traced
from affray.referee.copying import Snapshot

HEROES, HP, ROUNDS, SUMS = range(4)


class Passage(Native):
    """For one worker, whose fight has the `heroes` of the party that can fight, in their order."""

    fight: Fight[Any]
    parties: Parties
    heroes: Words
    seed: int
    first: int
    """The number of the parties' first run, among all of the adventure's."""
    runs: Words
    """Those that the worker is to play."""
    run: int
    sums: Words
    """Of the HEROES and their HP as the fights began, and of their ROUNDS."""
    offsets: Words
    """Where on a packed sheet each number is."""
    written: Words
    """By hero: a bit for each number that has been written over."""
    usual: Words
    """By hero and bit: what each number was."""
    rooms: Words
    rooms_address: int
    """For each hero's raised sheets."""

    def __init__(self, worker: Worker, parties: Parties, heroes: Sequence[int], rooms: Words) -> None:
        self.fight, self.parties, self.heroes = worker.fight, parties, np.array(heroes, np.int64)
        self.seed = self.first = self.run = 0
        self.runs = self.offsets = self.written = np.zeros(len(heroes), np.int64)
        self.sheets = [hero.sheet for hero in self.fight.heroes[: len(heroes)]]
        self.usual = np.array(
            [getattr(sheet, name) for sheet in self.sheets for name in parties.names], np.int64
        )
        self.sums, self.rooms, self.rooms_address = np.zeros(SUMS, np.int64), rooms, rooms.ctypes.data
        self.runner = runner_of(self.fight)  # so that the heap copies it, around a call to Python
        self.heap, self.packed = worker.heap, worker.packed

    def connect(self, worker: Worker, compiles_rewards: bool) -> None:
        worker.has_party, worker.enter, worker.leave = True, self.enter_plain_fight, self.leave_in_python
        if not self.packed:
            return
        shape = self.heap.program.of(self.fight.ruleset.sheet)
        self.offsets = np.array([shape.slots[name].offset for name in self.parties.names], np.int64)
        for place, sheet in enumerate(self.sheets):
            block = self.heap.block_of(sheet, shape)
            block.array[block.start + ROOM] = self.room_of(place)
        worker.enter = self.heap.compile(self.enter)
        if compiles_rewards:
            worker.leave = self.heap.compile(self.leave, optional=True)
        else:
            self.as_set_up = Snapshot(self.fight)
            changing = {*map(id, self.packed.parts)}
            parts = ((block, part) for block in self.packed.state for part in block.parts)
            self.parts = [(block, part) for block, part in parts if id(part) in changing or part.key == "hp"]

    def place_of(self, place: int) -> int:
        """From the fight's hero to its place in the parties."""
        return int(self.heroes[place] * self.parties.room + self.run)

    def room_of(self, place: int) -> int:
        return self.rooms_address + 8 * WORDS_OF_ROOM * place

    def enter(self, number: int) -> int:
        self.run, parties = int(self.runs[number]), self.parties
        for place in range(len(self.heroes)):
            sheet, at = words_of(self.fight.heroes[place].sheet), self.place_of(place)
            raised = parties.raised[at]
            stale, self.written[place] = self.written[place] | raised, raised
            while stale:
                bit = bit_length(stale) - 1
                stale ^= 1 << bit
                own, usual = (
                    parties.numbers[parties.number_at(at, bit)],
                    self.usual[place * len(self.offsets) + bit],
                )
                sheet[self.offsets[bit]] = own if raised >> bit & 1 else usual
        return self.begin()

    def enter_plain_fight(self, number: int) -> int:
        self.run = int(self.runs[number])
        self._hand_out_sheets()
        return self.begin()

    def begin(self) -> int:
        runner_of(self.fight).start(self.seed, self.first + self.run)
        for place in range(len(self.heroes)):
            hero = self.fight.heroes[place]
            hero.hp = hp_left(self.parties.health(self.place_of(place)), hero.sheet.hp)
            self.sums[HP] += hero.hp
        self.sums[HEROES] += len(self.heroes)
        return 0

    def leave(self, rounds: int) -> int:
        parties = self.parties
        for place in range(len(self.heroes)):
            self.rooms[WORDS_OF_ROOM * place] = 0
        self.end(rounds)
        for place in range(len(self.heroes)):
            sheet, at = words_of(self.fight.heroes[place].sheet), self.place_of(place)
            if sheet[ROOM] != self.room_of(place):
                raise RuntimeError("a hero has been given another's sheet")
            raised = sheet[RAISED]
            parties.raised[at] |= raised
            while raised:
                bit = bit_length(raised) - 1
                raised ^= 1 << bit
                parties.numbers[parties.number_at(at, bit)] = sheet[self.offsets[bit]]
        return 0

    def leave_in_python(self, rounds: int) -> int:
        if self.packed:
            self.as_set_up.restore()
            for block, part in self.parts:
                self.heap.read(block, part)
            self._hand_out_sheets()
        with traced(self.fight.ruleset) if self.packed else nullcontext():
            self.end(rounds)
        for place, given in enumerate(self.given):
            if (sheet := self.fight.heroes[place].sheet) is not given:
                self.parties.set_sheet(self.place_of(place), sheet)
        return 0

    def end(self, rounds: int) -> None:
        fight, parties, run = self.fight, self.parties, self.run
        fight.outcome, runner_of(fight).asked_sides = outcome_of(fight), 0
        parties.outcome[run] = outcome_of(fight).value
        fight.ruleset.reward(fight)
        parties.gold[run] += fight.gold
        parties.rounds[run] += rounds
        self.sums[ROUNDS] += rounds
        for place in range(len(self.heroes)):
            hero, at = fight.heroes[place], self.place_of(place)
            health = health_after(hero)
            parties.set_health(at, health)
            parties.fled[at] = hero.status is Status.FLED
            parties.anyone_fell[run] |= health.defeated

    def _hand_out_sheets(self) -> None:
        self.given = []
        for place, (hero, sheet) in enumerate(zip(self.fight.heroes, self.sheets, strict=False)):
            raised = self.parties.raised_numbers(self.place_of(place))
            numbers = {self.parties.names[bit]: number for bit, number in raised.items()}
            self.given.append(sheet.model_copy(update=numbers) if numbers else sheet)
            hero.sheet = self.given[-1] if hero.sheet is sheet else hero.sheet
