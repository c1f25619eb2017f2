"""The seeded generator, SplitMix64. It is rule code: plain and compiled, it gives the same faces."""

import secrets
from dataclasses import dataclass, field


def wrapping_add(left: int, right: int) -> int:
    """The sum as a signed 64-bit word. Compiled, this is one machine instruction."""
    return (left + right + 2**63) % 2**64 - 2**63


def wrapping_multiply(left: int, right: int) -> int:
    return wrapping_add(left * right, 0)


GOLDEN_GAMMA = wrapping_add(0x9E3779B97F4A7C15, 0)
FIRST_MULTIPLIER = wrapping_add(0xBF58476D1CE4E5B9, 0)
SECOND_MULTIPLIER = wrapping_add(0x94D049BB133111EB, 0)


def high_bits(word: int, dropped: int) -> int:
    return (word >> dropped) & ((1 << (64 - dropped)) - 1)


def scramble(word: int) -> int:
    word = wrapping_multiply(word ^ high_bits(word, 30), FIRST_MULTIPLIER)
    word = wrapping_multiply(word ^ high_bits(word, 27), SECOND_MULTIPLIER)
    return word ^ high_bits(word, 31)


@dataclass(eq=False)
class Stream:
    position: int = 0
    next_word: int = field(init=False)
    """Worked out a roll ahead, so that a branch on the next roll need not wait for it."""

    def __post_init__(self) -> None:
        self.move_to(self.position)

    def move_to(self, position: int) -> None:
        self.position, self.next_word = (
            position,
            high_bits(scramble(wrapping_add(position, GOLDEN_GAMMA)), 21),
        )

    def start(self, seed: int, fight_number: int) -> None:
        """Each fight has dice of its own, so it is the same fight whichever thread plays it."""
        self.move_to(scramble(wrapping_add(scramble(seed), wrapping_multiply(fight_number, GOLDEN_GAMMA))))

    def below(self, sides: int) -> int:
        """One of 0 to `sides` − 1. No face is favoured by more than `sides` parts in 2**43."""
        word = self.next_word
        self.move_to(wrapping_add(self.position, GOLDEN_GAMMA))
        return (word * sides) >> 43


def seeded(seed: int) -> Stream:
    stream = Stream()
    stream.start(wrapping_add(seed, 0), 0)
    return stream


def seed_for_one_fight(seed: int, fight_number: int) -> int:
    """The seed whose first fight has the dice of that fight of a simulation. It undoes `scramble`."""
    word = (
        wrapping_add(scramble(wrapping_add(seed, 0)), wrapping_multiply(fight_number, GOLDEN_GAMMA)) % 2**64
    )
    for shift, multiplier in ((31, SECOND_MULTIPLIER), (27, FIRST_MULTIPLIER), (30, 1)):
        word = (word ^ word >> shift ^ word >> 2 * shift) * pow(multiplier, -1, 2**64) % 2**64
    return word


def seed_of_stage(seed: int, stage: int) -> int:
    """For that one of an adventure's fights. Run n has the dice of fight n of a simulation with it."""
    return wrapping_add(seed, scramble(stage))


def fresh_seed() -> int:
    return secrets.randbits(48)
