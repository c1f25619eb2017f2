"""A few functions that compile to a machine instruction or two. In Python each only says what it means."""

from collections.abc import Callable, Iterator
from functools import reduce
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from affray.dice.stream import wrapping_add, wrapping_multiply
from affray.engine.compiler.calls import Inline
from affray.engine.compiler.memory import WORD, field_of, size_of
from affray.engine.compiler.shapes import Record, Row, is_reference

WORDS_AT_ONCE = 16


def raw(array: Any) -> Any:
    """Its items in one row, indexed with no check and no counting from the end."""
    return array.reshape(-1)


def copy_some(target: Any, source: Any, start: int) -> None:
    target[start : start + WORDS_AT_ONCE] = source[start : start + WORDS_AT_ONCE]


def bit_length(word: int) -> int:
    return (word % 2**64).bit_length()


def shift_down(word: int, bits: int) -> int:
    """With zeros coming in at the top. `bits` is less than 64."""
    return wrapping_add(word % 2**64 >> bits, 0)


def prefetch(items: Any, index: int) -> None:
    """Have this item of a raw array on its way from memory."""


def keep_at_hand(fight: Any) -> None:
    """Look up now what it refers to, such as a roll table in its house rules, and not at each use."""


def _keep_at_hand(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    def words_of(shape: types.Type, value: Any, is_fixed: bool) -> Iterator[Any]:
        if isinstance(shape, Row):
            yield size_of(context, builder, value)
        elif isinstance(shape, Record):
            for name, slot in shape.slots.items():
                memory, address = field_of(context, builder, shape, value, name)
                if shape.is_frozen or (is_fixed and is_reference(slot.shape)):
                    yield from words_of(slot.shape, memory.read(address, slot.shape), shape.is_frozen)
        elif isinstance(shape, types.BaseTuple):
            for number, member in enumerate(shape):
                yield from words_of(member, builder.extract_value(value, number), is_fixed)
        elif isinstance(shape, types.Integer):
            yield value

    # LLVM will not move a load out of a branch, but it does reuse one that it was made to keep.
    kept = ir.InlineAsm(ir.FunctionType(ir.VoidType(), [WORD]), "", "r", side_effect=True)
    builder.call(
        kept, [reduce(builder.xor, words_of(sig.args[0], args[0], True), WORD(0))], attrs=["readnone"]
    )
    return context.get_dummy_value()


def _vector_at(builder: Any, items: Any, start: Any) -> Any:
    return builder.bitcast(builder.gep(items, [start]), ir.VectorType(WORD, WORDS_AT_ONCE).as_pointer())


def _copy_some(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    target, source = (_vector_at(builder, items, args[2]) for items in args[:2])
    builder.store(builder.load(source, align=8), target, align=8)
    return context.get_dummy_value()


def _prefetch(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    int32 = ir.IntType(32)
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, int32, int32, int32])
    function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    address = builder.bitcast(
        builder.gep(args[0], [context.cast(builder, args[1], sig.args[1], types.int64)]), cgutils.voidptr_t
    )
    builder.call(function, [address, int32(0), int32(3), int32(1)])
    return context.get_dummy_value()


def first_item(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return context.make_array(sig.args[0])(context, builder, args[0]).data


def do_nothing(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return context.get_dummy_value()


def _on_words(function: Callable[..., int], instruction: Callable[..., Any]) -> Inline:
    def emit(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        return instruction(
            builder, *(context.cast(builder, *way, types.int64) for way in zip(args, sig.args, strict=True))
        )

    return Inline(function, types.int64, emit)


INSTRUCTIONS = (
    _on_words(wrapping_add, ir.IRBuilder.add),
    _on_words(wrapping_multiply, ir.IRBuilder.mul),
    _on_words(shift_down, ir.IRBuilder.lshr),
    _on_words(bit_length, lambda builder, word: builder.sub(WORD(64), builder.ctlz(word, cgutils.false_bit))),
    Inline(raw, lambda array: types.CPointer(array.dtype), first_item),
    Inline(copy_some, types.none, _copy_some),
    Inline(keep_at_hand, types.none, _keep_at_hand),
    Inline(prefetch, types.none, _prefetch),
)
