"""Numbering the states of a fight.

A state's key holds only the nibbles of its words that have ever differed from the first state's.
A nibble gets its place in the key when it first differs. Every older key has zeros there, which is
right, so keys are never rewritten and nothing need be known of a field's range.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from affray.dice.stream import GOLDEN_GAMMA, high_bits, wrapping_add, wrapping_multiply
from affray.lab.compiler.packing import Words

Numbers = NDArray[np.int32]

NIBBLES = 16
NONE = -1


class StateKeys(NamedTuple):
    count: Any
    """Of `states`, of those `indexed` in the table, and of `nibbles` that have a place."""
    origin: Words
    """The words of the first state."""
    place_of: Numbers
    """For each nibble of the state, its place in a key."""
    nibble_at: Numbers
    keys: Words
    """A row for each state. The row after the last is where a key is built."""
    table: Numbers
    """A hash table of state numbers."""


def first_state(origin: Words, room: int) -> StateKeys:
    count = np.rec.array([(1, 0, 0)], [(name, np.int64) for name in ("states", "indexed", "nibbles")])[0]
    place_of, nibble_at = np.full((2, NIBBLES * len(origin)), NONE, np.int32)
    keys, table = np.zeros((room, 1), np.int64), np.full(2 * room, NONE, np.int32)
    return StateKeys(count, origin.copy(), place_of, nibble_at, keys, table)


def with_room(known: StateKeys) -> StateKeys:
    """With more rows, or longer ones, whichever has run out."""
    states, (rows, columns) = int(known.count.states), known.keys.shape
    wanted = rows * (4 if states + 1 >= rows else 1), max(columns, -(-int(known.count.nibbles) // NIBBLES))
    if wanted == (rows, columns):
        return known
    keys = np.zeros(wanted, np.int64)
    keys[:states, :columns] = known.keys[:states]
    return known._replace(keys=keys)


def with_larger_table(known: StateKeys) -> StateKeys:
    known.count.indexed = 0
    return known._replace(table=np.full(4 * len(known.table), NONE, np.int32))


def unpack_state(known: StateKeys, state: int, words: Words) -> None:
    for word in range(len(known.origin)):
        words[word] = known.origin[word]
    for place in range(min(known.count.nibbles, NIBBLES * known.keys.shape[1])):
        nibble = known.nibble_at[place]
        change = (known.keys[state, place >> 4] >> 4 * (place & 15) & 15) << 4 * (nibble & 15)
        words[nibble >> 4] ^= high_bits(change, 1) ^ -(change & 1)


def number_and_rewind(known: StateKeys, words: Words, parent: int, parent_words: Words) -> int:
    """The number of the state in `words`, which become the parent's again. NONE if keys are too short."""
    keys, new = known.keys, known.count.states
    for column in range(keys.shape[1]):
        keys[new, column] = keys[parent, column]
    for word in range(len(parent_words)):
        change = words[word] ^ parent_words[word]
        if change:
            words[word] = parent_words[word]
            # The sign goes to the low end, so that a small negative number takes few nibbles.
            change, nibble = (change << 1) ^ (change >> 63), NIBBLES * word
            while change:
                if known.place_of[nibble] == NONE:
                    known.place_of[nibble], known.nibble_at[known.count.nibbles] = known.count.nibbles, nibble
                    known.count.nibbles += 1
                place = known.place_of[nibble]
                if place >> 4 >= keys.shape[1]:
                    return NONE
                keys[new, place >> 4] ^= (change & 15) << 4 * (place & 15)
                change, nibble = high_bits(change, 4), nibble + 1
    state = look_up(known, new)
    known.count.states += state == new
    return state


def index_all(known: StateKeys) -> None:
    for state in range(known.count.indexed, known.count.states):
        look_up(known, state)


def look_up(known: StateKeys, row: int) -> int:
    """The state with this row's key. If there is none, the row becomes it."""
    keys, table = known.keys, known.table
    mixed = 0
    for column in range(keys.shape[1] - 1, -1, -1):  # backwards, so that new columns of zeros change nothing
        mixed = wrapping_multiply(wrapping_add(mixed ^ high_bits(mixed, 32), keys[row, column]), GOLDEN_GAMMA)
    slot = (high_bits(mixed, 33) * len(table)) >> 31
    while table[slot] != NONE:
        state, difference = table[slot], 0
        for column in range(keys.shape[1]):
            difference |= keys[state, column] ^ keys[row, column]
        if not difference:
            return int(state)
        slot = (slot + 1) & (len(table) - 1)
    table[slot] = row
    known.count.indexed += 1
    return row
