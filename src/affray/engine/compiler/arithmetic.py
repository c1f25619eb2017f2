"""Python's arithmetic, on 64-bit words and floats.

A variable that is a whole number on one path and a fraction on another is a float when compiled. So
no float may reach 2**53 by arithmetic: below that, it stands exactly for whichever Python has.
"""

import math
import operator
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import signature

from affray.engine.compiler.calls import Code
from affray.engine.compiler.context import EXACT_IN_A_FLOAT, TOO_LARGE, cannot, is_whole, present
from affray.engine.compiler.memory import ONE, WORD, ZERO

INT, FLOAT, BOOL = types.int64, types.float64, types.boolean
DOUBLE = ir.DoubleType()

Emit = Callable[..., Any]


def number(*shapes: types.Type) -> types.Type:
    """What arithmetic on these is done in."""
    for shape in map(present, shapes):
        if not (is_whole(shape) or shape == FLOAT):
            raise cannot(f"do arithmetic with {shape}")
    return FLOAT if FLOAT in map(present, shapes) else INT


def whole(shape: types.Type) -> types.Type:
    if not is_whole(present(shape)):
        raise cannot(f"take {shape} for a whole number")
    return INT


def _intrinsic(builder: Any, name: str, value: Any) -> Any:
    return builder.call(builder.module.declare_intrinsic(f"llvm.{name}", [DOUBLE]), [value])


def _exact(context: Any, builder: Any, value: Any) -> Any:
    fits = builder.fcmp_ordered("<", _intrinsic(builder, "fabs", value), DOUBLE(EXACT_IN_A_FLOAT))
    context.check(builder, fits, "a fraction here is too large for compiled code, or is no number")
    return value


def _without_overflow(instruction: str, context: Any, builder: Any, left: Any, right: Any) -> Any:
    if not context.is_checked:
        return getattr(builder, instruction)(left, right, flags=["nsw"])
    result = getattr(builder, f"s{instruction}_with_overflow")(left, right)
    context.give_up_if(builder, builder.extract_value(result, 1), TOO_LARGE)
    return builder.extract_value(result, 0)


def _on_floats(instruction: str, context: Any, builder: Any, left: Any, right: Any) -> Any:
    return _exact(context, builder, getattr(builder, f"f{instruction}")(left, right))


def _simple(instruction: str) -> Callable[..., Code]:
    def way_for(left: types.Type, right: types.Type) -> Code:
        shape = number(left, right)
        return Code(
            shape, (shape, shape), partial(_on_floats if shape == FLOAT else _without_overflow, instruction)
        )

    return way_for


add, subtract, multiply = map(_simple, ("add", "sub", "mul"))


def divide(left: types.Type, right: types.Type) -> Code:
    def emit(context: Any, builder: Any, left: Any, right: Any) -> Any:
        context.give_up_if(builder, cgutils.is_scalar_zero(builder, right), "this divides by zero")
        return _on_floats("div", context, builder, left, right)

    number(left, right)
    return Code(FLOAT, (FLOAT, FLOAT), emit)


def _with_remainder(member: int | None) -> Callable[..., Code]:
    def way_for(left: types.Type, right: types.Type) -> Code:
        shape = number(left, right)
        both = types.UniTuple(shape, 2)

        def emit(context: Any, builder: Any, left: Any, right: Any) -> Any:
            context.give_up_if(builder, cgutils.is_scalar_zero(builder, right), "this divides by zero")
            if shape == INT:
                context.check(builder, builder.icmp_signed("!=", left, WORD(-(2**63))), TOO_LARGE)
            pair = context.get_function(divmod, signature(both, shape, shape))(builder, (left, right))
            for value in cgutils.unpack_tuple(builder, pair) if shape == FLOAT else ():
                _exact(context, builder, value)
            return pair if member is None else builder.extract_value(pair, member)

        return Code(both if member is None else shape, (shape, shape), emit)

    return way_for


def _whole_power(context: Any, builder: Any, base: Any, exponent: Any) -> Any:
    reason = "a whole number to a negative power is a fraction (write 2.0 ** n, not 2 ** n)"
    context.give_up_if(builder, builder.icmp_signed("<", exponent, ZERO), reason)
    result = cgutils.alloca_once_value(builder, ONE)
    bits = builder.sub(WORD(64), builder.ctlz(exponent, cgutils.false_bit))
    with cgutils.for_range(builder, bits) as loop:
        bit = builder.lshr(exponent, builder.sub(builder.sub(bits, ONE), loop.index))
        square = _without_overflow("mul", context, builder, builder.load(result), builder.load(result))
        factor = builder.select(builder.trunc(bit, cgutils.bool_t), base, ONE)
        builder.store(_without_overflow("mul", context, builder, square, factor), result)
    return builder.load(result)


def _from_c(name: str, context: Any, builder: Any, *values: Any) -> Any:
    """The C library's own, which Python calls too. LLVM must not put a formula of its own in its place."""
    function = cgutils.get_or_insert_function(
        builder.module, ir.FunctionType(DOUBLE, [DOUBLE] * len(values)), name
    )
    function.attributes.add("nobuiltin")
    return _exact(context, builder, builder.call(function, values))


def power(base: types.Type, exponent: types.Type, /) -> Code:
    shape = number(base, exponent)
    return Code(shape, (shape, shape), _whole_power if shape == INT else partial(_from_c, "pow"))


def _math(name: str, arguments: int = 1) -> Callable[..., Code]:
    def way_for(*shapes: types.Type) -> Code:
        number(*shapes)
        if len(shapes) != arguments:
            raise cannot(f"call {name} with these arguments")
        return Code(FLOAT, [FLOAT] * arguments, partial(_from_c, name))

    return way_for


def logarithm(value: types.Type, base: types.Type | None = None, /) -> Code:
    def emit(context: Any, builder: Any, *values: Any) -> Any:
        return _on_floats(
            "div", context, builder, *(_from_c("log", context, builder, each) for each in values)
        )

    if base is None:
        return _math("log")(value)
    number(value, base)
    return Code(FLOAT, (FLOAT, FLOAT), emit)


def _shift(is_left: bool) -> Callable[..., Code]:
    def emit(context: Any, builder: Any, word: Any, bits: Any) -> Any:
        context.check(builder, builder.icmp_signed(">=", bits, ZERO), "this shifts by a negative count")
        is_short = builder.icmp_unsigned("<", bits, WORD(63))
        bits = builder.select(is_short, bits, WORD(63))
        if not is_left:
            return builder.ashr(word, bits)
        shifted = builder.shl(word, bits)
        comes_back = builder.and_(is_short, builder.icmp_signed("==", builder.ashr(shifted, bits), word))
        context.check(builder, builder.or_(comes_back, cgutils.is_null(builder, word)), TOO_LARGE)
        return shifted

    return lambda word, bits: Code(INT, (whole(word), whole(bits)), emit)


def _bitwise(instruction: str) -> Callable[..., Code]:
    def way_for(left: types.Type, right: types.Type) -> Code:
        takes = (BOOL, BOOL) if present(left) == present(right) == BOOL else (whole(left), whole(right))
        return Code(takes[0], takes, lambda context, builder, *both: getattr(builder, instruction)(*both))

    return way_for


def as_it_is(context: Any, builder: Any, value: Any) -> Any:
    return value


def _negated(context: Any, builder: Any, value: Any) -> Any:
    return (
        builder.fneg(value)
        if value.type == DOUBLE
        else _without_overflow("sub", context, builder, ZERO, value)
    )


def _absolute(context: Any, builder: Any, value: Any) -> Any:
    if value.type == DOUBLE:
        return _intrinsic(builder, "fabs", value)
    return builder.select(builder.icmp_signed("<", value, ZERO), _negated(context, builder, value), value)


def _of_one(emit: Emit) -> Callable[..., Code]:
    return lambda value, /: Code(number(value), [number(value)], emit)


def _to_whole(rounding: str) -> Callable[..., Code]:
    def emit(context: Any, builder: Any, value: Any) -> Any:
        if value.type != DOUBLE:
            return value
        return builder.fptosi(_intrinsic(builder, rounding, _exact(context, builder, value)), WORD)

    return lambda value, /: Code(INT, [number(value)], emit)


def to_float(value: types.Type, /) -> Code:
    number(value)
    return Code(FLOAT, [FLOAT], as_it_is)


def lost_in_adding(total: Any, item: Any, is_surely_float: bool) -> Any:
    """From Python 3.12 on, `sum` keeps what each addition of a float rounds away, and adds it at the end."""


def _lost_in_adding(total: types.Type, item: types.Type, is_surely_float: types.Type) -> Code:
    def emit(context: Any, builder: Any, total: Any, item: Any, is_surely_float: Any) -> Any:
        is_larger = builder.fcmp_ordered(">=", *(_intrinsic(builder, "fabs", each) for each in (total, item)))
        large, small = builder.select(is_larger, total, item), builder.select(is_larger, item, total)
        lost = builder.fadd(builder.fsub(large, builder.fadd(total, item)), small)
        is_known = builder.or_(is_surely_float, cgutils.is_scalar_zero(builder, lost))
        reason = "how sum() rounds depends on which of these are whole (write sum(float(x) for x in …))"
        context.give_up_if(builder, builder.not_(is_known), reason)
        return lost

    if number(total, item) == INT or sys.version_info < (3, 12):
        return Code(INT, (total, item, BOOL), lambda *anything: ZERO)
    return Code(FLOAT, (FLOAT, FLOAT, BOOL), emit)


ARITHMETIC: dict[Any, Callable[..., Code]] = {
    operator.add: add,
    operator.sub: subtract,
    operator.mul: multiply,
    operator.truediv: divide,
    operator.floordiv: _with_remainder(0),
    operator.mod: _with_remainder(1),
    divmod: _with_remainder(None),
    operator.pow: power,
    pow: power,
    operator.lshift: _shift(is_left=True),
    operator.rshift: _shift(is_left=False),
    operator.and_: _bitwise("and_"),
    operator.or_: _bitwise("or_"),
    operator.xor: _bitwise("xor"),
    operator.invert: lambda word: Code(INT, [whole(word)], lambda context, builder, word: builder.not_(word)),
    operator.neg: _of_one(_negated),
    operator.pos: _of_one(as_it_is),
    abs: _of_one(_absolute),
    float: to_float,
    int: _to_whole("trunc"),
    round: _to_whole("rint"),
    math.trunc: _to_whole("trunc"),
    math.floor: _to_whole("floor"),
    math.ceil: _to_whole("ceil"),
    math.log: logarithm,
    math.pow: _math("pow", 2),
    **{
        getattr(math, name): _math(name)
        for name in ("sqrt", "exp", "log2", "log10", "fabs", "sin", "cos", "tan", "atan", "tanh")
    },
    lost_in_adding: _lost_in_adding,
}
