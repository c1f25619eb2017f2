"""Where Numba would quietly differ from Python, make it agree, or refuse to compile.

Left alone, it finds `is` false between `X | None` and `X`, raises on `==` with None, and rounds a
fraction that is stored in a whole number.
"""

import operator
from typing import Any

from numba import types
from numba.core import cgutils, errors, ir
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.extending import lower_builtin, overload

from affray.lab.compiler.shapes import Record, Row


def same(left: object, right: object) -> bool:
    return left is right


def not_same(left: object, right: object) -> bool:
    return left is not right


def equal(left: object, right: object) -> bool:
    return left == right


def not_equal(left: object, right: object) -> bool:
    return left != right


COMPARISONS = {operator.is_: same, operator.is_not: not_same, operator.eq: equal, operator.ne: not_equal}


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


def _define(comparison: Any) -> None:
    @infer_global(comparison)
    class Comparison(AbstractTemplate):
        def generic(self, args: Any, kws: Any) -> Any:
            return signature(types.boolean, *args)

    @lower_builtin(comparison, types.Any, types.Any)
    def emit(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        alike = compare(context, builder, comparison in (same, not_same), sig.args, args)
        return alike if comparison in (same, equal) else builder.not_(alike)


for _comparison in COMPARISONS.values():
    _define(_comparison)


@overload(operator.contains)
def _contains(row: Any, wanted: Any) -> Any:
    def search(row: Any, wanted: Any) -> bool:
        for item in row:  # noqa: SIM110
            if equal(item, wanted):
                return True
        return False

    return search if isinstance(row, Row) else None


@overload(bool)
def _truth(value: Any) -> Any:
    if isinstance(value, Row):
        return lambda value: len(value) > 0
    if isinstance(value, Record) and not hasattr(value.cls, "__bool__") and not hasattr(value.cls, "__len__"):
        return lambda value: True
    return None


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
