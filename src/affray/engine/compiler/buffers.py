"""Machine code for what only the engine's own classes have: arrays, and calls out of a kernel."""

import operator
import zlib
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.callconv import excinfo_ptr_t
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.extending import lower_builtin, register_model

from affray.engine.compiler.memory import WORD, AddressModel, Memory
from affray.engine.compiler.shapes import Buffer, Pointer

STATUS = ir.IntType(32)
KERNEL = ir.FunctionType(STATUS, [WORD.as_pointer(), WORD.as_pointer(), WORD, WORD])
"""Numba's own convention for a function from two whole numbers to one: result, exception, arguments."""

register_model(Buffer)(AddressModel)
register_model(Pointer)(AddressModel)


def _held_as(buffer: Buffer) -> types.Type:
    return types.int64 if isinstance(buffer.dtype, types.Integer) else types.float64


@infer_global(operator.getitem)
class GetItem(AbstractTemplate):
    def generic(self, args: Any, kws: Any) -> Any:
        return signature(_held_as(args[0]), args[0], types.int64) if isinstance(args[0], Buffer) else None


@infer_global(operator.setitem)
class SetItem(AbstractTemplate):
    def generic(self, args: Any, kws: Any) -> Any:
        is_buffer = isinstance(args[0], Buffer)
        return signature(types.none, args[0], types.int64, _held_as(args[0])) if is_buffer else None


@infer_global(len)
class Length(AbstractTemplate):
    def generic(self, args: Any, kws: Any) -> Any:
        return signature(types.int64, *args) if len(args) == 1 and isinstance(args[0], Buffer) else None


def _word(context: Any, builder: Any, address: ir.Value, offset: int) -> ir.Value:
    memory = Memory(context, builder, "embedded")
    return memory.read(memory.after(address, offset), types.int64)


def item_address(context: Any, builder: Any, buffer: Buffer, address: ir.Value, index: ir.Value) -> ir.Value:
    """A buffer is held as the address of its field, so it is still right after the array is replaced."""
    items = builder.inttoptr(
        _word(context, builder, address, 0), context.get_data_type(buffer.dtype).as_pointer()
    )
    return builder.gep(items, [index], inbounds=True)


def alias_tag(context: Any, builder: Any, buffer: Buffer) -> Any:
    return Memory(context, builder, str(buffer)).tag


@lower_builtin(operator.getitem, Buffer, types.Integer)
def get_item(context: Any, builder: Any, sig: Any, args: Any) -> ir.Value:
    item = builder.load(item_address(context, builder, sig.args[0], *args))
    item.set_metadata("tbaa", alias_tag(context, builder, sig.args[0]))
    return context.cast(builder, item, sig.args[0].dtype, sig.return_type)


@lower_builtin(operator.setitem, Buffer, types.Integer, types.Number)
def set_item(context: Any, builder: Any, sig: Any, args: Any) -> ir.Value:
    item = context.cast(builder, args[2], sig.args[2], sig.args[0].dtype)
    store = builder.store(item, item_address(context, builder, sig.args[0], *args[:2]))
    store.set_metadata("tbaa", alias_tag(context, builder, sig.args[0]))
    return context.get_dummy_value()


@lower_builtin(len, Buffer)
def length(context: Any, builder: Any, sig: Any, args: Any) -> ir.Value:
    return _word(context, builder, args[0], 1)


def _call(context: Any, builder: Any, function: ir.Value, *arguments: ir.Value) -> ir.Value:
    result, exception = cgutils.alloca_once(builder, WORD), cgutils.alloca_once_value(builder, WORD(0))
    status = builder.call(builder.inttoptr(function, KERNEL.as_pointer()), [result, exception, *arguments])
    with builder.if_then(cgutils.is_not_null(builder, status), likely=False):
        raised, convention = builder.inttoptr(builder.load(exception), excinfo_ptr_t), context.call_conv
        with builder.if_then(cgutils.is_not_null(builder, raised)):
            convention.return_status_propagate(
                builder, convention._get_return_status(builder, status, raised)
            )
        convention.return_user_exc(builder, RuntimeError, ("a call out of compiled code failed",))
    return builder.load(result)


@lower_builtin(Pointer, Pointer, types.Integer)
def call_procedure(context: Any, builder: Any, sig: Any, args: Any) -> ir.Value:
    function, owner = (_word(context, builder, args[0], offset) for offset in range(2))
    return _call(context, builder, function, owner, args[1])


def method_number(name: str) -> int:
    return zlib.crc32(name.encode())


def calling_back(name: str) -> Callable[..., Any]:
    """Through the function whose address is in the word before the object."""

    def emit(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        function = _word(context, builder, args[0], -1)
        _call(context, builder, function, builder.ptrtoint(args[0], WORD), WORD(method_number(name)))
        return context.get_dummy_value()

    return emit


def hp_marker(builder: Any, marks: bool = False) -> ir.Function:
    """What is called with a fighter whenever its HP is read or written.

    Rules are translated once, with one that does nothing. A kernel that defines one that `marks`
    overrides that when they are linked, and sets the word before the fighter to 1.
    """
    kind = ir.FunctionType(ir.VoidType(), [WORD.as_pointer()])
    marker = cgutils.get_or_insert_function(builder.module, kind, "affray_mark_hp")
    if marker.is_declaration:
        marker.attributes.add("alwaysinline")
        body = ir.IRBuilder(marker.append_basic_block())
        if marks:
            memory = Memory(None, body, "mark")
            memory.write(memory.after(marker.args[0], -1), types.int64, WORD(1))
        else:
            marker.linkage = "linkonce_odr"
        body.ret_void()
    return marker
