"""Legal actions for the engine, from the same `moves` and `refusal` that the referee uses.

`moves` may be any Python, so it is never compiled. It is called once for each set of values of the
fields that it has been seen to read, and its answers are kept where compiled code can look them up.
"""

from collections.abc import Iterable, Iterator
from threading import Lock
from typing import Any, NamedTuple
from weakref import proxy

import numpy as np

from affray.engine.compiler.heap import Heap
from affray.engine.compiler.machine import same_value, with_target, words_of
from affray.engine.compiler.packing import Packed
from affray.engine.compiler.program import CannotCompile
from affray.engine.native import NONE, Native, Numbers, Procedure, Words, enlarged, in_python
from affray.engine.tables import SequenceTable
from affray.kit import Aim, Fight, Fighter
from affray.kit.fight import Action
from affray.kit.levels import Levels
from affray.plugins.tracing import traced
from affray.referee.choices import legal_options

SPARE_MOVES = 12
"""For each sheet: moves that it gains later, and answers to decisions."""


class MoveNumbers:
    """Fighters with the same sheet share their moves. Any past the first `room` all have the last number."""

    def __init__(self, fight: Fight[Any], levels: Levels) -> None:
        firsts: dict[object, int] = {}
        self.kinds = [firsts.setdefault((one.side, repr(one.sheet)), one.place) for one in fight.fighters]
        """For each fighter, the place of the first like it."""
        self.barred = {(self.kinds[place], name) for place, name in levels.barred}
        with traced(fight.ruleset):
            known = [
                (place, move.name)
                for place in firsts.values()
                for move in fight.ruleset.moves(fight.fighters[place])
            ]
        self.numbers = {move: number for number, move in enumerate(dict.fromkeys(known))}
        self.room, self._lock = 2 * len(known) + SPARE_MOVES * len(firsts), Lock()

    def of(self, fighter: Fighter, name: str) -> int:
        with self._lock:
            number = self.numbers.setdefault((self.kinds[fighter.place], name), len(self.numbers))
        return min(number, self.room - 1)

    def is_barred(self, fighter: Fighter, name: str) -> bool:
        return (self.kinds[fighter.place], name) in self.barred


class Options(Native):
    """The legal actions of whoever is to act."""

    count: int
    actor: int
    noise: int
    """Random bits, for a policy that leaves its choice to chance."""
    latest: int
    earlier: int
    """For a decision, what the last two rolls gave. Otherwise `latest` is NONE."""
    move: Numbers
    target: Numbers
    """Its place, or NONE."""
    actions: list[Action | None]

    def __init__(self) -> None:
        self.count, self.actor, self.noise, self.latest, self.earlier, self.actions = (
            0,
            0,
            0,
            NONE,
            0,
            [None] * 16,
        )
        self.move, self.target = np.zeros((2, 16), np.int32)

    def add(self, move: int, target: int, action: Action | None) -> None:
        if self.count == len(self.move):
            self.grow()
        self.move[self.count], self.target[self.count], self.actions[self.count] = move, target, action
        self.count += 1

    def index_of(self, action: Action | None) -> int:
        for option in range(self.count):
            if same_value(self.actions[option], action):
                return option
        return NONE

    @in_python
    def grow(self) -> None:
        self.move, self.target = (enlarged(each, 4 * self.count) for each in (self.move, self.target))
        self.actions = self.actions + [None] * (3 * self.count)


class KnownMove(NamedTuple):
    number: int
    aim: Aim
    target: int
    """The place of a target that is already in the action, or NONE."""
    is_barred: bool
    action: Action


class OptionLister(Native):
    """For rules that compile, `refusal` and all."""

    MARKS_HP = True

    fight: Fight[Any]
    options: Options
    fields_read: Words
    """For each fighter, how many words `moves` has read, and then which. Each has `most_read` items."""
    most_read: int
    reads_hp: bool
    situations: SequenceTable
    answer_in: Numbers
    answers: tuple[tuple[KnownMove, ...], ...]
    latest_answer: int

    def __init__(self, fight: Fight[Any], options: Options, numbers: MoveNumbers, reader: "Reader") -> None:
        self.fight, self.options, self.numbers, self.reader = fight, options, numbers, reader
        self.most_read, self.reads_hp = 1 + len(reader.packed.changeable), False
        self.fields_read = np.zeros(len(fight.fighters) * self.most_read, np.int64)
        self.situations, self.answer_in = SequenceTable(self.most_read + 1), np.zeros(64, np.int32)
        self.answers, self.latest_answer = (), 0

    def list(self, actor: int) -> int:
        fight, moves = self.fight, self.moves_of(actor)
        self.options.count = 0
        for even_if_barred in range(2):
            for move in moves:
                if even_if_barred or not move.is_barred:
                    self.add_ways(fight.fighters[actor], move)
            if self.options.count:
                break
        for fighter in fight.fighters:
            if self.reads_hp:
                fighter.hp += 0  # marks it as used
        return self.options.count

    def add_ways(self, actor: Fighter, move: KnownMove) -> None:
        if move.aim is Aim.NOBODY:
            if self.allows(actor, move.action):
                self.options.add(move.number, move.target, move.action)
            return
        for target in self.fight.foes_of(actor) if move.aim is Aim.FOE else self.fight.side_of(actor):
            if target.in_fight and (target is not actor or move.aim is Aim.SELF_OR_ALLY):
                action = with_target(move.action, target)
                if self.allows(actor, action):
                    self.options.add(move.number, target.place, action)

    def allows(self, actor: Fighter, action: Action) -> bool:
        return self.fight.ruleset.refusal(self.fight, actor, action) is None

    def moves_of(self, actor: int) -> tuple[KnownMove, ...]:
        situations, first = self.situations, actor * self.most_read
        known, read = situations.size, self.fields_read[first]
        situations.words[situations.end] = actor
        for field in range(1, read + 1):
            situations.words[situations.end + field] = words_of(self.fight)[self.fields_read[first + field]]
        situation = situations.number(1 + read)
        if situation == known:
            self.ask_the_rules()
            self.answer_in[situation] = self.latest_answer
        return self.answers[self.answer_in[situation]]

    @in_python
    def ask_the_rules(self) -> None:
        fight = self.reader.catch_up()
        with traced(fight.ruleset):
            answer = tuple(self.known_moves())
        first = fight.actor.place * self.most_read
        read = self.reader.words_read().union(
            self.fields_read[first + 1 :][: self.fields_read[first]].tolist()
        )
        self.fields_read[first : first + 1 + len(read)] = [len(read), *sorted(read)]
        self.reads_hp |= not read.isdisjoint(self.reader.hp_words)
        if answer not in self.answers:
            self.answers += (answer,)
        self.latest_answer = self.answers.index(answer)
        self.answer_in = enlarged(self.answer_in, 2 * self.situations.size)

    def known_moves(self) -> Iterator[KnownMove]:
        actor = self.fight.actor
        with self.reader:
            moves = [*self.fight.ruleset.moves(actor)]
        for move in moves:
            number, is_barred = self.numbers.of(actor, move.name), self.numbers.is_barred(actor, move.name)
            yield KnownMove(number, move.aim, NONE, is_barred, move.action)


class PythonRefusalLister(OptionLister):
    """Where `refusal` does not compile, its answers are kept along with those of `moves`."""

    def allows(self, actor: Fighter, action: Action) -> bool:
        return True

    def known_moves(self) -> Iterator[KnownMove]:
        with self.reader:
            return iter([*legal_moves(self.fight, self.numbers)])


class PlainLister:
    def __init__(self, fight: Fight[Any], options: Options, numbers: MoveNumbers) -> None:
        self.fight, self.options, self.numbers = fight, options, numbers

    def list(self, actor: int) -> int:
        moves, self.options.count = [*legal_moves(self.fight, self.numbers)], 0
        for move in [move for move in moves if not move.is_barred] or moves:
            self.options.add(move.number, move.target, move.action)
        return self.options.count


def legal_moves(fight: Fight[Any], numbers: MoveNumbers) -> Iterator[KnownMove]:
    actor = fight.actor
    for option in legal_options(fight):
        target = NONE if option.target is None else option.target.place
        is_barred = numbers.is_barred(actor, option.move.name)
        yield KnownMove(numbers.of(actor, option.move.name), Aim.NOBODY, target, is_barred, option.action)


def compiled_lister(heap: Heap, packed: Packed, options: Options, numbers: MoveNumbers) -> Procedure:
    """From the place of the fighter that is to act, to how many options it has."""
    reader = Reader(heap, packed)
    try:
        return heap.compile(OptionLister(reader.fight, options, numbers, reader).list, optional=True)
    except CannotCompile:
        return heap.compile(PythonRefusalLister(reader.fight, options, numbers, reader).list)


class Reader:
    """Brings a packed fight's Python objects up to date and, in a `with`, notes which fields are read."""

    def __init__(self, heap: Heap, packed: Packed) -> None:
        self.heap = proxy(heap)  # it holds this, and a cycle would keep a solved fight's arrays
        self.packed, self.fight = packed, packed.state[0].value
        self.words = packed.words[packed.changeable]
        self.parts = [part for part in packed.parts for _ in part.words]
        """Of each changeable word."""
        self.blocks = {id(block.value): block for block in packed.state}
        self.hp_words = {part.words.start for part in packed.parts if part.key == "hp"}
        self.words_in: dict[tuple[int, str | None], list[int]] = {}
        for part in packed.parts:
            for key in {part.key if isinstance(part.key, str) else None, None}:
                self.words_in.setdefault((id(part.owner), key), []).extend(part.words)
        self.records = [block.value for block in packed.state if not isinstance(block.value, list)]
        self.log: set[tuple[int, str | None]] = set()
        self.logging = {cls: _logging_reads(cls, self.log) for cls in set(map(type, self.records))}

    def catch_up(self) -> Fight[Any]:
        now = self.packed.words[self.packed.changeable]
        for part in map(self.parts.__getitem__, np.flatnonzero(now != self.words)):
            self.heap.read(self.blocks[id(part.owner)], part)
        self.words = now
        fight: Fight[Any] = self.fight
        return fight

    def words_read(self) -> set[int]:
        return {word for read in self.log for word in self.words_in.get(read, ())}

    def __enter__(self) -> None:
        self.log.clear()
        for record in self.records:
            record.__class__ = self.logging[type(record)]

    def __exit__(self, *exception: object) -> None:
        for record in self.records:
            record.__class__ = type(record).__base__


def _logging_reads(cls: type, log: set[tuple[int, str | None]]) -> type:
    def read(self: Any, name: str) -> Any:
        value = object.__getattribute__(self, name)
        log.add((id(self), None if name == "__dict__" else name))
        log.update((id(items), None) for items in _lists_in([value]))
        return value

    return type(cls.__name__, (cls,), {"__getattribute__": read, "__slots__": ()})


def _lists_in(values: Iterable[Any]) -> Iterator[list[Any]]:
    for value in values:
        if type(value) is list:
            yield value
        if isinstance(value, list | tuple | dict):
            yield from _lists_in(value.values() if isinstance(value, dict) else value)
