"""A few functions that compile to a machine instruction or two. In Python each only says what it means."""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from affray.dice.stream import wrapping_add, wrapping_multiply
from affray.engine.compiler.buffers import alias_tag, item_address
from affray.engine.compiler.calls import Inline
from affray.engine.compiler.memory import WORD, field_of, size_of
from affray.engine.compiler.shapes import TEXT, Buffer, Record, Row, is_reference
from affray.engine.native import LOW_HALF, Singles, code_of, tag_of
from affray.kit import Fighter
from affray.kit.actions import number_of

WORDS_AT_ONCE = 16
LANES = 32


def raw(array: Any) -> Any:
    """Its items in one row, indexed with no check and no counting from the end."""
    return array.reshape(-1)


def words_of(record: Any) -> Any:
    """A packed object as a raw array."""


def copy_some(target: Any, source: Any, start: int) -> None:
    target[start : start + WORDS_AT_ONCE] = source[start : start + WORDS_AT_ONCE]


def copy_words(target: Any, source: Any, size: int) -> None:
    for start in range(0, size, WORDS_AT_ONCE):
        copy_some(target, source, start)


def same_value(left: object, right: object) -> bool:
    """For two of one type, in which an object is equal only to itself."""
    return left == right


def with_target(action: Any, target: object) -> Any:
    return action._replace(target=target)


def dot(left: Singles, left_at: int, right: Singles, right_at: int) -> float:
    """Of so many LANES of each, added up in an order that is the same on every machine."""
    return float(left[left_at : left_at + LANES] @ right[right_at : right_at + LANES])


def add_scaled(target: Singles, target_at: int, source: Singles, source_at: int, scale: float) -> None:
    target[target_at : target_at + LANES] += np.float32(scale) * source[source_at : source_at + LANES]


def bit_length(word: int) -> int:
    return (word % 2**64).bit_length()


def shift_down(word: int, bits: int) -> int:
    """With zeros coming in at the top. `bits` is less than 64."""
    return wrapping_add(word % 2**64 >> bits, 0)


def prefetch(array: Any, index: int) -> None:
    """Start to bring an item into the processor's cache. The index need not be in the array."""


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


def _prefetch(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    address, small = builder.gep(first_item(context, builder, sig, args), [args[1]]), ir.IntType(32)
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, small, small, small])
    to_read, to_keep, is_data = small(0), small(3), small(1)
    builder.call(
        cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0"),
        [builder.bitcast(address, cgutils.voidptr_t), to_read, to_keep, is_data],
    )
    return context.get_dummy_value()


def _vector_at(builder: Any, items: Any, start: Any) -> Any:
    return builder.bitcast(builder.gep(items, [start]), ir.VectorType(WORD, WORDS_AT_ONCE).as_pointer())


def _copy_some(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    target, source = (_vector_at(builder, items, args[2]) for items in args[:2])
    builder.store(builder.load(source, align=8), target, align=8)
    return context.get_dummy_value()


def _same_value(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    def same(shape: types.Type, left: Any, right: Any) -> Any:
        if isinstance(shape, types.Optional):
            left, right = (context.make_helper(builder, shape, each) for each in (left, right))
            both = builder.icmp_unsigned("==", left.valid, right.valid)
            return builder.select(
                left.valid, builder.and_(both, same(shape.type, left.data, right.data)), both
            )
        if isinstance(shape, types.BaseTuple):
            members = (
                same(member, builder.extract_value(left, at), builder.extract_value(right, at))
                for at, member in enumerate(shape)
            )
            return reduce(builder.and_, members, cgutils.true_bit)
        return (builder.fcmp_ordered if shape == types.float64 else builder.icmp_unsigned)("==", left, right)

    return same(sig.args[0], args[0], context.cast(builder, args[1], sig.args[1], sig.args[0]))


def _with_target(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    at = sig.args[0].fields.index("target")
    return builder.insert_value(args[0], context.cast(builder, args[1], sig.args[1], sig.args[0][at]), at)


def _code_of(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    [shape], [value] = sig.args, args
    kind: Any
    if isinstance(shape, types.Optional):
        shape, value = shape.type, context.cast(builder, value, shape, shape.type)
    if isinstance(shape, Record):
        memory, address = field_of(context, builder, shape, value, "place")
        kind, value = Fighter, memory.read(address, types.int64)
    else:
        kind = {types.boolean: bool, TEXT: str}.get(shape) or getattr(shape, "instance_class", int)
    return builder.or_(builder.and_(builder.zext(value, WORD), WORD(LOW_HALF)), WORD(tag_of(kind)))


def _lanes_at(context: Any, builder: Any, sig: Any, args: Any, first: int) -> Any:
    address = item_address(context, builder, sig.args[first], args[first], args[first + 1])
    return builder.bitcast(address, ir.VectorType(ir.FloatType(), LANES).as_pointer())


def _load_lanes(context: Any, builder: Any, sig: Any, args: Any, first: int) -> Any:
    lanes = builder.load(_lanes_at(context, builder, sig, args, first), align=4)
    lanes.set_metadata("tbaa", alias_tag(context, builder, sig.args[first]))
    return lanes


def _shuffled(builder: Any, vector: Any, lanes: Sequence[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(ir.IntType(32), len(lanes))(list(lanes)))


def _dot(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    total, half = builder.fmul(*(_load_lanes(context, builder, sig, args, first) for first in (0, 2))), LANES
    while half := half // 2:
        total = builder.fadd(*(_shuffled(builder, total, range(first, first + half)) for first in (0, half)))
    return builder.fpext(builder.extract_element(total, WORD(0)), ir.DoubleType())


def _add_scaled(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    target, source = (_load_lanes(context, builder, sig, args, first) for first in (0, 2))
    scale = builder.insert_element(
        target, context.cast(builder, args[4], sig.args[4], types.float32), WORD(0)
    )
    total = builder.fadd(target, builder.fmul(_shuffled(builder, scale, [0] * LANES), source))
    store = builder.store(total, _lanes_at(context, builder, sig, args, 0), align=4)
    store.set_metadata("tbaa", alias_tag(context, builder, sig.args[0]))
    return context.get_dummy_value()


def first_item(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    if isinstance(sig.args[0], Buffer):
        return item_address(context, builder, sig.args[0], args[0], WORD(0))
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
    Inline(prefetch, types.none, _prefetch),
    Inline(keep_at_hand, types.none, _keep_at_hand),
    Inline(words_of, types.CPointer(types.int64), lambda context, builder, sig, args: args[0]),
    Inline(number_of, types.int64, lambda context, builder, sig, args: WORD(number_of(sig.args[0].function))),
    Inline(code_of, types.int64, _code_of),
    Inline(same_value, types.boolean, _same_value),
    Inline(with_target, lambda action, target: action, _with_target),
    Inline(dot, types.float64, _dot),
    Inline(add_scaled, types.none, _add_scaled),
)
