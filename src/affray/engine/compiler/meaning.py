"""Where Numba would quietly differ from Python, make it agree, or refuse to compile.

Left alone, it finds `is` false between `X | None` and `X`, raises on `==` and `not` with None, and
rounds a fraction that is stored in a whole number.
"""

import operator
from typing import Any

from numba import types
from numba.core import cgutils, errors, ir
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.extending import lower_builtin, overload

from affray.engine.compiler.memory import size_of
from affray.engine.compiler.shapes import Record, Row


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


TESTS: dict[object, object] = {
    operator.is_: same,
    operator.is_not: not_same,
    operator.eq: equal,
    operator.ne: not_equal,
    bool: is_true,
    operator.not_: is_false,
}
"""Ours, in place of each of Python's."""


def compare(context: Any, builder: Any, by_identity: bool, shapes: Any, values: Any) -> Any:
    (left, right), (left_value, right_value) = map(types.unliteral, shapes), values
    if isinstance(right, types.Optional) and not isinstance(left, types.Optional):
        return compare(context, builder, by_identity, (right, left), (right_value, left_value))
    if isinstance(left, types.Optional):
        optional = context.make_helper(builder, left, left_value)
        return builder.select(
            cgutils.as_bool_bit(builder, optional.valid),
            compare(context, builder, by_identity, (left.type, right), (optional.data, right_value)),
            compare(context, builder, by_identity, (types.none, right), (None, right_value)),
        )
    if types.none in (left, right) or (by_identity and left != right):
        return cgutils.true_bit if left == right else cgutils.false_bit
    if left == right and isinstance(left, Record | Row):
        if not by_identity and (isinstance(left, Row) or left.cls.__eq__ is not object.__eq__):
            raise errors.TypingError(f"compiled code cannot compare two of {left} with ==: use `is`")
        return builder.icmp_unsigned("==", left_value, right_value)
    if left == right and isinstance(left, types.Integer | types.Boolean | types.IntEnumMember):
        return builder.icmp_unsigned("==", left_value, right_value)
    equality = context.typing_context.resolve_value_type(operator.eq)
    sig = equality.get_call_type(context.typing_context, (left, right), {})
    if sig.return_type != types.boolean:
        raise errors.TypingError(f"compiled code cannot compare {left} with {right}")
    cast = [context.cast(builder, *way) for way in zip(values, shapes, sig.args, strict=True)]
    return context.get_function(equality, sig)(builder, cast)


def truth(context: Any, builder: Any, shape: types.Type, value: Any) -> Any:
    if isinstance(shape, types.Optional):
        optional = context.make_helper(builder, shape, value)
        result = cgutils.alloca_once_value(builder, cgutils.false_bit)
        with builder.if_then(cgutils.as_bool_bit(builder, optional.valid)):
            builder.store(truth(context, builder, shape.type, optional.data), result)
        return builder.load(result)
    if isinstance(shape, Row):
        return cgutils.is_not_null(builder, size_of(context, builder, value))
    if isinstance(shape, Record):
        if hasattr(shape.cls, "__bool__") or hasattr(shape.cls, "__len__"):
            raise errors.TypingError(f"compiled code cannot tell whether a {shape} is true")
        return cgutils.true_bit
    if isinstance(shape, types.Boolean | types.Integer | types.IntEnumMember):
        return cgutils.is_not_null(builder, value)
    if isinstance(shape, types.BaseTuple | types.NoneType):
        return cgutils.true_bit if shape != types.none and len(shape) else cgutils.false_bit
    return context.is_true(builder, shape, value)


def _define(test: Any) -> None:
    @infer_global(test)
    class Test(AbstractTemplate):
        def generic(self, args: Any, kws: Any) -> Any:
            return signature(types.boolean, *args)

    @lower_builtin(test, types.VarArg(types.Any))
    def emit(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        if test in (is_true, is_false):
            holds = truth(context, builder, sig.args[0], args[0])
        else:
            holds = compare(context, builder, test in (same, not_same), sig.args, args)
        return holds if test in (same, equal, is_true) else builder.not_(holds)


for _test in TESTS.values():
    _define(_test)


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
    given, place = (shape.type if isinstance(shape, types.Optional) else shape for shape in (given, place))
    given = types.unliteral(given)
    widened = place in (types.int64, types.float64) and isinstance(given, types.Integer | types.Boolean)
    convertible = cpu_target.typing_context.can_convert(given, place) is not None
    is_number = isinstance(place, types.Number | types.Boolean)
    if not (given in (place, types.none) or widened or (convertible and not is_number)):
        raise errors.TypingError(f"{name} holds {place}, and is given {given}", loc=location)


def check_stores(body: Any, shapes: Any) -> None:
    for block in body.blocks.values():
        for store in block.find_insts((ir.SetAttr, ir.SetItem, ir.StaticSetItem)):
            owner, given = shapes[store.target.name], shapes[store.value.name]
            owner = owner.type if isinstance(owner, types.Optional) else owner
            if isinstance(owner, Row):
                require_fit(given, owner.item, "the list", store.loc)
            elif isinstance(owner, Record):
                name = f"{owner}.{store.attr}"
                if owner.is_frozen or store.attr not in owner.slots:
                    raise errors.TypingError(f"compiled code cannot change {name}", loc=store.loc)
                require_fit(given, owner.slots[store.attr].shape, name, store.loc)
