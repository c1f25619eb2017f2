"""The stepper's states, for rules that do not compile."""

from typing import Any

from affray.engine.exact.keys import context_of
from affray.engine.exact.stepper import Stepper
from affray.plugins.tracing import traced
from affray.referee.copying import Snapshot

BYTES_FOR_A_FIGHTER = 1_500
MOST_IDENTITIES = 2_000


class PlainStepper(Stepper):
    def prepare(self) -> None:
        self.numbers: dict[object, int] = {}
        self.snapshots: list[Snapshot] = []
        self.by_identities: dict[tuple[int, ...], tuple[int, list[Any]]] = {}
        self.marked: set[int] = set()
        marking = _marking_hp(self.fight.ruleset.fighter, self.marked)
        for fighter in self.fight.fighters:
            fighter.__class__, fighter.hp = marking, fighter.hp
        self.loaded = Snapshot(self.fight)

    def run_branch(self) -> None:
        with traced(self.fight.ruleset):
            super().run_branch()

    def bytes_of_contexts(self) -> int:
        return BYTES_FOR_A_FIGHTER * len(self.fight.fighters) * len(self.snapshots)

    def hp_used(self) -> int:
        return sum(map(self.hp_bits.bits_of, self.marked))

    def number_context(self, path: int) -> int:
        """A branch mostly leaves the very objects that an earlier one did, which is quick to see."""
        held = self.loaded.held_now()
        identities = path, *map(id, held)
        if identities in self.by_identities:
            return self.by_identities[identities][0]
        snapshot = Snapshot(self.fight)
        number = self.numbers.setdefault((path, snapshot.key()), len(self.numbers))
        if number == len(self.snapshots):
            self.snapshots.append(snapshot)
        if len(self.by_identities) == MOST_IDENTITIES:
            self.by_identities.clear()
        if snapshot.has_the_objects_of(self.loaded):
            self.by_identities[identities] = number, held  # kept alive, so that no id is used again
        return number

    def load_context(self, context: int) -> None:
        self.loaded = self.snapshots[context]
        self.loaded.restore()

    def keep_for_rewinding(self) -> None:
        self.marked.clear()

    def rewind(self) -> None:
        self.load_context(context_of(self.start))
        self.add_hp(self.start)
        self.marked.clear()


def _marking_hp(cls: type, marked: set[int]) -> type:
    def read(fighter: Any) -> Any:
        marked.add(fighter.place)
        return fighter.__dict__["hp"]

    def write(fighter: Any, hp: Any) -> None:
        marked.add(fighter.place)
        fighter.__dict__["hp"] = hp

    return type(cls.__name__, (cls,), {"hp": property(read, write), "__slots__": ()})
