"""Machine code for reading and writing packed objects and lists."""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils, imputils
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.extending import lower_builtin, models, register_model

from affray.engine.compiler.shapes import Embedded, Fixed, Record, Row, RowIterator, Word, is_reference, width

WORD = ir.IntType(64)
ZERO, ONE = WORD(0), WORD(1)
_NEVER_FROM_THE_END = ("affray.kit.", "affray.engine.runner", "affray.engine.compiler.shortcuts")
"""In these a negative index is an error, which lets LLVM see that two look-ups are the same."""


@register_model(Record)
@register_model(Row)
class AddressModel(models.PrimitiveModel):
    def __init__(self, manager: Any, shape: types.Type) -> None:
        super().__init__(manager, shape, WORD.as_pointer())


register_model(Fixed)(models.OpaqueModel)
register_model(Word)(lambda manager, shape: manager.lookup(types.int64))


@register_model(RowIterator)
class RowIteratorModel(models.StructModel):
    def __init__(self, manager: Any, shape: RowIterator) -> None:
        members = [("row", shape.row), ("size", types.int64), ("next", types.EphemeralPointer(types.int64))]
        super().__init__(manager, shape, members)


class Memory:
    """The words of one field, or of one kind of list.

    LLVM is told that places with different names never overlap, so that writing a fighter's HP
    does not make it read everything else again.
    """

    def __init__(self, context: Any, builder: ir.IRBuilder, place: str, is_fixed: bool = False) -> None:
        self.context, self.builder, self.is_fixed = context, builder, is_fixed
        describe = builder.module.add_metadata
        kind = describe([place, describe(["affray"]), ZERO])
        self.tag = describe([kind, kind, ZERO])

    def after(self, address: ir.Value, words: int | ir.Value) -> ir.Value:
        return self.builder.gep(address, [WORD(words) if isinstance(words, int) else words], inbounds=True)

    def read(self, address: ir.Value, shape: types.Type, usual: int | None = None) -> ir.Value:
        """If its first word has a `usual` value, the code for any other is put out of the way."""
        builder = self.builder
        if isinstance(shape, Fixed):
            return self.context.get_dummy_value()
        if isinstance(shape, Embedded):
            return address
        if isinstance(shape, types.BaseTuple):
            members = [self.read(at, member) for at, member in self._members(address, shape)]
            return self.context.make_tuple(builder, shape, members)
        word = builder.load(address)
        word.set_metadata("tbaa", self.tag)
        if self.is_fixed:
            word.set_metadata("invariant.load", builder.module.add_metadata([]))
        if usual is not None:
            expect = builder.module.declare_intrinsic(
                "llvm.expect", [WORD], ir.FunctionType(WORD, [WORD] * 2)
            )
            word = builder.call(expect, [word, WORD(usual)])
        match shape:
            case types.Boolean():
                return builder.icmp_signed("!=", word, ZERO)
            case types.Float():
                return builder.bitcast(word, ir.DoubleType())
            case Record() | Row():
                return self.after(address, word)
            case types.Optional():
                optional = self.context.make_helper(builder, shape)
                optional.valid = builder.icmp_signed("!=", word, ZERO)
                if is_reference(shape.type):
                    optional.data = self.after(address, builder.ashr(word, ONE))
                else:
                    optional.data = self.read(self.after(address, 1), shape.type)
                return optional._getvalue()
        return word

    def write(self, address: ir.Value, shape: types.Type, value: ir.Value, present: ir.Value = None) -> None:
        """Where `present` is false, write zeros: equal states must have equal words."""
        builder = self.builder
        match shape:
            case types.BaseTuple():
                for number, (at, member) in enumerate(self._members(address, shape)):
                    self.write(at, member, builder.extract_value(value, number), present)
                return
            case types.Boolean():
                value = builder.zext(value, WORD)
            case types.Float():
                value = builder.bitcast(value, WORD)
            case Record() | Row():
                value = self._distance(address, value)
            case types.Optional():
                optional = self.context.make_helper(builder, shape, value)
                valid = cgutils.as_bool_bit(builder, optional.valid)
                present = valid if present is None else builder.and_(present, valid)
                if is_reference(shape.type):
                    value = builder.or_(builder.shl(self._distance(address, optional.data), ONE), ONE)
                else:
                    self.write(self.after(address, 1), shape.type, optional.data, present)
                    value = ONE
        value = value if present is None else builder.select(present, value, ZERO)
        builder.store(value, address).set_metadata("tbaa", self.tag)

    def _members(self, address: ir.Value, shape: types.BaseTuple) -> list[tuple[ir.Value, types.Type]]:
        widths = [width(member) for member in shape]
        return [(self.after(address, sum(widths[:number])), member) for number, member in enumerate(shape)]

    def _distance(self, origin: ir.Value, target: ir.Value) -> ir.Value:
        gap = self.builder.sub(self.builder.ptrtoint(target, WORD), self.builder.ptrtoint(origin, WORD))
        return self.builder.ashr(gap, WORD(3))


def field_of(context: Any, builder: Any, record: Record, address: Any, name: str) -> tuple[Memory, ir.Value]:
    memory = Memory(context, builder, f"{record}.{name}", record.is_fixed(name))
    return memory, memory.after(address, record.slots[name].offset)


def size_of(context: Any, builder: Any, address: ir.Value) -> ir.Value:
    size = Memory(context, builder, "size", is_fixed=True).read(address, types.int64)
    size.set_metadata("range", builder.module.add_metadata([ZERO, WORD(2**48)]))
    return size


def item_of(context: Any, builder: Any, row: Row, address: Any, index: Any) -> tuple[Memory, ir.Value]:
    memory = Memory(context, builder, str(row), row.is_frozen)
    return memory, memory.after(address, builder.add(ONE, builder.mul(index, WORD(width(row.item)))))


def _require_below(context: Any, builder: Any, index: Any, size: Any) -> None:
    with builder.if_then(builder.icmp_unsigned(">=", index, size), likely=False):
        context.call_conv.return_user_exc(builder, IndexError, ("index out of range",))


def checked_index(context: Any, builder: Any, index: Any, size: Any) -> ir.Value:
    checked = cgutils.alloca_once_value(builder, index)
    with builder.if_then(builder.icmp_unsigned(">=", index, size), likely=False):
        from_the_end = builder.add(index, size)
        _require_below(context, builder, from_the_end, size)
        builder.store(from_the_end, checked)
    return builder.load(checked)


def checked_item_of(context: Any, builder: Any, row: Row, address: Any, index: Any) -> tuple[Memory, Any]:
    size = size_of(context, builder, address)
    if context.fndesc.modname.startswith(_NEVER_FROM_THE_END):
        _require_below(context, builder, index, size)
    else:
        index = checked_index(context, builder, index, size)
    return item_of(context, builder, row, address, index)


def index_shape(row: Row, given: types.Type) -> types.Type | None:
    if row.index is not None:
        return types.IntEnumMember(row.index, types.int64)
    return types.int64 if isinstance(given, types.Integer | types.Boolean | types.IntEnumMember) else None


@infer_global(operator.getitem)
class GetItem(AbstractTemplate):
    def generic(self, args: Any, kws: Any) -> Any:
        row, index = args
        if isinstance(row, Row) and (index := index_shape(row, index)) is not None:
            return signature(row.item, row, index)
        return None


@infer_global(operator.setitem)
class SetItem(AbstractTemplate):
    def generic(self, args: Any, kws: Any) -> Any:
        row, index, _ = args
        if isinstance(row, Row) and not row.is_frozen and (index := index_shape(row, index)) is not None:
            return signature(types.none, row, index, row.item)
        return None


@infer_global(len)
class Length(AbstractTemplate):
    def generic(self, args: Any, kws: Any) -> Any:
        is_sequence = len(args) == 1 and isinstance(args[0], Row) and args[0].kind is not dict
        return signature(types.int64, *args) if is_sequence else None


@lower_builtin(operator.getitem, Row, types.Any)
def get_item(context: Any, builder: Any, sig: Any, args: Any) -> ir.Value:
    memory, address = checked_item_of(context, builder, sig.args[0], *args)
    return memory.read(address, sig.return_type)


@lower_builtin(operator.setitem, Row, types.Any, types.Any)
def set_item(context: Any, builder: Any, sig: Any, args: Any) -> ir.Value:
    memory, address = checked_item_of(context, builder, sig.args[0], *args[:2])
    memory.write(address, sig.args[2], args[2])
    return context.get_dummy_value()


@lower_builtin(len, Row)
def length(context: Any, builder: Any, sig: Any, args: Any) -> ir.Value:
    return size_of(context, builder, args[0])


@lower_builtin("getiter", Row)
def begin_loop(context: Any, builder: Any, sig: Any, args: Any) -> ir.Value:
    iterator = context.make_helper(builder, sig.return_type)
    iterator.row, iterator.size = args[0], size_of(context, builder, args[0])
    iterator.next = cgutils.alloca_once_value(builder, ZERO)
    return iterator._getvalue()


@lower_builtin("iternext", RowIterator)
@imputils.iternext_impl(imputils.RefType.UNTRACKED)
def go_round_loop(context: Any, builder: Any, sig: Any, args: Any, result: Any) -> None:
    row = sig.args[0].row
    iterator = context.make_helper(builder, sig.args[0], args[0])
    index = builder.load(iterator.next)
    more = builder.icmp_signed("<", index, iterator.size)
    result.set_valid(more)
    with builder.if_then(more):
        memory, address = item_of(context, builder, row, iterator.row, index)
        result.yield_(memory.read(address, row.item))
        builder.store(builder.add(index, ONE), iterator.next)
