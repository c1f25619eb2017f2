"""Which operations on tuples, lists, sets and mappings compile, and how."""

import operator
from collections.abc import Callable, Mapping, Sequence
from functools import partial, reduce
from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.typing.templates import signature

from affray.engine.compiler import arithmetic, lists, meaning, sequences
from affray.engine.compiler.arithmetic import BOOL, INT, as_it_is, whole
from affray.engine.compiler.calls import Code, Way
from affray.engine.compiler.constants import Choices
from affray.engine.compiler.context import cannot, present
from affray.engine.compiler.lists import (
    NEVER,
    LocalList,
    as_kind,
    common_shape,
    is_sequence,
    item_of,
    kind_of,
)
from affray.engine.compiler.memory import WORD, checked_index, size_of
from affray.engine.compiler.notes import after_placing
from affray.engine.compiler.shapes import Record, Row, shapes_within
from affray.kit import Fighter

LARGEST_COUNT = 2**61
"""Numba's loops would not notice an overflow of their counters."""


def numbas(function: Any, result: types.Type, takes: Sequence[types.Type]) -> Code:
    sig = signature(result, *takes)
    return Code(
        result, takes, lambda context, builder, *values: context.get_function(function, sig)(builder, values)
    )


def iterable(shape: types.Type) -> types.Type:
    """What a value is cast to, to be gone through."""
    shape = present(shape)
    if isinstance(shape, Choices):
        return shape.members
    if isinstance(shape, types.BaseTuple):
        return types.UniTuple(item_of(shape), len(shape)) if len(shape) else LocalList(tuple, NEVER)
    if kind_of(shape) is Mapping:
        return LocalList(tuple, shape.item if shape.item == NEVER else shape.item[0])
    if not (is_sequence(shape) or isinstance(shape, types.RangeType | types.IteratorType)):
        raise cannot(f"go through {shape}")
    return shape


def to_go_through(items: Any) -> Any:
    """Stands before every loop."""


def _range(*bounds: types.Type) -> Code:
    def emit(context: Any, builder: Any, *values: Any) -> Any:
        for value in values:
            context.check_size(builder, value, LARGEST_COUNT)
        return code.emit(context, builder, *values)

    code = numbas(range, types.range_state64_type, list(map(whole, bounds)))
    return code._replace(emit=emit)


def _enumerate(items: types.Type, /, start: types.Type | None = None) -> Code:
    def emit(context: Any, builder: Any, items: Any, start: Any = WORD(0)) -> Any:  # noqa: B008
        context.check_size(builder, start, LARGEST_COUNT)
        return code.emit(context, builder, items, start)

    code = numbas(enumerate, types.EnumerateType(iterable(items)), (iterable(items), INT))
    return Code(code.result, [iterable(items), *([] if start is None else [whole(start)])], emit)


def _zip(first: types.Type, /, *others: types.Type, strict: types.Type | None = None) -> Code:
    def emit(context: Any, builder: Any, *values: Any) -> Any:
        *each, is_strict = values
        may_differ = cgutils.true_bit
        if all(map(is_sequence, takes)):
            sizes = [
                _length(shape).emit(context, builder, one) for shape, one in zip(takes, each, strict=True)
            ]
            may_differ = reduce(builder.or_, (builder.icmp_signed("!=", size, sizes[0]) for size in sizes))
        context.give_up_if(builder, builder.and_(is_strict, may_differ), "these may not be of one length")
        return code.emit(context, builder, *each)

    takes = list(map(iterable, (first, *others)))
    code = numbas(zip, types.ZipType(takes), takes)
    return code if strict is None else Code(code.result, [*takes, BOOL], emit)


def _length(items: types.Type, /) -> Code:
    shape = items.members if isinstance(items, Choices) else present(items)
    if isinstance(shape, types.BaseTuple):
        return Code(INT, [shape], lambda *anything: WORD(len(shape)))
    if isinstance(shape, LocalList):
        return Code(INT, [shape], lambda context, builder, header: lists.size_of_list(builder, header))
    if not isinstance(shape, Row) or shape.kind is dict:
        raise cannot(f"find the length of {shape}")
    return Code(INT, [shape], size_of)


def _get_item(items: types.Type, index: types.Type) -> Way:
    shape = present(items)
    if kind_of(shape) is Mapping:
        return sequences.look_up
    if kind_of(shape) is dict:
        return numbas(operator.getitem, shape.item, (shape, types.IntEnumMember(shape.index, INT)))
    if not is_sequence(shape):
        raise cannot(f"take an item from {shape}")
    if isinstance(shape, LocalList):
        return Code(shape.item, (shape, whole(index)), partial(lists.get_item, shape))
    if isinstance(shape, Row):
        return numbas(operator.getitem, shape.item, (shape, whole(index)))
    if isinstance(index, types.IntegerLiteral) and -len(shape) <= index.literal_value < len(shape):
        place = index.literal_value % len(shape)
        return Code(
            shape[place], (shape, index), lambda _, builder, row, __: builder.extract_value(row, place)
        )
    alike = types.UniTuple(item_of(shape), len(shape))

    def emit(context: Any, builder: Any, members: Any, index: Any) -> Any:
        index = checked_index(context, builder, index, WORD(len(alike)))
        return builder.load(cgutils.gep(builder, cgutils.alloca_once_value(builder, members), 0, index))

    return Code(alike.dtype, (alike, whole(index)), emit)


def _set_item(items: types.Type, index: types.Type, item: types.Type) -> Code:
    shape = present(items)
    if kind_of(shape) is not list:
        raise cannot(f"change {shape}")
    meaning.require_fit(item, shape.item, "the list")
    takes = shape, whole(index), shape.item
    if isinstance(shape, LocalList):
        return Code(types.none, takes, partial(lists.set_item, shape))

    def emit(context: Any, builder: Any, *values: Any) -> Any:
        context.shapes.note_use_of_address(shape.item)
        if isinstance(shape.item, Record) and issubclass(shape.item.cls, Fighter):
            context.shapes.shortcuts.correct(context, builder, after_placing, values[-1])
        return numbas(operator.setitem, types.none, takes).emit(context, builder, *values)

    return Code(types.none, takes, emit)


def _contains(items: types.Type, wanted: types.Type) -> Way:
    def emit(context: Any, builder: Any, members: Any, value: Any) -> Any:
        pairs = zip(shape, cgutils.unpack_tuple(builder, members, len(shape)), strict=True)
        matches = [meaning.are_equal(context, builder, (kind, wanted), (one, value)) for kind, one in pairs]
        return reduce(builder.or_, matches, cgutils.false_bit)

    shape = present(items)
    if isinstance(shape, types.BaseTuple):
        return Code(BOOL, (shape, wanted), emit)
    if isinstance(shape, LocalList) and shape.item == NEVER:
        raise cannot("tell what an empty list is to hold")
    if kind_of(shape) is Mapping:
        return sequences.has_key
    return sequences.is_member if kind_of(shape) is set else sequences.is_among


def _appended(items: types.Type, item: types.Type) -> Code:
    if not isinstance(items, LocalList):
        raise cannot(f"add to {items}")
    if any(isinstance(part, types.IteratorType) or hasattr(part, "callee") for part in shapes_within(item)):
        raise cannot(f"keep {item} in a list")
    shape = items if present(item) == items.item else LocalList(items.kind, common_shape(items.item, item))
    return Code(
        shape,
        (shape, shape.item),
        lambda context, builder, *both: lists.append(context, builder, shape, *both),
    )


def _viewed_as(kind: type) -> Callable[..., Code]:
    return lambda items: Code(as_kind(present(items), kind), [present(items)], as_it_is)


def _empty(like: types.Type) -> Code:
    shape = present(like)
    if not is_sequence(shape):
        raise cannot(f"take part of {shape}")
    made = LocalList(kind_of(shape) or tuple, NEVER if shape == types.Tuple([]) else item_of(shape))
    return Code(made, [shape], lambda context, builder, like: lists.new_list(context, builder))


def are_alike(left: types.Type, right: types.Type) -> bool:
    """Python neither joins a list to a tuple, nor finds the two equal."""
    return kind_of(present(left)) is kind_of(present(right)) and kind_of(present(left)) in (list, tuple)


def _add(left: types.Type, right: types.Type) -> Way:
    return sequences.joined if are_alike(left, right) else arithmetic.add(left, right)


def _add_in_place(left: types.Type, right: types.Type) -> Way:
    return sequences.extended if kind_of(present(left)) is list else _add(left, right)


def _multiply(left: types.Type, right: types.Type) -> Way:
    return sequences.repeated if is_sequence(left) else arithmetic.multiply(left, right)


def _extreme(symbol: str, over_items: Callable[..., Any]) -> Callable[..., Way]:
    def way_for(first: types.Type, /, *others: types.Type, **options: types.Type) -> Way:
        def emit(context: Any, builder: Any, best: Any, *values: Any) -> Any:
            for value in values:
                beats = meaning.is_in_order(context, builder, symbol, (shape, shape), (value, best))
                best = builder.select(beats, value, best)
            return best

        if not others:
            return over_items
        if options:
            raise cannot("choose by a key here")
        shape = common_shape(*map(present, (first, *others)))
        return Code(shape, [shape] * (1 + len(others)), emit)

    return way_for


def _next(items: types.Type, default: types.Type | None = None, /) -> Way:
    if not isinstance(items, types.IteratorType):
        raise cannot(f"take the next of {items}")
    return sequences.first_of


def _sorted(items: types.Type, /, **options: types.Type) -> Way:
    return sequences.members_in_order if kind_of(items) is set else sequences.in_order


def _always(function: Callable[..., Any]) -> Callable[..., Way]:
    return lambda *shapes, **options: function


CONTAINERS: dict[Any, Callable[..., Way]] = {
    **{built_in: _always(function) for built_in, function in sequences.FUSED.items()},
    next: _next,
    sorted: _sorted,
    min: _extreme("<", sequences.least),
    max: _extreme(">", sequences.greatest),
    reversed: _always(sequences.backwards),
    map: _always(sequences.mapped),
    filter: _always(sequences.filtered),
    range: _range,
    enumerate: _enumerate,
    zip: _zip,
    len: _length,
    operator.getitem: _get_item,
    operator.setitem: _set_item,
    operator.contains: _contains,
    operator.add: _add,
    operator.iadd: _add_in_place,
    operator.mul: _multiply,
    operator.imul: arithmetic.multiply,
    to_go_through: lambda items: Code(iterable(items), [iterable(items)], as_it_is),
    sequences.new_list: lambda: Code(LocalList(list, NEVER), (), lists.new_list),
    sequences.empty: _empty,
    sequences.appended: _appended,
    sequences.drop_last: lambda items: Code(types.none, [items], lists.drop_last),
    sequences.as_tuple: _viewed_as(tuple),
    sequences.as_set: _viewed_as(set),
    sequences.as_mapping: _viewed_as(Mapping),
}


def method_of(shape: types.Type, name: str) -> Callable[..., Any] | None:
    methods: dict[str, Any] = {}
    if is_sequence(shape):
        methods |= {"count": sequences.count, "index": sequences.index}
    if kind_of(shape) is list:
        methods |= {"sort": sequences.sort, "reverse": sequences.reverse, "copy": sequences.list_of}
    if kind_of(shape) is list and isinstance(shape, LocalList):
        methods |= {name: getattr(sequences, name) for name in ("append", "extend", "pop", "remove")}
    if kind_of(shape) is Mapping:
        methods |= {name: getattr(sequences, name) for name in ("get", "keys", "values")}
        methods["items"] = sequences.as_tuple
    return methods.get(name)
