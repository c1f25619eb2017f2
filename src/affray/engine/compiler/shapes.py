"""The Numba type of each annotation that state may have, and how many words it takes.

A compiled fight is one array of 64-bit words. An object or a list is a block of them, and a
reference is the distance to that block, so a fight can be copied, compared and moved as it is.
"""

import dataclasses
from collections.abc import Iterator, Mapping
from contextlib import suppress
from enum import IntEnum
from functools import cache, cached_property
from types import NoneType, UnionType
from typing import Annotated, Any, NamedTuple, TypeVar, Union, get_args, get_origin

import numba
import numpy as np
from numba import types
from numba.core.errors import TypingError
from numba.core.typing.templates import Signature, signature
from pydantic import BaseModel

from affray.engine.native import Native, Procedure
from affray.kit import Fight, Fighter, Sheet
from affray.kit.ruleset import annotations_of


class NoShape(TypeError):
    """Compiled code cannot hold a value of this annotation."""


class Slot(NamedTuple):
    offset: int
    shape: types.Type


class Record(types.Type):
    """A dataclass or a form, held by reference."""

    def __init__(self, shapes: "Shapes", annotation: Any) -> None:
        self.shapes, self.annotation = shapes, annotation
        self.cls = get_origin(annotation) or annotation
        arguments = "".join(f"_{argument.__name__}" for argument in get_args(annotation))
        super().__init__(f"{self.cls.__name__}{arguments}")

    @property
    def key(self) -> object:
        return self.shapes, self.annotation

    @property
    def is_frozen(self) -> bool:
        if issubclass(self.cls, BaseModel):
            return bool(self.cls.model_config.get("frozen"))
        return not issubclass(self.cls, Native) and bool(self.cls.__dataclass_params__.frozen)

    @cached_property
    def header_size(self) -> int:
        """Spare words before it: a fighter's mark that its HP was used and its way to shortcuts.py's notes,
        a Native's way to Python, or what raising.py notes of a sheet."""
        return 2 if issubclass(self.cls, Sheet | Fighter) else int(issubclass(self.cls, Native))

    def is_fixed(self, name: str) -> bool:
        """Whether that field stays as it was packed. A reward may raise a sheet's numbers."""
        if issubclass(self.cls, Fight) and name in Fight.__dataclass_fields__:
            return is_reference(self.slots[name].shape) and not self.shapes.is_assigned(name)
        if name in getattr(self.cls, "FIXED", ()) and self.cls.__module__.startswith("affray."):
            return True
        return self.is_frozen and not issubclass(self.cls, Sheet)

    @cached_property
    def slots(self) -> dict[str, Slot]:
        """Every field that has a shape. Others, such as names, exist only in plain Python."""
        slots, offset = {}, 0
        for name, annotation in fields_of(self.cls).items():
            try:
                shape = embedded_shape(annotation) if issubclass(self.cls, Native) else None
                slots[name] = Slot(
                    offset, shape or self.shapes.of(annotation, type_arguments(self.annotation))
                )
            except NoShape:
                continue
            offset += width(slots[name].shape)
        return slots


class Row(types.IterableType):
    """A list, a tuple of any length, or a dict with every member of an enum as its keys.

    A constant's `kind` may also be one of a LocalList's.
    """

    def __init__(self, kind: type, item: types.Type, index: type[IntEnum] | None = None) -> None:
        self.kind, self.item, self.index = kind, item, index
        super().__init__(f"{kind.__name__}[{item}]")

    @property
    def key(self) -> object:
        return self.kind, self.item, self.index

    @property
    def is_frozen(self) -> bool:
        return self.kind is not list

    @property
    def iterator_type(self) -> "RowIterator":
        if self.kind in (dict, set, Mapping):
            raise NoShape(f"compiled code cannot loop over a {self.kind.__name__}")
        return RowIterator(self)


class RowIterator(types.SimpleIteratorType):
    def __init__(self, row: Row) -> None:
        self.row = row
        super().__init__(f"iter({row})", row.item)

    @property
    def key(self) -> object:
        return self.row


class Fixed(types.Dummy):
    """An object that is known when compiling, such as the ruleset. It takes no words."""

    def __init__(self, shapes: "Shapes", value: object) -> None:
        self.shapes, self.value = shapes, value
        super().__init__(type(value).__name__)

    @property
    def key(self) -> object:
        return self.shapes, id(self.value)


class Word(types.Type):
    """A word that stands for something which is no number."""


TEXT = Word("text")
"""A constant's digest. It can be passed on, and compared with another."""


class Embedded(types.Type):
    """Two words of a Native, which compiled code holds by their address."""


class Buffer(Embedded):
    """A flat array: where its items are, and how many."""

    def __init__(self, dtype: types.Type) -> None:
        self.dtype = dtype
        super().__init__(f"buffer[{dtype}]")


class Pointer(Embedded, types.Callable):
    """A Procedure: where its code is, and its first argument."""

    def get_call_type(self, context: Any, args: Any, kws: Any) -> Signature:
        return signature(types.int64, types.int64, recvr=self)

    def get_call_signatures(self) -> tuple[tuple[()], bool]:
        return (), True

    def get_impl_key(self, sig: Signature) -> object:
        return Pointer


def embedded_shape(annotation: Any) -> Embedded | None:
    if annotation == Procedure:
        return Pointer("procedure")
    if getattr(get_origin(annotation), "__name__", "") in ("ndarray", "NDArray"):
        item = get_args(annotation)[-1]
        return Buffer(numba.from_dtype(np.dtype((get_args(item) or [item])[0])))
    return None


_PLAIN = {int: types.int64, bool: types.boolean, float: types.float64}


class Shapes:
    """`stand_ins` maps an annotation to the class, or to the one object, that it means when compiled."""

    shortcuts: Any
    """Where there is a ruleset."""

    def __init__(self, stand_ins: dict[Any, Any]) -> None:
        self.stand_ins = stand_ins
        self._records: dict[Any, Record] = {}
        self._of_constants: set[types.Type] = set()
        self._with_address_used: set[types.Type] = set()

    def callee(self, function: Any) -> Any:
        """The type of a function, a method or a property's getter."""
        raise NotImplementedError

    def is_assigned(self, name: str) -> bool:
        """Whether any rule assigns to an attribute of that name."""
        raise NotImplementedError

    def note_constant(self, shape: types.Type) -> None:
        self._note(shape, self._of_constants, self._with_address_used)

    def note_use_of_address(self, shape: types.Type) -> None:
        """It is stored in the fight, or told from others by its address."""
        for part in filter(is_reference, shapes_within(shape)):
            self._note(part, self._with_address_used, self._of_constants)

    def _note(self, shape: types.Type, these: set[types.Type], others: set[types.Type]) -> None:
        """Compiled, a global is a copy that lies outside the fight, and so has another address."""
        if shape in others:
            raise TypingError(
                f"compiled code cannot store a {shape}, or compare two, if one is a global: use a named tuple"
            )
        these.add(shape)

    def of_members(self, cls: type) -> list[types.Type | None]:
        """For a named tuple, with None for each member that has no shape."""
        members: dict[str, types.Type | None] = dict.fromkeys(cls._fields)  # type: ignore[attr-defined]
        for name, annotation in fields_of(cls).items():
            with suppress(NoShape):
                members[name] = self.of(annotation)
        return list(members.values())

    def of(self, annotation: Any, arguments: dict[Any, Any] | None = None) -> types.Type:
        arguments = arguments or {}
        if isinstance(annotation, TypeVar):
            annotation = arguments.get(annotation, annotation)
        origin, parts = get_origin(annotation), get_args(annotation)
        if origin is Annotated:
            return self.of(parts[0], arguments)
        if (
            isinstance(origin or annotation, type)
            and self.stand_ins.get(annotation, annotation) is not annotation
        ):
            stand_in = self.stand_ins[annotation]
            return self.of(stand_in) if isinstance(stand_in, type) else Fixed(self, stand_in)
        if origin in (Union, UnionType) and len(parts) == 2 and NoneType in parts:
            return types.Optional(self.of(parts[parts[0] is NoneType], arguments))
        if origin is list or (origin is tuple and parts[1:] == (...,)):
            return Row(origin, self.of(parts[0], arguments))
        if origin is tuple:
            return types.Tuple([self.of(part, arguments) for part in parts])
        if origin is dict and isinstance(parts[0], type) and issubclass(parts[0], IntEnum):
            return Row(dict, self.of(parts[1], arguments), parts[0])
        cls = origin or annotation
        if isinstance(cls, type):
            if cls in _PLAIN:
                return _PLAIN[cls]
            if issubclass(cls, IntEnum):
                return types.IntEnumMember(cls, types.int64)
            if is_named_tuple(cls):
                members = [self.of(member) for member in fields_of(cls).values()]
                return types.BaseTuple.from_types(members, cls)
            if dataclasses.is_dataclass(cls) or issubclass(cls, BaseModel | Native):
                if annotation not in self._records:
                    self._records[annotation] = Record(self, annotation)
                return self._records[annotation]
        raise NoShape(f"compiled code cannot hold {annotation}")


def is_named_tuple(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, tuple) and hasattr(value, "_fields")


def fields_of(cls: type) -> dict[str, Any]:
    if issubclass(cls, BaseModel):
        return {name: field.annotation for name, field in cls.model_fields.items()}
    annotations = annotations_of(cls)
    if dataclasses.is_dataclass(cls):
        return {field.name: annotations[field.name] for field in dataclasses.fields(cls)}
    return annotations


def type_arguments(annotation: Any) -> dict[Any, Any]:
    """What each type variable stands for, in a generic class and in those that it inherits from."""
    cls = get_origin(annotation) or annotation
    arguments = dict(zip(getattr(cls, "__parameters__", ()), get_args(annotation), strict=False))
    for base in getattr(cls, "__orig_bases__", ()):
        arguments = type_arguments(base) | arguments
    return arguments


def shapes_within(shape: types.Type) -> Iterator[types.Type]:
    """It, and those of the values that it is made of. The fight's objects and lists are not looked into."""
    yield shape
    match shape:
        case types.Optional():
            parts = [shape.type]
        case types.BaseTuple():
            parts = list(dict.fromkeys(shape))
        case types.Generator():
            parts = list(shape.arg_types)
        case types.EnumerateType():
            parts = [shape.source_type]
        case types.ZipType():
            parts = list(shape.source_types)
        case types.UniTupleIter():
            parts = [shape.container]
        case _:
            parts = getattr(shape, "parts", [])
    for part in parts:
        yield from shapes_within(part)


def is_reference(shape: types.Type) -> bool:
    return isinstance(shape, Record | Row)


@cache
def width(shape: types.Type) -> int:
    match shape:
        case Fixed():
            return 0
        case Embedded():
            return 2
        case types.Optional() if not is_reference(shape.type):
            return 1 + width(shape.type)
        case types.BaseTuple():
            return sum(width(member) for member in shape)
    return 1
