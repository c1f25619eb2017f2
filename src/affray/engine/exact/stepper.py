"""Running the rules for the solver: one step from one state, every way that it can go."""

from typing import Any

import numpy as np

from affray.engine.compiler.machine import copy_words, raw, words_of
from affray.engine.compiler.packing import Packed
from affray.engine.copying import Snapshot
from affray.engine.exact.keys import (
    ALL_HP,
    HP_BITS,
    Contexts,
    HpBits,
    Kind,
    Weighted,
    context_of,
    is_decision,
    with_kind,
)
from affray.engine.native import NONE, Native, Numbers, Procedure, Words, enlarged, in_python
from affray.engine.options import Options
from affray.engine.runner import runner_of
from affray.engine.tables import SequenceTable
from affray.engine.tally import Tally, outcome_of
from affray.errors import TooLarge
from affray.kit import Fight, Fighter, Phase, Status
from affray.kit.fight import Action
from affray.kit.levels import Level, Levels
from affray.kit.turns import by_tactics, play_step
from affray.plugins.tracing import traced

MERGE_SLOTS = 1021
BYTES_FOR_A_FIGHTER = 1_500


class FledHpMatters(Exception):
    """A rule used the HP of a fighter that had fled, so it must stay in the keys."""


class Branches(Native):
    """Where a step led. Branches that end alike are merged, as far as a small cache notices."""

    ends: Weighted
    hp_used: Words
    """For each, the HP bits that it read or wrote, or ALL_HP if those are all that can vary."""
    least_chance: float
    run: int
    """How many there have been, in all steps."""
    recent: Numbers

    def __init__(self) -> None:
        self.ends, self.hp_used = Weighted(), np.zeros(1024, np.int64)
        self.least_chance, self.run, self.recent = 1.0, 0, np.zeros(MERGE_SLOTS, np.int32)

    def add(self, key: int, chance: float, hp_used: int) -> None:
        ends, like = self.ends, self.recent[key % MERGE_SLOTS]
        self.least_chance, self.run = min(self.least_chance, chance), self.run + 1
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


def no_options(actor: int) -> int:
    return 0


class Stepper(Native):
    """A step ends where an action is chosen, and carrying it out is the next step."""

    MARKS_HP = True

    fight: Fight[Any]
    hp_bits: HpBits
    contexts: Contexts
    branches: Branches
    options: Options
    list_options: Procedure
    heroes_choose: bool
    enemies_choose: bool
    notes_moves: bool
    drops_fled_hp: bool
    most_branches: int
    start: int
    """The key that the step began from."""
    starts_choosing: bool
    hp_of_the_standing: int
    is_waiting: bool
    endings: Weighted
    tally: Tally

    def __init__(self, fight: Fight[Any], levels: Levels, notes_moves: bool, drops_fled_hp: bool) -> None:
        self.fight, self.hp_bits, self.options = fight, HpBits.of(fight), Options()
        self.contexts, self.branches, self.list_options = Contexts(), Branches(), no_options
        self.heroes_choose, self.enemies_choose = levels.heroes is Level.BEST, levels.enemies is Level.BEST
        self.notes_moves, self.drops_fled_hp = notes_moves, drops_fled_hp
        self.most_branches = self.start = self.hp_of_the_standing = 0
        self.starts_choosing = self.is_waiting = False
        self.endings, self.tally = Weighted(), Tally(len(fight.fighters))

    def run(self, key: int) -> int:
        """Fill `branches`. With NONE, its one branch is the fight as it was given."""
        fight, branches, runner = self.fight, self.branches, runner_of(self.fight)
        branches.ends.size, branches.least_chance, self.start = 0, 1.0, key
        options, way, first = 0, 0, branches.run
        if key != NONE:
            self.load(key)
            options = self.list_options(fight.actor.place) if is_decision(key) else 0
        hp_used_by_all = self.hp_used()
        while True:
            if options:
                fight.plan, runner.chance = self.options.actions[way], 1 / options
            elif key != NONE:
                runner.branching, self.is_waiting = (
                    True,
                    False,
                )  # already branching, but the compiler must know
                play_step(fight, self.choose)
                if not self.is_waiting:
                    fight.ruleset.forget(fight)
            self.add_branch(runner.chance, hp_used_by_all | self.hp_used())
            way += 1
            if runner.too_many_forks or branches.run - first > self.most_branches:
                self.refuse()
            if not runner.next_branch() and way >= options:
                return branches.ends.size
            self.rewind()

    def choose(self, fight: Fight[Any]) -> Action | None:
        if fight.plan is not None:
            action, fight.plan = fight.plan, None
            return action
        self.is_waiting = True
        # A step from the choice itself asks what standard tactics would do, even for a side at its best.
        if self.starts_choosing or not self.is_best(fight.actor):
            fight.plan = by_tactics(fight)
        return None

    def is_best(self, fighter: Fighter) -> bool:
        return self.heroes_choose if fighter.is_hero else self.enemies_choose

    def add_branch(self, chance: float, hp_used: int) -> None:
        fight, contexts, hp_bits = self.fight, self.contexts, self.hp_bits
        hp = fled = out = 0
        for fighter in fight.fighters:
            place = fighter.place
            hp |= (fighter.hp & hp_bits.masks[place]) << hp_bits.shifts[place]
            fighter.hp &= ~hp_bits.masks[place]
        context = self.number_context()
        if context == contexts.size:
            for fighter in fight.fighters:
                fled |= hp_bits.bits_of(fighter.place) * (
                    self.drops_fled_hp and fighter.status is Status.FLED
                )
                out |= (not fighter.in_fight) << min(fighter.place, 62)
            contexts.add(fled, out, outcome_of(fight).value)
            if self.notes_moves and fight.plan is not None:
                self.note_move(context, hp)
        if self.start != NONE and contexts.fled[context_of(self.start)] & (hp_used | ~contexts.fled[context]):
            self.keep_fled_hp()
        is_all = self.hp_of_the_standing & ~hp_used == 0
        self.branches.add(
            with_kind(context << HP_BITS | hp, self.kind()), chance, ALL_HP if is_all else hp_used
        )

    def note_move(self, context: int, hp: int) -> None:
        self.add_hp(hp)
        self.list_options(self.fight.actor.place)
        option = self.options.index_of(self.fight.plan)
        self.contexts.move[context] = NONE if option == NONE else self.options.move[option]

    def kind(self) -> Kind:
        fight = self.fight
        if fight.is_over:
            return Kind.OVER
        if fight.phase is not Phase.CHOOSING:
            return Kind.ROUND if fight.phase is Phase.BETWEEN_ROUNDS else Kind.TURN
        if fight.plan is not None:
            return Kind.ACTION
        if not self.is_best(fight.actor):
            return Kind.TURN
        return Kind.HEROES_CHOOSE if fight.actor.is_hero else Kind.ENEMIES_CHOOSE

    def load(self, key: int) -> None:
        self.load_context(context_of(key))
        self.add_hp(key)
        self.starts_choosing, self.hp_of_the_standing = self.fight.phase is Phase.CHOOSING, 0
        for fighter in self.fight.fighters:
            self.hp_of_the_standing |= self.hp_bits.bits_of(fighter.place) * fighter.in_fight
        self.keep_for_rewinding()

    def add_hp(self, key: int) -> None:
        for fighter in self.fight.fighters:
            fighter.hp |= self.hp_bits.hp_in(key, fighter.place)

    def count_endings(self) -> None:
        for end in range(self.endings.size):
            self.load(int(self.endings.keys[end]))
            self.tally.count(self.fight, self.endings.chances[end])

    @in_python
    def refuse(self) -> None:
        raise TooLarge("one turn of this fight can go too many ways to be solved exactly")

    @in_python
    def keep_fled_hp(self) -> None:
        raise FledHpMatters

    def hp_used(self) -> int:
        """The bits of each HP that has been read or written since the step began."""
        raise NotImplementedError

    def bytes_of_contexts(self) -> int:
        raise NotImplementedError

    def number_context(self) -> int:
        """Of the fight as it stands, with the HP that a key holds taken out."""
        raise NotImplementedError

    def load_context(self, context: int) -> None:
        raise NotImplementedError

    def keep_for_rewinding(self) -> None:
        """With nobody's HP marked as used."""
        raise NotImplementedError

    def rewind(self) -> None:
        raise NotImplementedError


class CompiledStepper(Stepper):
    """A context is stored as the words in which it differs from the fight as it was packed."""

    origin: Words
    changeable: Words
    kept: Words
    differences: SequenceTable

    def use(self, packed: Packed) -> None:
        self.origin, self.changeable = packed.words[: packed.state_size].copy(), packed.changeable
        for part in packed.parts:
            if part.key == "hp" and isinstance(part.owner, Fighter):
                self.origin[part.words.start] &= ~self.hp_bits.masks[part.owner.place]
        self.kept, self.differences = self.origin.copy(), SequenceTable(2 * len(self.changeable) + 2)

    def bytes_of_contexts(self) -> int:
        return 8 * self.differences.end

    def number_context(self) -> int:
        words, written = words_of(self.fight), self.differences.words
        first = at = self.differences.end
        for changeable in range(len(self.changeable)):
            word = self.changeable[changeable]
            written[at], written[at + 1] = word, words[word]
            at += 2 * (words[word] != self.origin[word])
        return self.differences.number(at - first)

    def load_context(self, context: int) -> None:
        words, differences = words_of(self.fight), self.differences
        copy_words(words, raw(self.origin), len(self.origin))
        for at in range(differences.starts[context], differences.starts[context + 1], 2):
            words[differences.words[at]] = differences.words[at + 1]

    def hp_used(self) -> int:
        used = 0
        for fighter in self.fight.fighters:
            used |= self.hp_bits.bits_of(fighter.place) * words_of(fighter)[-1]
        return used

    def keep_for_rewinding(self) -> None:
        for fighter in self.fight.fighters:
            words_of(fighter)[-1] = 0
        copy_words(raw(self.kept), words_of(self.fight), len(self.kept))

    def rewind(self) -> None:
        copy_words(words_of(self.fight), raw(self.kept), len(self.kept))


class PlainStepper(Stepper):
    """For rules that do not compile."""

    def prepare(self) -> None:
        self.numbers: dict[object, int] = {}
        self.snapshots: list[Snapshot] = []
        self.marked: set[int] = set()
        marking = _marking_hp(self.fight.ruleset.fighter, self.marked)
        for fighter in self.fight.fighters:
            fighter.__class__, fighter.hp = marking, fighter.hp

    def run_traced(self, key: int) -> int:
        with traced(self.fight.ruleset):
            return self.run(key)

    def bytes_of_contexts(self) -> int:
        return BYTES_FOR_A_FIGHTER * len(self.fight.fighters) * len(self.snapshots)

    def hp_used(self) -> int:
        return sum(map(self.hp_bits.bits_of, self.marked))

    def number_context(self) -> int:
        snapshot = Snapshot(self.fight)
        if (number := self.numbers.setdefault(snapshot.key(), len(self.numbers))) == len(self.snapshots):
            self.snapshots.append(snapshot)
        return number

    def load_context(self, context: int) -> None:
        self.snapshots[context].restore()

    def keep_for_rewinding(self) -> None:
        self.marked.clear()

    def rewind(self) -> None:
        self.load(self.start)


def _marking_hp(cls: type, marked: set[int]) -> type:
    def fields(fighter: Any) -> Any:
        marked.add(fighter.place)
        return vars(fighter)

    hp = property(lambda fighter: fields(fighter)["hp"], lambda fighter, hp: fields(fighter).update(hp=hp))
    return type(cls.__name__, (cls,), {"hp": hp, "__slots__": ()})
