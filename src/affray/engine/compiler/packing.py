"""Laying objects out as words, for memory.py to read and write."""

import struct
from collections import deque
from collections.abc import Container
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numpy.typing import NDArray

from affray.engine.compiler.machine import WORDS_AT_ONCE
from affray.engine.compiler.shapes import Fixed, Record, Row, is_reference, width

Words = NDArray[np.int64]


class Packed(NamedTuple):
    words: Words
    """The object itself begins at word 0."""
    state_size: int
    """Everything that rules can change comes first, in this many words: a multiple of WORDS_AT_ONCE."""
    changeable: Words
    """Which of those the rules have code to change."""


class Region(IntEnum):
    STATE = 0
    FROZEN = 1
    APART = 2


@dataclass(eq=False)
class Block:
    region: Region
    words: list[int] = field(default_factory=list)
    references: list[tuple[int, "Block", bool]] = field(default_factory=list)
    """Which word, the block that it refers to, and whether it could have been None."""
    changeable: list[int] = field(default_factory=list)
    address: int = 0


def pack(value: object, shape: types.Type, apart: object = None, assigned: Container[str] = ()) -> Packed:
    """`apart`, and all that it holds, may change and yet is no part of the state. `assigned` names
    the fields that can change."""
    packer = _Packer(apart, assigned)
    packer.block_of(value, shape, Region.STATE)
    while packer.unfilled:
        packer.fill(*packer.unfilled.popleft())
    blocks = sorted(packer.blocks.values(), key=lambda block: block.region)
    state = [block for block in blocks if block.region is Region.STATE]
    state_size = -(-sum(len(block.words) for block in state) // WORDS_AT_ONCE) * WORDS_AT_ONCE
    words: list[int] = []
    for block in blocks:
        if block.region is not Region.STATE:
            words += [0] * (state_size - len(words))
        block.address = len(words)
        words += block.words
    for block in blocks:
        for at, target, optional in block.references:
            distance = target.address - block.address - at
            words[block.address + at] = 2 * distance + 1 if optional else distance
    changeable = [block.address + at for block in state for at in block.changeable]
    # The padding keeps the fights of two threads off each other's cache lines.
    return Packed(np.array(words + [0] * WORDS_AT_ONCE, np.int64), state_size, np.array(changeable, np.int64))


class _Packer:
    def __init__(self, apart: object, assigned: Container[str]) -> None:
        self.apart, self.assigned = apart, assigned
        self.blocks: dict[object, Block] = {}
        self.unfilled: deque[tuple[Block, Any, types.Type]] = deque()

    def block_of(self, value: object, shape: Record | Row, owner: Region) -> Block:
        identity = id(value), shape
        if identity not in self.blocks:
            is_apart = value is self.apart or owner is Region.APART
            region = Region.APART if is_apart else Region.FROZEN if shape.is_frozen else Region.STATE
            self.blocks[identity] = Block(region)
            self.unfilled.append((self.blocks[identity], value, shape))
        return self.blocks[identity]

    def fill(self, block: Block, value: Any, shape: Record | Row) -> None:
        if isinstance(shape, Record):
            if type(value) is not shape.cls:
                raise TypeError(f"a field annotated {shape.cls.__name__} holds a {type(value).__name__}")
            for name, slot in shape.slots.items():
                self.append(block, getattr(value, name), slot.shape)
                if name in self.assigned:
                    block.changeable += range(slot.offset, len(block.words))
            return
        if shape.index is not None:
            by_number = {member.value: value[member] for member in shape.index}
            value = [by_number.get(number, by_number[max(by_number)]) for number in range(max(by_number) + 1)]
        block.words.append(len(value))
        if isinstance(shape.item, types.Integer | types.IntEnumMember):
            block.words += value
        else:
            for item in value:
                self.append(block, item, shape.item)
        block.changeable += range(1, len(block.words))

    def append(self, block: Block, value: Any, shape: types.Type, optional: bool = False) -> None:
        match shape:
            case types.Integer() | types.Boolean() | types.IntEnumMember():
                block.words.append(value)
            case types.Float():
                block.words += struct.unpack("q", struct.pack("d", value))
            case Record() | Row():
                block.references.append(
                    (len(block.words), self.block_of(value, shape, block.region), optional)
                )
                block.words.append(0)
            case types.Optional() if value is None:
                block.words += [0] * width(shape)
            case types.Optional():
                block.words += [] if is_reference(shape.type) else [1]
                self.append(block, value, shape.type, optional=True)
            case types.BaseTuple():
                for member, member_shape in zip(value, shape, strict=True):
                    self.append(block, member, member_shape)
            case Fixed():
                pass
