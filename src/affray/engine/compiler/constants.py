"""The globals, defaults and literals that rule code may use, and their types."""

import dataclasses
from collections.abc import Mapping, Sequence
from contextlib import suppress
from enum import IntEnum
from functools import reduce
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.core.imputils import lower_constant
from numba.extending import models, register_model
from pydantic import BaseModel

from affray.dice import Table
from affray.engine.compiler.calls import Callee, define_code
from affray.engine.compiler.context import EXACT_IN_A_FLOAT, Constant, cannot
from affray.engine.compiler.lists import NEVER, NOTHING, common_shape
from affray.engine.compiler.memory import WORD
from affray.engine.compiler.packing import pack
from affray.engine.compiler.shapes import TEXT, Record, Row, Shapes, Word, is_named_tuple
from affray.engine.native import digest_of

_SCALARS = {bool: types.boolean, int: types.int64, float: types.float64, str: TEXT}
_KINDS = {tuple: tuple, list: Sequence, set: set, frozenset: set, dict: Mapping}
"""None can be changed by compiled code."""


class Choices(Callee):
    """A Choice's class. It can be gone through, or called with a number."""

    def __init__(self, cls: type[IntEnum]) -> None:
        super().__init__(cls)
        self.cls, self.member = cls, types.IntEnumMember(cls, types.int64)
        self.members = types.UniTuple(self.member, len(cls))
        define_code((self, (types.int64,)), self._emit_member)

    def signature_for(self, args: tuple[types.Type, ...], kws: dict[str, types.Type]) -> Any:
        return self.member(types.int64)

    def _emit_member(self, context: Any, builder: Any, sig: Any, args: Any) -> Any:
        others = [builder.icmp_signed("!=", args[0], WORD(member.value)) for member in self.cls]
        context.give_up_if(builder, reduce(builder.and_, others), f"this is no {self.cls.__name__}")
        return args[0]

    def cast_to(self, context: Any, builder: Any, value: Any, target: types.Type) -> Any:
        members = context.get_constant_generic(builder, self.members, tuple(self.cls))
        return context.cast(builder, members, self.members, target)


class OneOf(Word, types.Callable):
    """A function from a table of them, held as its number."""

    def __init__(self, callees: tuple[Callee, ...]) -> None:
        self.callees = callees
        super().__init__(f"one of {', '.join(callee.name for callee in callees)}")

    @property
    def key(self) -> object:
        return self.callees

    def get_call_type(self, context: Any, args: Any, kws: Any) -> Any:
        if kws:
            raise cannot("pass arguments by name to a function from a table")
        args = tuple(map(types.unliteral, args))
        calls = [callee.get_call_type(context, args, {}) for callee in self.callees]
        if any(len(call.args) != len(args) for call in calls):
            raise cannot("leave out arguments to a function from a table")
        return common_shape(*(call.return_type for call in calls))(*args).replace(recvr=self)

    def get_call_signatures(self) -> tuple[tuple[()], bool]:
        return (), True

    def get_impl_key(self, sig: Any) -> object:
        return OneOf


def _call_one_of(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    table, *shapes = sig.args
    result = cgutils.alloca_once(builder, context.get_value_type(sig.return_type))
    for number, callee in enumerate(table.callees):
        with builder.if_then(builder.icmp_signed("==", args[0], WORD(number))):
            call = callee.get_call_type(context.typing_context, shapes, {})
            values = [context.cast(builder, *way) for way in zip(args[1:], shapes, call.args, strict=True)]
            value = context.get_function(callee, call)(builder, values)
            builder.store(context.cast(builder, value, call.return_type, sig.return_type), result)
    return builder.load(result)


define_code(OneOf, _call_one_of)
register_model(Choices)(models.OpaqueModel)
register_model(OneOf)(lambda manager, shape: manager.lookup(types.int64))
lower_constant(Word)(lambda context, builder, shape, word: WORD(word))


def constant(shapes: Shapes, value: Any) -> Constant:
    if value is None or value is NOTHING:
        return Constant(value, types.none if value is None else NEVER)
    if callable(value):
        return Constant(value, shapes.callee(value))
    shape = _shape_of(shapes, [value])
    return Constant(_laid_out(shapes, value, shape), shape)


def _shape_of(shapes: Shapes, values: list[Any]) -> types.Type:
    """One that holds them all."""
    if any(value is None for value in values):
        return types.Optional(_shape_of(shapes, [value for value in values if value is not None]))
    classes = set(map(type, values))
    if values and all(map(callable, values)):
        return OneOf(tuple(dict.fromkeys(map(shapes.callee, values))))
    if len(classes) != 1:
        if not all(issubclass(cls, int | float) for cls in classes):
            raise cannot(f"mix {' and '.join(sorted(cls.__name__ for cls in classes))} in one constant")
        return types.float64 if float in classes else types.int64
    [cls] = classes
    if cls in _SCALARS:
        return _SCALARS[cls]
    members = [member for value in values for member in value] if cls is tuple else []
    is_table = bool(members) and all(callable(member) or type(member) in _KINDS for member in members)
    if is_table and len(set(map(len, values))) == 1:
        with suppress(TypingError):
            return types.UniTuple(_shape_of(shapes, members), len(values[0]))
    if is_named_tuple(cls) or (cls is tuple and len(set(map(len, values))) == 1):
        declared = shapes.of_members(cls) if cls is not tuple else [None] * len(values[0])
        columns = zip(declared, zip(*values, strict=True), strict=True)
        members = [_shape_of(shapes, list(column)) if shape is None else shape for shape, column in columns]
        return types.BaseTuple.from_types(members, cls)
    if cls in _KINDS:
        items = [item for value in values for item in _items_of(value)]
        return Row(_KINDS[cls], _shape_of(shapes, items or [(0, 0)] * (cls is dict)))
    if cls is Table:
        return shapes.of(Table[type(values[0].bands[0])])  # type: ignore[misc]
    if not (issubclass(cls, IntEnum | BaseModel) or dataclasses.is_dataclass(cls)):
        raise cannot(f"use a {cls.__name__}")
    return shapes.of(cls)


def _items_of(value: Any) -> list[Any]:
    return list(value.items() if isinstance(value, dict) else value)


def _laid_out(shapes: Shapes, value: Any, shape: types.Type) -> Any:
    """As plain numbers and tuples. It is refused unless it is what `shape` says."""
    match shape:
        case types.Optional():
            return None if value is None else _laid_out(shapes, value, shape.type)
        case types.Boolean() if isinstance(value, bool):
            return value
        case types.IntEnumMember() if isinstance(value, shape.instance_class):
            return value
        case types.Integer() if isinstance(value, int) and -(2**63) <= value < 2**63:
            return int(value)
        case types.Float() if isinstance(value, float) or (
            isinstance(value, int) and abs(value) < EXACT_IN_A_FLOAT
        ):
            return float(value)
        case OneOf():
            return shape.callees.index(shapes.callee(value))
        case Word():
            return digest_of(value)
        case types.BaseTuple() if type(value) is getattr(shape, "instance_class", tuple):
            return tuple(_laid_out(shapes, *member) for member in zip(value, shape, strict=True))
        case Row() if shape.is_frozen:
            shapes.note_constant(shape)
            if shape.index is not None:
                return {key: _laid_out(shapes, item, shape.item) for key, item in value.items()}
            return tuple(_laid_out(shapes, item, shape.item) for item in _items_of(value))
        case Record() if shape.is_frozen and type(value) is shape.cls:
            shapes.note_constant(shape)
            for name, slot in shape.slots.items():
                _laid_out(shapes, getattr(value, name), slot.shape)
            return value
        case Row() | Record():
            raise cannot(f"use a global {shape}, which could change")
    raise cannot(f"take {value!r:.40} for {shape}")


def _as_packed(shape: types.Type) -> types.Type:
    match shape:
        case Word():
            return types.int64
        case types.Optional():
            return types.Optional(_as_packed(shape.type))
        case types.BaseTuple():
            return types.Tuple(list(map(_as_packed, shape)))
        case Row():
            return Row(shape.kind, _as_packed(shape.item), shape.index)
    return shape


@lower_constant(Record)
@lower_constant(Row)
def embed(context: Any, builder: Any, shape: Record | Row, value: Any) -> Any:
    words = pack(value, _as_packed(shape)).words.tolist()
    block = ir.Constant(ir.ArrayType(WORD, len(words)), words)
    name = builder.module.get_unique_name(".constant")
    return builder.bitcast(cgutils.global_constant(builder.module, name, block), WORD.as_pointer())
