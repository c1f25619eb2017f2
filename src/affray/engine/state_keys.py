"""Numbering the states of a fight.

A state's key holds only the bits of its words that have ever differed from the first state's. Bits
get their place in the key when they first differ. Every older key has zeros there, which is right,
so keys are never rewritten and nothing need be known of a field's range.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from affray.dice.stream import GOLDEN_GAMMA, wrapping_add, wrapping_multiply
from affray.engine.compiler.machine import WORDS_AT_ONCE, bit_length, copy_some, raw, shift_down
from affray.engine.native import Words

Numbers = NDArray[np.int32]

NONE = -1
NARROWEST, WIDEST = 4, 32
PIECE = np.dtype(
    [(name, np.int64) for name in ("word", "skip", "width", "mask", "column", "shift", "next")], align=True
)
"""`width` bits of a `word`, above the `skip` lowest; where they stand in a key; and the piece above them."""


class StateKeys(NamedTuple):
    count: Any
    """Of `states`, of those `indexed` in the table, of `pieces` placed, and of the `bits` that these take up."""
    origin: Words
    """The words of the first state."""
    changeable: Words
    pieces: Any
    """First the lowest piece of each changeable word, which has no width until that word first differs."""
    placed: Words
    keys: Words
    """A row for each state."""
    table: Numbers
    """A hash table of state numbers."""


def first_state(origin: Words, changeable: Words, room: int) -> StateKeys:
    count = np.rec.array(
        [(1, 0, 0, 0)], [(name, np.int64) for name in ("states", "indexed", "pieces", "bits")]
    )[0]
    pieces = np.zeros(len(changeable) * (2 + 64 // NARROWEST), PIECE)
    pieces["word"][: len(changeable)] = changeable
    keys, table = np.zeros((room, 1), np.int64), np.full(2 * room, NONE, np.int32)
    return StateKeys(count, origin.copy(), changeable, pieces, np.zeros(len(pieces), np.int64), keys, table)


def with_room(known: StateKeys, more_states: int) -> StateKeys:
    """With more rows, longer ones or a larger table, whichever has run out."""
    states, (rows, columns) = int(known.count.states), known.keys.shape
    wanted = rows * (4 if states + more_states >= rows else 1), max(columns, -(-int(known.count.bits) // 64))
    if wanted != (rows, columns):
        keys = np.zeros(wanted, np.int64)
        keys[:states, :columns] = known.keys[:states]
        known = known._replace(keys=keys)
    if 2 * (states + more_states) > len(known.table):
        known.count.indexed = 0
        known = known._replace(table=np.full(4 * len(known.table), NONE, np.int32))
    return known


def with_own_layout(known: StateKeys) -> StateKeys:
    """For a thread that reads keys while another may be giving new bits their places."""
    in_use = len(known.changeable) + int(known.count.pieces)
    return known._replace(count=known.count.copy(), pieces=known.pieces[:in_use].copy())


def copy_words(target: Any, source: Any, size: int) -> None:
    for start in range(0, size, WORDS_AT_ONCE):
        copy_some(target, source, start)


def unpack_state(known: StateKeys, state: int, words: Any) -> None:
    copy_words(words, raw(known.origin), len(known.origin))
    keys, columns = raw(known.keys), known.keys.shape[1]
    for placed in range(known.count.pieces):
        piece = known.pieces[np.uint64(raw(known.placed)[placed])]
        change = (keys[state * columns + piece.column] >> piece.shift & piece.mask) << piece.skip
        words[piece.word] ^= shift_down(change, 1) ^ -(change & 1)


def rewind_into_key(known: StateKeys, words: Any, base: Any, key: Any, at: int, may_place: bool) -> bool:
    """Make `words` the same as `base`, and the key at `at` differ as they did. False if it has no room."""
    for lowest_piece in range(len(known.changeable)):
        word = raw(known.changeable)[lowest_piece]
        if words[word] != base[word]:
            change, number = sign_last(words[word] ^ base[word]), lowest_piece
            words[word] = base[word]
            while True:
                piece = known.pieces[np.uint64(number)]
                if not piece.width and not (may_place and give_place(known, number, change)):
                    return False
                key[at + piece.column] ^= (change & piece.mask) << piece.shift
                change, number = shift_down(change, piece.width), piece.next
                if not change:
                    break
    return True


def sign_last(word: int) -> int:
    """So that a small negative number takes few bits."""
    return (word << 1) ^ (word >> 63)


def give_place(known: StateKeys, number: int, change: int) -> bool:
    """A field seldom leaves the range of its first value, so that is how wide it is made."""
    count, piece = known.count, known.pieces[number]
    usual = shift_down(sign_last(known.origin[piece.word]), piece.skip)
    piece.width = max(NARROWEST, min(WIDEST, bit_length(change | usual)))
    if (count.bits & 63) + piece.width > 64:
        count.bits = (count.bits | 63) + 1
    piece.mask, piece.column, piece.shift = (1 << piece.width) - 1, count.bits >> 6, count.bits & 63
    piece.next = len(known.changeable) + count.pieces
    known.pieces[piece.next].word, known.pieces[piece.next].skip = piece.word, piece.skip + piece.width
    known.placed[count.pieces] = number
    count.pieces, count.bits = count.pieces + 1, count.bits + piece.width
    return bool(piece.column < known.keys.shape[1])


def slot_for(known: StateKeys, key: Words, at: int, columns: int) -> int:
    mixed = 0
    for column in range(columns - 1, -1, -1):  # backwards, so that new columns of zeros change nothing
        mixed = wrapping_multiply(
            wrapping_add(mixed ^ shift_down(mixed, 32), raw(key)[at + column]), GOLDEN_GAMMA
        )
    return (shift_down(mixed, 33) * len(known.table)) >> 31


def number_of(known: StateKeys, key: Words, at: int, columns: int, next_number: int) -> int:
    """The state with the key at `at`. If there is none, it is entered as `next_number`."""
    keys, table, slot = raw(known.keys), raw(known.table), slot_for(known, key, at, columns)
    while table[slot] != NONE:
        state, difference = table[slot], 0
        for column in range(columns):
            difference |= keys[state * columns + column] ^ raw(key)[at + column]
        if not difference:
            return int(state)
        slot = (slot + 1) & (len(known.table) - 1)
    table[slot] = next_number
    for column in range(columns):
        keys[next_number * columns + column] = raw(key)[at + column]
    return next_number


def index_all(known: StateKeys) -> None:
    table, columns = raw(known.table), known.keys.shape[1]
    for state in range(known.count.indexed, known.count.states):
        slot = slot_for(known, known.keys, state * columns, columns)
        while table[slot] != NONE:
            slot = (slot + 1) & (len(known.table) - 1)
        table[slot] = state
    known.count.indexed = known.count.states
