"""Searches that the simulator skips, by its notes. A shortcut never changes a result.

Each is taken only for rules that are seen to allow it, and only in a kernel that `only_samples`.
"""

from collections.abc import Callable
from functools import cache, cached_property
from types import FunctionType
from typing import Any

from numba import types

from affray.engine.compiler import notes
from affray.engine.compiler.calls import Code, Way
from affray.engine.compiler.fingerprint import Survey
from affray.engine.compiler.meaning import are_equal, truth
from affray.engine.compiler.memory import WORD, Memory
from affray.engine.compiler.notes import Notes, SideNotes, has_notes, notes_of, notes_on
from affray.engine.compiler.packing import Packed, Packer
from affray.engine.compiler.shapes import TEXT, Record, Row, is_reference, shapes_within
from affray.engine.compiler.switches import is_on, only_samples
from affray.kit import Fight, Fighter
from affray.kit.tactics import weakest_foe
from affray.kit.turns import next_turn_from, sort_by_initiative

NOTES = -2
"""The word before a fighter that has the address of its side's notes."""
MOST_FLAGS = 63


def unless_none_has(items: Any, read_flag: Any, sought: Any) -> Any:
    """What a loop goes through, if it passes over each item whose flag is not what is sought: a fighter,
    or else "anything" that counts as true."""


class Shortcuts:
    """Those of one ruleset."""

    def __init__(self, program: Any) -> None:
        self.program, self.fighter = program, program.of(Fighter)

    def operations(self) -> dict[Any, Callable[..., Way]]:
        def either(search: Any, shortcut: Any, is_safe: Callable[[], bool]) -> Callable[..., Way]:
            return lambda *arguments: shortcut if is_safe() else search

        return {
            has_notes: lambda: Code(types.boolean, (), lambda _, builder: is_on(builder, only_samples)),
            notes_of: lambda fighter: Code(self.program.of(SideNotes), [self.fighter], _read_notes),
            unless_none_has: self._unless_none_has,
            weakest_foe: either(_find_weakest_foe, _weakest_foe, lambda: self._has_usual_sides),
            next_turn_from: either(_find_next_turn, _next_turn_from, lambda: self._has_usual_sides),
            sort_by_initiative: either(_sort, _sort_by_initiative, lambda: self._sees_initiative_change),
        }

    def attach_notes(self, packed: Packed, packer: Packer) -> Notes:
        """New ones, to a fight that `packer` has packed."""
        fighters = [block for block in packed.state if block.shape == self.fighter]
        longest = max(len(block.value) for block in packed.state if block.shape == Row(list, self.fighter))
        new = Notes(tuple(block.value for block in fighters), list(range(longest + 1)))
        packer.pack(new, self.program.of(Notes), apart=new)
        for block in fighters:
            side = new.heroes if block.value.is_hero else new.enemies
            address = packer.block_of(side, self.program.of(SideNotes)).address
            packed.words[block.start + NOTES] = address * packed.words.itemsize
        return new

    def after_store(self, context: Any, builder: Any, fighter: Any, name: str, old: Any, new: Any) -> None:
        shape = self.fighter.slots[name].shape
        if name in self._read_for_initiative:
            is_word = shape in (types.int64, types.boolean)
            is_same = are_equal(context, builder, (shape, shape), (old, new)) if is_word else None
            self.correct(context, builder, notes.after_initiative, fighter, unless=is_same)
        if bit := self._bit_of(name):
            is_unset = builder.not_(truth(context, builder, shape, new))
            self.correct(context, builder, notes.after_flag, fighter, WORD(bit), unless=is_unset)
        if name == "hp" and self._has_usual_sides:
            self.correct(context, builder, notes.after_hp, fighter, old)
        if name == "status":
            self.correct(context, builder, notes.after_status, fighter)

    def correct(self, context: Any, builder: Any, how: Any, *arguments: Any, unless: Any = None) -> None:
        """Call one of notes.py's functions, with a fighter and any numbers."""
        callee, shapes = self.program.callee(how), (self.fighter, *[types.int64] * (len(arguments) - 1))
        sig, is_due = callee.get_call_type(context.typing_context, shapes, {}), is_on(builder, only_samples)
        with builder.if_then(is_due if unless is None else builder.and_(is_due, builder.not_(unless))):
            context.get_function(callee, sig)(builder, arguments)

    @cached_property
    def _has_usual_sides(self) -> bool:
        """Whether status alone says who is in the fight, and nobody changes sides."""
        fight, fighter = self.program.ruleset.fight, self.fighter.cls
        return (
            fight.foes_of is Fight.foes_of
            and (fighter.is_hero, fighter.in_fight) == (Fighter.is_hero, Fighter.in_fight)
            and self.fighter.slots["hp"].shape == types.int64
            and self.program.survey.assigned.isdisjoint({"side", "heroes", "enemies", "order"})
        )

    @cached_property
    def _read_for_initiative(self) -> set[str]:
        ruleset = self.program.ruleset
        return Survey([ruleset.initiative], [ruleset.fight, ruleset.fighter]).names | {"place"}

    @cached_property
    def _sees_initiative_change(self) -> bool:
        """Whether all that it reads either never changes or is a fighter's own field."""
        fight, names = self.program.of(Fight[Any]), self._read_for_initiative
        read = [owner.slots[name].shape for owner in (fight, self.fighter) for name in names & {*owner.slots}]
        of_the_fight = {"order", *names.intersection(fight.slots)}
        return self.program.survey.assigned.isdisjoint(of_the_fight) and all(map(self._is_watched, read))

    def _is_watched(self, shape: types.Type, within: tuple[types.Type, ...] = ()) -> bool:
        """Whether it leads to nothing that can change, but for fighters."""
        for part in filter(is_reference, shapes_within(shape)):
            if part != self.fighter and part not in within:
                held = (
                    [slot.shape for slot in part.slots.values()] if isinstance(part, Record) else [part.item]
                )
                if not (part.is_frozen and all(self._is_watched(each, (*within, part)) for each in held)):
                    return False
        return True

    def _bit_of(self, name: str) -> int:
        kinds = types.boolean, types.Optional(self.fighter)
        flags = [flag for flag, slot in self.fighter.slots.items() if slot.shape in kinds][:MOST_FLAGS]
        return 1 << flags.index(name) if name in flags else 0

    def _unless_none_has(self, items: types.Type, read_flag: Any, sought: types.Type) -> Way:
        bit = self._bit_of(read_flag.function.attribute)
        if items == Row(tuple, self.fighter) and bit and sought in (TEXT, self.fighter):
            return _skipping_for(read_flag.function, bit)
        return Code(items, (items, read_flag, sought), lambda context, builder, items, *others: items)


def _read_notes(context: Any, builder: Any, fighter: Any) -> Any:
    memory = Memory(context, builder, "notes", is_fixed=True)
    return builder.inttoptr(memory.read(memory.after(fighter, NOTES), types.int64), WORD.as_pointer())


# The rest is rule code. A copy of each search is not replaced by its shortcut.

_find_weakest_foe, _find_next_turn, _sort = (
    FunctionType(search.__code__, search.__globals__)
    for search in (weakest_foe, next_turn_from, sort_by_initiative)
)


def _weakest_foe(fight: Any, actor: Any) -> Any:
    if has_notes() and notes_of(actor).foes.knows_weakest:
        return notes_of(actor).foes.weakest
    weakest = _find_weakest_foe(fight, actor)
    if has_notes() and weakest is not None:
        side = notes_of(weakest)
        side.knows_weakest, side.weakest = True, weakest
    return weakest


def _next_turn_from(fight: Any, turn: int) -> Any:
    if not has_notes():
        return _find_next_turn(fight, turn)
    known = notes_on(fight)
    found = known.next_turns[turn]
    if found < len(fight.order) and not fight.order[found].in_fight:
        known.next_turns[turn] = found = _find_next_turn(fight, found)
        known.skips_turns = True
    return found


def _sort_by_initiative(fight: Any) -> None:
    if not (has_notes() and notes_on(fight).is_sorted):
        _sort(fight)
    if has_notes():
        notes_on(fight).is_sorted = True


@cache
def _skipping_for(read_flag: Any, bit: int) -> Callable[..., Any]:
    def to_go_through(fighters: Any, _: Any, sought: Any) -> Any:
        if not (has_notes() and fighters):
            return fighters
        known = notes_of(fighters[0]).whole
        if not known.unset_flags & bit:
            for fighter in known.everyone:
                if read_flag(fighter):
                    return fighters
            known.unset_flags |= bit
        return known.nobody

    return to_go_through
