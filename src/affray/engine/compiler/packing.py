"""Laying objects out as words, for memory.py to read and write, and reading them back."""

import struct
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np
from numba import types

from affray.engine.compiler import shapes
from affray.engine.compiler.machine import WORDS_AT_ONCE
from affray.engine.compiler.shapes import Embedded, Record, Row, is_reference, width
from affray.engine.native import Words

_PLAIN = {int: types.int64, bool: types.boolean}


class Region(IntEnum):
    STATE = 0
    FROZEN = 1
    APART = 2


@dataclass(eq=False)
class Block:
    """The words of one object or list."""

    value: Any
    shape: Record | Row
    region: Region
    words: list[int] = field(default_factory=list)
    references: list[tuple[int, "Block", bool]] = field(default_factory=list)
    """Which word, the block that it refers to, and whether it could have been None."""
    array: Words = field(init=False)
    start: int = 0
    """In that array."""
    address: int = 0
    """In memory, counted in words."""

    @property
    def header_size(self) -> int:
        return self.shape.header_size if type(self.shape) is Record else 0

    @cached_property
    def parts(self) -> "list[Part]":
        return list(parts_of(self))


class Part(NamedTuple):
    """A field of an object, or an item of a list."""

    owner: Any
    key: str | int
    shape: types.Type
    words: range


@dataclass(eq=False)
class Packed:
    words: Words
    """The object itself comes first."""
    state_size: int
    """Everything that rules can change comes first, in this many words: a multiple of WORDS_AT_ONCE."""
    state: list[Block]
    assigned: Container[str]

    @cached_property
    def all_parts(self) -> list[Part]:
        return [part for block in self.state for part in block.parts]

    @cached_property
    def parts(self) -> list[Part]:
        """Those of the state that the rules have code to change."""
        return [part for part in self.all_parts if isinstance(part.key, int) or part.key in self.assigned]

    @cached_property
    def changeable(self) -> Words:
        return np.array([word for part in self.parts for word in part.words], np.int64)


def pack(value: object, shape: types.Type, apart: object = None, assigned: Container[str] = ()) -> Packed:
    return Packer().pack(value, shape, apart, assigned)


@cache
def _layout_of(kind: Any) -> Any:
    """Which kind of shape it is laid out like. Asking that of Numba's types for each value is slow."""
    alike = {types.Boolean: types.Integer, types.IntEnumMember: types.Integer, Row: Record}
    kinds = (*alike, types.Integer, Embedded, types.Float, Record, types.Optional, types.BaseTuple)
    return next((alike.get(each, each) for each in kinds if issubclass(kind, each)), None)


def _whole_numbers(values: Sequence[Any], shape: types.Type) -> Sequence[int]:
    kind = bool if shape is types.boolean else int if shape is types.int64 else shape.instance_class
    for held in set(map(type, values)):
        if not issubclass(held, kind):
            raise TypeError(f"a field annotated {kind.__name__} holds a {held.__name__}")
    return values


def parts_of(block: Block) -> Iterator[Part]:
    shape, start = block.shape, block.start
    if isinstance(shape, Record):
        for name, (offset, held) in shape.slots.items():
            yield Part(block.value, name, held, range(start + offset, start + offset + width(held)))
    else:
        size = width(shape.item)
        for index in range(len(block.value)):
            first = start + 1 + index * size
            yield Part(block.value, index, shape.item, range(first, first + size))


class Packer:
    """What it packs can refer to what it has packed before. Only the first array can be copied as it is."""

    def __init__(self) -> None:
        self.blocks: dict[object, Block] = {}
        self.by_address: dict[int, Block] = {}
        self._new: list[Block] = []
        self._apart: object = None

    def pack(
        self, value: object, shape: types.Type, apart: object = None, assigned: Container[str] = ()
    ) -> Packed:
        """`apart`, and all that it holds, may change and yet is no part of the state. `assigned` names
        the fields that can change."""
        self._apart = apart
        self.block_of(value, shape, Region.STATE)
        return self._place_new_blocks(assigned)

    def block_of(self, value: object, shape: Record | Row, owner: Region = Region.APART) -> Block:
        identity = id(value), shape.name
        if identity not in self.blocks:
            is_apart = value is self._apart or owner is Region.APART
            region = Region.APART if is_apart else Region.FROZEN if shape.is_frozen else Region.STATE
            self.blocks[identity] = Block(value, shape, region)
            self._new.append(self.blocks[identity])
        return self.blocks[identity]

    def write(self, block: Block) -> None:
        """Make its words what its object now holds."""
        self._fill(block)
        if self._new:
            self._place_new_blocks()
        self._link(block)
        block.array[block.start : block.start + len(block.words)] = block.words

    def read(self, block: Block, part: Part) -> None:
        """Make that part of its object what the words now hold."""
        if _layout_of(part.shape.__class__) not in (Embedded, None):
            value = self._value_at(block, part.words.start, part.shape)
            if isinstance(part.key, int):
                part.owner[part.key] = value
            else:
                setattr(part.owner, part.key, value)

    def header(self, block: Block) -> int:
        """The word before an object whose shape has one."""
        return 0

    def embedded(self, value: Any) -> list[int]:
        """The words of an array or a Procedure, which only a Heap gives a use."""
        return [0, 0]

    def _place_new_blocks(self, assigned: Container[str] = ()) -> Packed:
        for block in self._new:  # which grows meanwhile
            self._fill(block)
        blocks, self._new = sorted(self._new, key=lambda block: block.region), []
        size = state_size = 0
        for block in blocks:
            block.start = (
                size if block.region is Region.STATE else max(size, state_size)
            ) + block.header_size
            size = block.start + len(block.words)
            if block.region is Region.STATE:
                state_size = -(-size // WORDS_AT_ONCE) * WORDS_AT_ONCE
        # The padding keeps the fights of two threads off each other's cache lines.
        array = np.zeros(max(size, state_size) + WORDS_AT_ONCE, np.int64)
        words, base = [0] * size, array.__array_interface__["data"][0] // array.itemsize
        for block in blocks:
            block.array, block.address = array, base + block.start
            self.by_address[block.address] = block
        for block in blocks:
            self._link(block)
            words[block.start : block.start + len(block.words)] = block.words
            if block.header_size:
                words[block.start - 1] = self.header(block)
        array[:size] = words
        return Packed(
            array, state_size, [block for block in blocks if block.region is Region.STATE], assigned
        )

    def _link(self, block: Block) -> None:
        for at, target, optional in block.references:
            distance = target.address - block.address - at
            block.words[at] = 2 * distance + 1 if optional else distance

    def _fill(self, block: Block) -> None:
        value, shape, block.words, block.references = block.value, block.shape, [], []
        if isinstance(shape, Record):
            if type(value) is not shape.cls:
                raise TypeError(f"a field annotated {shape.cls.__name__} holds a {type(value).__name__}")
            for name, slot in shape.slots.items():
                held = getattr(value, name)
                if _PLAIN.get(type(held)) is slot.shape:  # as most are
                    block.words.append(held)
                else:
                    self._append(block, held, slot.shape)
            return
        if shape.index is not None:
            by_number = {member.value: value[member] for member in shape.index}
            value = [by_number.get(number, by_number[max(by_number)]) for number in range(max(by_number) + 1)]
        block.words.append(len(value))
        if _layout_of(shape.item.__class__) is types.Integer:
            block.words += _whole_numbers(value, shape.item)
        else:
            for item in value:
                self._append(block, item, shape.item)

    def _append(self, block: Block, value: Any, shape: types.Type, optional: bool = False) -> None:
        match _layout_of(shape.__class__):
            case types.Integer:
                block.words += _whole_numbers([value], shape)
            case shapes.Embedded:
                block.words += self.embedded(value)
            case types.Float:
                block.words += struct.unpack("q", struct.pack("d", value))
            case shapes.Record:
                target = self.block_of(value, shape, block.region)
                block.references.append((len(block.words), target, optional))
                block.words.append(0)
            case types.Optional if value is None:
                block.words += [0] * width(shape)
            case types.Optional:
                block.words += [] if is_reference(shape.type) else [1]
                self._append(block, value, shape.type, optional=True)
            case types.BaseTuple:
                for member, member_shape in zip(value, shape, strict=True):
                    self._append(block, member, member_shape)

    def _value_at(self, block: Block, at: int, shape: types.Type) -> Any:
        word, here = block.array.item(at), block.address - block.start + at
        match shape:
            case types.Integer():
                return word
            case types.Boolean():
                return bool(word)
            case types.IntEnumMember():
                return shape.instance_class(word)
            case types.Float():
                return struct.unpack("d", struct.pack("q", word))[0]
            case Record() | Row():
                return self.by_address[here + word].value
            case types.Optional() if not word:
                return None
            case types.Optional() if is_reference(shape.type):
                return self.by_address[here + (word >> 1)].value
            case types.Optional():
                return self._value_at(block, at + 1, shape.type)
        members = []
        for member in shape:
            members.append(self._value_at(block, at, member))
            at += width(member)
        return shape.instance_class(*members) if isinstance(shape, types.BaseNamedTuple) else tuple(members)
