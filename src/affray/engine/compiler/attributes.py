"""What a dot means in compiled code: a field, a property, a method, or one of the ruleset's functions."""

import inspect
from types import FunctionType
from typing import Any

from numba import types
from numba.core import errors
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import lower_getattr_generic, lower_setattr_generic

from affray.engine.compiler.buffers import hp_marker
from affray.engine.compiler.calls import Method
from affray.engine.compiler.memory import field_of
from affray.engine.compiler.notes import Notes, SideNotes
from affray.engine.compiler.shapes import Fixed, Record
from affray.engine.compiler.switches import ZERO_WITH, is_on
from affray.engine.native import InPython
from affray.kit import Fight, Fighter, Phase, Status
from affray.kit.fighter import Leaning

USUAL: dict[type, dict[str, int]] = {
    Fight: {"outcome": 0, "plan": 0, "arrival_clock": 0, "phase": Phase.BETWEEN_TURNS.value},
    Fighter: {"status": Status.STANDING.value},
    Leaning: {"is_usual": 1},
    Notes: {"is_sorted": 1},
    SideNotes: {"knows_weakest": 1},
}
"""The word that each of these fields nearly always has, where None is 0. LLVM would guess the opposite."""


def getter_of(record: Record, name: str) -> Any:
    member = inspect.getattr_static(record.cls, name, None)
    return record.shapes.callee(member.fget) if isinstance(member, property) else None


def mark_if_hp(builder: Any, record: Record, address: Any, name: str) -> None:
    """The solver reuses a step for every state that differs only in HP that the step did not use."""
    if name == "hp" and issubclass(record.cls, Fighter):
        builder.call(hp_marker(builder), [address])


@infer_getattr
class RecordAttributes(AttributeTemplate):
    key = Record

    def generic_resolve(self, record: Record, name: str) -> types.Type:
        if name in record.slots:
            return record.slots[name].shape
        if getter := getter_of(record, name):
            return getter.returns((record,))
        if isinstance(method := inspect.getattr_static(record.cls, name, None), FunctionType | InPython):
            return Method(record.shapes.callee(method), record)
        raise errors.TypingError(f"compiled code cannot read {record}.{name}")


@infer_getattr
class FixedAttributes(AttributeTemplate):
    key = Fixed

    def generic_resolve(self, fixed: Fixed, name: str) -> types.Type:
        if inspect.isfunction(function := getattr(fixed.value, name, None)):
            return fixed.shapes.callee(function)
        raise errors.TypingError(f"compiled code cannot read {fixed}.{name}")


@lower_getattr_generic(Record)
def read_attribute(context: Any, builder: Any, record: Record, address: Any, name: str) -> Any:
    if name in record.slots:
        mark_if_hp(builder, record, address, name)
        memory, field = field_of(context, builder, record, address, name)
        usual = next((USUAL[cls].get(name) for cls in record.cls.__mro__ if cls in USUAL), None)
        value = memory.read(field, record.slots[name].shape, usual)
        if switch := ZERO_WITH.get((record.cls, name)):
            return builder.select(is_on(builder, switch), value.type(0), value)
        return value
    if getter := getter_of(record, name):
        call = context.get_function(getter, getter.get_call_type(context.typing_context, (record,), {}))
        return call(builder, [address])
    return address


@lower_getattr_generic(Fixed)
def read_fixed_attribute(context: Any, builder: Any, fixed: Fixed, value: Any, name: str) -> Any:
    return context.get_dummy_value()


@lower_setattr_generic(Record)
def write_attribute(context: Any, builder: Any, sig: Any, args: Any, name: str) -> None:
    record = sig.args[0]
    mark_if_hp(builder, record, args[0], name)
    memory, field = field_of(context, builder, record, args[0], name)
    old = memory.read(field, record.slots[name].shape)
    memory.write(field, record.slots[name].shape, args[1])
    if issubclass(record.cls, Fighter):
        record.shapes.shortcuts.after_store(context, builder, args[0], name, old, args[1])
