"""The stepper's states, for rules that compile."""

from affray.engine.compiler.machine import copy_words, raw, words_of
from affray.engine.compiler.packing import Packed
from affray.engine.exact.stepper import Stepper
from affray.engine.native import Words
from affray.engine.tables import SequenceTable
from affray.kit import Fighter


class CompiledStepper(Stepper):
    """A context is stored as its path, and the words in which it differs from the fight as it was packed."""

    origin: Words
    changeable: Words
    kept: Words
    differences: SequenceTable

    def use(self, packed: Packed) -> None:
        self.origin, self.changeable = packed.words[: packed.state_size].copy(), packed.changeable
        for part in packed.parts:
            if part.key == "hp" and isinstance(part.owner, Fighter):
                self.origin[part.words.start] &= ~self.hp_bits.masks[part.owner.place]
        self.kept, self.differences = self.origin.copy(), SequenceTable(2 * len(self.changeable) + 3)

    def bytes_of_contexts(self) -> int:
        return 8 * self.differences.end

    def number_context(self, path: int) -> int:
        words, written = words_of(self.fight), self.differences.words
        first = self.differences.end
        written[first], at = path, first + 1
        for changeable in range(len(self.changeable)):
            word = self.changeable[changeable]
            written[at], written[at + 1] = word, words[word]
            at += 2 * (words[word] != self.origin[word])
        return self.differences.number(at - first)

    def load_context(self, context: int) -> None:
        words, differences = words_of(self.fight), self.differences
        copy_words(words, raw(self.origin), len(self.origin))
        for at in range(differences.starts[context] + 1, differences.starts[context + 1], 2):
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
