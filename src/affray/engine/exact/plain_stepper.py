"""The stepper's states, for rules that do not compile."""

from typing import Any

from affray.engine.copying import Snapshot
from affray.engine.exact.keys import (
    context_of,
)
from affray.engine.exact.stepper import Stepper
from affray.plugins.tracing import traced

BYTES_FOR_A_FIGHTER = 1_500


class PlainStepper(Stepper):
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

    def number_context(self, path: int) -> int:
        snapshot = Snapshot(self.fight)
        if (number := self.numbers.setdefault((path, snapshot.key()), len(self.numbers))) == len(
            self.snapshots
        ):
            self.snapshots.append(snapshot)
        return number

    def load_context(self, context: int) -> None:
        self.snapshots[context].restore()

    def keep_for_rewinding(self) -> None:
        self.marked.clear()

    def rewind(self) -> None:
        self.load_context(context_of(self.start))
        self.add_hp(self.start)
        self.marked.clear()


def _marking_hp(cls: type, marked: set[int]) -> type:
    def fields(fighter: Any) -> Any:
        marked.add(fighter.place)
        return vars(fighter)

    hp = property(lambda fighter: fields(fighter)["hp"], lambda fighter, hp: fields(fighter).update(hp=hp))
    return type(cls.__name__, (cls,), {"hp": hp, "__slots__": ()})
