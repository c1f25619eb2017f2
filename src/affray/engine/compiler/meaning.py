"""Comparisons, truth and stores, as Python means them.

Left alone, Numba finds `is` false between `X | None` and `X`, raises on `==` and `not` with None, and
rounds a fraction that is stored in a whole number.
"""

import operator
from functools import reduce
from typing import Any

from numba import types
from numba.core import cgutils, errors, ir
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.extending import lower_builtin, overload

from affray.engine.compiler.context import cannot, is_whole, placed_at, present
from affray.engine.compiler.lists import NEVER, LocalList, size_of_list
from affray.engine.compiler.memory import size_of
from affray.engine.compiler.shapes import TEXT, Record, Row


def same(left: object, right: object) -> bool:
    return left is right


def not_same(left: object, right: object) -> bool:
    return left is not right


def equal(left: object, right: object) -> bool:
    return left == right


def not_equal(left: object, right: object) -> bool:
    return left != right


def is_true(value: object) -> bool:
    return bool(value)


def is_false(value: object) -> bool:
    return not value


TESTS: dict[Any, Any] = {
    operator.is_: same,
    operator.is_not: not_same,
    operator.eq: equal,
    operator.ne: not_equal,
    bool: is_true,
    operator.not_: is_false,
}
"""Ours, in place of each of Python's."""


def _is_number(shape: types.Type) -> bool:
    return is_whole(shape) or isinstance(shape, types.Float)


def _compare_numbers(context: Any, builder: Any, symbol: str, shapes: Any, values: Any) -> Any:
    common = types.int64 if all(map(is_whole, shapes)) else types.float64
    both = [context.cast(builder, value, shape, common) for value, shape in zip(values, shapes, strict=True)]
    return (builder.icmp_signed if common == types.int64 else builder.fcmp_ordered)(symbol, *both)


def _members(builder: Any, shapes: Any, values: Any) -> list[tuple[Any, Any]]:
    """Of two tuples, pair by pair as far as both go: their shapes, and their values."""
    return [
        (pair, [builder.extract_value(value, number) for value in values])
        for number, pair in enumerate(zip(*shapes, strict=False))
    ]


def are_equal(context: Any, builder: Any, shapes: Any, values: Any, by_identity: bool = False) -> Any:
    (left, right), (left_value, right_value) = (shapes := [*map(types.unliteral, shapes)]), values
    if isinstance(right, types.Optional) and not isinstance(left, types.Optional):
        return are_equal(context, builder, (right, left), (right_value, left_value), by_identity)
    if isinstance(left, types.Optional):
        optional = context.make_helper(builder, left, left_value)
        return builder.select(
            cgutils.as_bool_bit(builder, optional.valid),
            are_equal(context, builder, (left.type, right), (optional.data, right_value), by_identity),
            are_equal(context, builder, (types.none, right), (None, right_value), by_identity),
        )
    if types.none in shapes or NEVER in shapes:
        return cgutils.true_bit if left == right else cgutils.false_bit
    if by_identity:
        if not (_has_identity(left) and _has_identity(right)) and context.is_rule_code:
            raise cannot(f"tell whether {left} is {right}: use ==")
        if left != right:
            return cgutils.false_bit
    if left == right and isinstance(left, Record | Row):
        if not by_identity and (isinstance(left, Row) or left.cls.__eq__ is not object.__eq__):
            raise cannot(f"compare two of {left} with ==: use `is`")
        if isinstance(left, Record):
            left.shapes.note_use_of_address(left)
        return builder.icmp_unsigned("==", left_value, right_value)
    if left == right and (is_whole(left) or left == TEXT):
        return builder.icmp_unsigned("==", left_value, right_value)
    if _is_number(left) and _is_number(right):
        return _compare_numbers(context, builder, "==", shapes, values)
    if isinstance(left, types.BaseTuple) and isinstance(right, types.BaseTuple):
        members = [are_equal(context, builder, *pair) for pair in _members(builder, shapes, values)]
        return reduce(builder.and_, members, cgutils.bool_t(len(left) == len(right)))
    raise cannot(f"compare {left} with {right}")


def _has_identity(shape: types.Type) -> bool:
    """A compiled number does not: in Python it may be True, a Choice, or one of two equal objects."""
    return isinstance(shape, types.Boolean | types.IntEnumMember | Record)


def is_in_order(context: Any, builder: Any, symbol: str, shapes: Any, values: Any) -> Any:
    """`symbol` is one of <, <=, > and >=."""
    values = [
        context.cast(builder, value, shape, present(shape))
        for value, shape in zip(values, shapes, strict=True)
    ]
    left, right = shapes = [*map(present, shapes)]
    if _is_number(left) and _is_number(right):
        return _compare_numbers(context, builder, symbol, shapes, values)
    if isinstance(left, Record) or types.none in shapes or NEVER in shapes:
        # Such as the fighters in (hp, fighter), which are only compared in a tie.
        context.give_up_if(builder, cgutils.true_bit, f"compiled code cannot put {left} in order")
        return cgutils.false_bit
    if not (isinstance(left, types.BaseTuple) and isinstance(right, types.BaseTuple)):
        raise cannot(f"put {left} and {right} in order")
    sizes = [context.get_constant(types.int64, len(shape)) for shape in shapes]
    result = cgutils.alloca_once_value(builder, builder.icmp_signed(symbol, *sizes))
    settled = builder.append_basic_block()
    for pair in _members(builder, shapes, values):
        with builder.if_then(builder.not_(are_equal(context, builder, *pair))):
            builder.store(is_in_order(context, builder, symbol, *pair), result)
            builder.branch(settled)
    builder.branch(settled)
    builder.position_at_end(settled)
    return builder.load(result)


def truth(context: Any, builder: Any, shape: types.Type, value: Any) -> Any:
    if isinstance(shape, types.Optional):
        optional = context.make_helper(builder, shape, value)
        result = cgutils.alloca_once_value(builder, cgutils.false_bit)
        with builder.if_then(cgutils.as_bool_bit(builder, optional.valid)):
            builder.store(truth(context, builder, shape.type, optional.data), result)
        return builder.load(result)
    if isinstance(shape, Row):
        return cgutils.is_not_null(builder, size_of(context, builder, value))
    if isinstance(shape, LocalList):
        return cgutils.is_not_null(builder, size_of_list(builder, value))
    if isinstance(shape, Record) and not (hasattr(shape.cls, "__bool__") or hasattr(shape.cls, "__len__")):
        return cgutils.true_bit
    if is_whole(shape):
        return cgutils.is_not_null(builder, value)
    if isinstance(shape, types.Float):
        return builder.fcmp_unordered("!=", value, value.type(0))
    if isinstance(shape, types.BaseTuple | types.NoneType):
        return cgutils.true_bit if shape != types.none and len(shape) else cgutils.false_bit
    raise cannot(f"tell whether {shape} is true")


def emit_test(test: Any, shapes: Any, context: Any, builder: Any, *values: Any) -> Any:
    if test in (is_true, is_false):
        holds = truth(context, builder, shapes[0], values[0])
    else:
        holds = are_equal(context, builder, shapes, values, by_identity=test in (same, not_same))
    return holds if test in (same, equal, is_true) else builder.not_(holds)


def _define_for_the_engine(test: Any) -> None:
    @infer_global(test)
    class Test(AbstractTemplate):
        def generic(self, args: Any, kws: Any) -> Any:
            return signature(types.boolean, *args)

    @lower_builtin(test, types.VarArg(types.Any))
    def emit(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        return emit_test(test, sig.args, context, builder, *args)


for _test in TESTS.values():
    _define_for_the_engine(_test)


@overload(operator.contains)
def _contains(row: Any, wanted: Any) -> Any:
    def search(row: Any, wanted: Any) -> bool:
        for item in row:  # noqa: SIM110
            if equal(item, wanted):
                return True
        return False

    return search if isinstance(row, Row) else None


def require_fit(given: types.Type, place: types.Type, name: str, location: Any = None) -> None:
    """Refuse to store a value that would not come back as it went in."""
    given, place = present(given), present(place)
    widened = place in (types.int64, types.float64) and is_whole(given)
    convertible = cpu_target.typing_context.can_convert(given, place) is not None
    is_number = isinstance(place, types.Number | types.Boolean)
    if not (given in (place, types.none) or widened or (convertible and not is_number)):
        raise errors.TypingError(f"{name} holds {place}, and is given {given}", loc=location)


def check_stores(body: Any, shapes: Any) -> None:
    for block in body.blocks.values():
        for store in block.find_insts((ir.SetAttr, ir.SetItem, ir.StaticSetItem)):
            owner, given = present(shapes[store.target.name]), shapes[store.value.name]
            if isinstance(owner, Row):
                require_fit(given, owner.item, "the list", store.loc)
            elif isinstance(owner, Record):
                name = f"{owner}.{store.attr}"
                is_ordinary = owner.cls.__setattr__ is object.__setattr__ and store.attr in owner.slots
                if not is_ordinary:
                    raise cannot(f"change {name}", store.loc)
                if isinstance(given, LocalList) and given.kind is list:
                    raise cannot(f"put a new list in {name}: write .{store.attr}[:] = …", store.loc)
                require_fit(given, owner.slots[store.attr].shape, name, store.loc)
                with placed_at(store.loc):
                    owner.shapes.note_use_of_address(owner.slots[store.attr].shape)
