"""Lists that a rule makes as it runs.

They are kept in storage on the kernel's stack. A function's lists go when it returns, unless it takes
or gives a list: then they go with its caller's.
"""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from llvmlite import ir
from numba import types
from numba.core import cgutils, imputils
from numba.core.registry import cpu_target
from numba.extending import lower_builtin, models, register_model

from affray.engine.compiler.context import cannot, present
from affray.engine.compiler.memory import ONE, WORD, ZERO, checked_index
from affray.engine.compiler.shapes import Row, shapes_within

WORDS_OF_STORAGE = 2**15
FIRST_CAPACITY = 8
STORAGE = ir.LiteralStructType([WORD.as_pointer(), WORD.as_pointer()])
FREE, END = range(2)
HEADER = ir.LiteralStructType([WORD, WORD, WORD, WORD.as_pointer(), STORAGE.as_pointer()])
SIZE, CAPACITY, ITEM_TYPE, ITEMS, OWNER = range(5)

IN_ORDER = (list, tuple, Sequence)
"""The kinds of a list or a Row that are sequences. A `Sequence` may be either of the others, in Python."""


class Never(types.Type):
    """The type of no value at all, such as an item of an empty list. It gives way to any other."""

    def unify(self, context: Any, other: types.Type) -> types.Type:
        return other

    def cast_to(self, context: Any, builder: Any, value: Any, target: types.Type) -> Any:
        return context.get_constant_null(target)


MayBeEmpty = Annotated[Any, "may be empty"]
"""Other functions are not compiled for a list until it is known what it holds."""

NEVER, NOTHING = Never("nothing"), object()
register_model(Never)(models.OpaqueModel)
imputils.lower_constant(Never)(lambda context, builder, shape, value: context.get_dummy_value())


class LocalList(types.IterableType):
    """Its `kind` is what it is in Python. A `set` lists its members, and a `Mapping` its pairs."""

    def __init__(self, kind: type, item: types.Type) -> None:
        self.kind, self.item = kind, item
        self.parts = [item]
        super().__init__(f"local {kind.__name__}[{item}]")

    @property
    def key(self) -> object:
        return self.kind, self.item

    @property
    def iterator_type(self) -> "LocalIterator":
        if self.kind not in IN_ORDER:
            raise cannot(f"go through a {self.kind.__name__} in Python's order")
        return LocalIterator(self)

    def unify(self, context: Any, other: types.Type) -> types.Type | None:
        is_unchanging = isinstance(other, types.BaseAnonymousTuple) or (
            isinstance(other, Row) and other.is_frozen
        )
        if not (isinstance(other, LocalList) or is_unchanging):
            return None
        kind = self.kind if self.kind is kind_of(other) else Sequence
        if kind is Sequence and not (is_sequence(self) and is_sequence(other)):
            return None
        item = context.unify_pairs(self.item, item_of(other))
        return None if item is None else LocalList(kind, item)

    def cast_from(self, context: Any, builder: Any, value: Any, source: types.Type) -> Any:
        if isinstance(source, LocalList) and self.kind in (source.kind, Sequence):
            if source.item == self.item:
                return value
            if source.item == NEVER:
                return self._claim(context, builder, value)
        if kind_of(source) not in (tuple, Sequence, Mapping) or self.kind is list:
            raise cannot(f"take {source} for {self}")
        return self._copy(context, builder, value, source)

    def _claim(self, context: Any, builder: Any, empty: Any) -> Any:
        """Two variables may hold one empty list, and then must agree on what goes into it."""
        known, own = builder.load(_member(builder, empty, ITEM_TYPE)), WORD(self._code)
        differs = builder.and_(cgutils.is_not_null(builder, known), builder.icmp_signed("!=", known, own))
        context.give_up_if(builder, differs, "this list is given items of two kinds")
        builder.store(own, _member(builder, empty, ITEM_TYPE))
        return empty

    def _copy(self, context: Any, builder: Any, value: Any, source: types.Type) -> Any:
        """Of something that cannot change. A mapping gives its keys."""
        if kind_of(source) is Sequence and isinstance(source, LocalList):
            raise cannot(f"take {source} for {self}")
        copy = new_list(context, builder)

        def add(item: Any, shape: types.Type) -> None:
            if kind_of(source) is Mapping and self.kind is not Mapping:
                item, shape = builder.extract_value(item, 0), shape[0]
            append(context, builder, self, copy, context.cast(builder, item, shape, self.item))

        if isinstance(source, types.BaseTuple):
            for number, member in enumerate(source):
                add(builder.extract_value(value, number), member)
        else:
            with imputils.for_iter(context, builder, as_kind(source, tuple), value) as loop:
                add(loop.value, source.item)
        return copy


class LocalIterator(types.SimpleIteratorType):
    def __init__(self, over: LocalList) -> None:
        self.over = over
        self.parts = [over]
        super().__init__(f"iter({over})", over.item)

    @property
    def key(self) -> object:
        return self.over


@register_model(LocalList)
class LocalListModel(models.PrimitiveModel):
    def __init__(self, manager: Any, shape: LocalList) -> None:
        super().__init__(manager, shape, HEADER.as_pointer())


@register_model(LocalIterator)
class LocalIteratorModel(models.StructModel):
    def __init__(self, manager: Any, shape: LocalIterator) -> None:
        super().__init__(
            manager, shape, [("over", shape.over), ("next", types.EphemeralPointer(types.int64))]
        )


def kind_of(shape: types.Type) -> type | None:
    return (
        tuple
        if isinstance(shape, types.BaseTuple)
        else shape.kind
        if isinstance(shape, Row | LocalList)
        else None
    )


def is_sequence(shape: types.Type) -> bool:
    return kind_of(present(shape)) in IN_ORDER


def as_kind(shape: Row | LocalList, kind: type) -> Row | LocalList:
    return type(shape)(kind, shape.item)


def item_of(shape: types.Type) -> types.Type:
    return common_shape(*shape) if isinstance(shape, types.BaseTuple) else shape.item


def common_shape(*shapes: types.Type) -> types.Type:
    common = cpu_target.typing_context.unify_types(NEVER, *map(types.unliteral, shapes))
    if common is None:
        raise cannot(f"mix {' and '.join(sorted(set(map(str, shapes))))}")
    return common


def holds_lists(*shapes: types.Type) -> bool:
    return any(isinstance(part, LocalList) for shape in shapes for part in shapes_within(shape))


_using_storage: set[str] = set()


def uses_storage(function: Any) -> bool:
    """Whether its caller must hand it some, once its machine code is written."""
    return function.llvm_func_name in _using_storage


def storage_of(context: Any, builder: Any) -> Any:
    function, described = builder.function, context.fndesc
    if not hasattr(function, "storage"):
        if context.is_generator and holds_lists(
            described.restype, *described.restype.state_types, described.restype.yield_type
        ):
            raise cannot("keep a list in a generator")
        with builder.goto_entry_block():
            function.storage = _open_storage(context, builder)
    return function.storage


def _open_storage(context: Any, builder: Any) -> Any:
    described, own = context.fndesc, builder.alloca(STORAGE)
    if context.is_generator or not described.inline:
        words = builder.bitcast(builder.alloca(ir.ArrayType(WORD, WORDS_OF_STORAGE)), WORD.as_pointer())
        builder.store(words, _member(builder, own, FREE))
        builder.store(builder.gep(words, [WORD(WORDS_OF_STORAGE)]), _member(builder, own, END))
        return own
    _using_storage.add(described.llvm_func_name)
    callers = builder.bitcast(builder.load(builder.function.args[1]), STORAGE.as_pointer())
    if holds_lists(described.restype, *described.argtypes):
        return callers
    builder.store(builder.load(callers), own)
    return own


def _member(builder: Any, address: Any, number: int) -> Any:
    return cgutils.gep_inbounds(builder, address, 0, number)


def _allocate(context: Any, builder: Any, storage: Any, words: Any) -> Any:
    start, end = (builder.load(_member(builder, storage, number)) for number in (FREE, END))
    free = builder.gep(start, [words])
    context.give_up_if(
        builder, builder.icmp_unsigned(">", free, end), "the lists here are too long for compiled code"
    )
    builder.store(free, _member(builder, storage, FREE))
    return start


def new_list(context: Any, builder: Any) -> Any:
    storage = storage_of(context, builder)
    header = builder.bitcast(_allocate(context, builder, storage, WORD(len(HEADER))), HEADER.as_pointer())
    builder.store(builder.insert_value(HEADER(None), storage, OWNER), header)
    return header


def size_of_list(builder: Any, header: Any) -> Any:
    return builder.load(_member(builder, header, SIZE))


def _address_of(context: Any, builder: Any, shape: LocalList, header: Any, index: Any) -> Any:
    if shape.item == NEVER:
        context.give_up_if(builder, cgutils.true_bit, "compiled code cannot tell what this list holds")
    items = builder.load(_member(builder, header, ITEMS))
    return builder.gep(builder.bitcast(items, context.get_data_type(shape.item).as_pointer()), [index])


def append(context: Any, builder: Any, shape: LocalList, header: Any, item: Any) -> Any:
    size, capacity = size_of_list(builder, header), _member(builder, header, CAPACITY)
    with builder.if_then(builder.icmp_signed("==", size, builder.load(capacity))):
        words = WORD(-(-context.get_abi_sizeof(context.get_data_type(shape.item)) // 8))
        larger = builder.add(builder.add(size, size), WORD(FIRST_CAPACITY))
        storage, items = builder.load(_member(builder, header, OWNER)), _member(builder, header, ITEMS)
        moved = _allocate(context, builder, storage, builder.mul(larger, words))
        with builder.if_then(cgutils.is_not_null(builder, size), likely=False):
            cgutils.memcpy(builder, moved, builder.load(items), builder.mul(size, words))
        builder.store(moved, items)
        builder.store(larger, capacity)
    context.pack_value(builder, shape.item, item, _address_of(context, builder, shape, header, size))
    builder.store(builder.add(size, ONE), _member(builder, header, SIZE))
    return header


def drop_last(context: Any, builder: Any, header: Any) -> Any:
    builder.store(builder.sub(size_of_list(builder, header), ONE), _member(builder, header, SIZE))
    return context.get_dummy_value()


def get_item(shape: LocalList, context: Any, builder: Any, header: Any, index: Any) -> Any:
    index = checked_index(context, builder, index, size_of_list(builder, header))
    return context.unpack_value(builder, shape.item, _address_of(context, builder, shape, header, index))


def set_item(shape: LocalList, context: Any, builder: Any, header: Any, index: Any, item: Any) -> Any:
    index = checked_index(context, builder, index, size_of_list(builder, header))
    context.pack_value(builder, shape.item, item, _address_of(context, builder, shape, header, index))
    return context.get_dummy_value()


@lower_builtin("getiter", LocalList)
def begin_loop(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    iterator = context.make_helper(builder, sig.return_type)
    iterator.over, iterator.next = args[0], cgutils.alloca_once_value(builder, ZERO)
    return iterator._getvalue()


@lower_builtin("iternext", LocalIterator)
@imputils.iternext_impl(imputils.RefType.UNTRACKED)
def go_round_loop(context: Any, builder: Any, sig: Any, args: Any, result: Any) -> None:
    shape, iterator = sig.args[0].over, context.make_helper(builder, sig.args[0], args[0])
    index = builder.load(iterator.next)
    more = builder.icmp_signed("<", index, size_of_list(builder, iterator.over))
    result.set_valid(more)
    with builder.if_then(more):
        address = _address_of(context, builder, shape, iterator.over, index)
        result.yield_(context.unpack_value(builder, shape.item, address))
        builder.store(builder.add(index, ONE), iterator.next)
