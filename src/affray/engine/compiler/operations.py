"""Every operation that is known to mean the same compiled as in Python. Rule code may use no other."""

import inspect
import operator
from collections.abc import Callable
from functools import cache, partial
from types import FunctionType
from typing import Any

from numba import types
from numba.core.registry import cpu_target

from affray.engine.compiler import meaning, sequences
from affray.engine.compiler.arithmetic import ARITHMETIC, BOOL, INT, as_it_is
from affray.engine.compiler.calls import Code, Method, Replacer, Way
from affray.engine.compiler.containers import CONTAINERS, are_alike, method_of
from affray.engine.compiler.context import cannot, present
from affray.engine.compiler.fingerprint import is_library
from affray.engine.compiler.lists import LocalList
from affray.engine.compiler.shapes import Fixed, Record, Row, Shapes, is_named_tuple, shapes_within

_OVERRIDES = {
    *(f"__{side}{name.strip('_')}__" for name in operator.__all__ for side in ("", "r")),
    *(f"__{name}__" for name in ("bool", "len", "iter", "hash", "int", "float", "round", "getattribute")),
}


def closure(function: Any, variables: Any) -> Any:
    """The function, with these as its first argument."""


def require(condition: bool, reason: str) -> None:
    """Stands where Python may raise an exception."""


def _test(test: Any) -> Callable[..., Way]:
    def way_for(*shapes: types.Type) -> Way:
        has_list = any(isinstance(shape, Row | LocalList) for shape in shapes)
        if test in (meaning.equal, meaning.not_equal) and has_list and are_alike(*shapes):
            return sequences.are_equal if test is meaning.equal else sequences.are_unequal
        return Code(BOOL, shapes, partial(meaning.emit_test, test, shapes))

    return way_for


def _order(symbol: str) -> Callable[..., Way]:
    def way_for(*shapes: types.Type) -> Code:
        def emit(context: Any, builder: Any, *values: Any) -> Any:
            return meaning.is_in_order(context, builder, symbol, shapes, values)

        return Code(BOOL, shapes, emit)

    return way_for


def _closure(function: Any, variables: types.Type) -> Code:
    return Code(Method(function, variables), (function, variables), lambda *given: given[-1])


def _require(condition: types.Type, reason: types.StringLiteral) -> Code:
    def emit(context: Any, builder: Any, holds: Any, text: Any) -> Any:
        context.give_up_if(builder, builder.not_(holds), reason.literal_value)
        return context.get_dummy_value()

    return Code(types.none, (BOOL, reason), emit)


def make_exception(*arguments: types.Type) -> Code:
    """Plain Python is asked which it was."""
    return Code(types.none, arguments, lambda context, *anything: context.get_dummy_value())


OPERATIONS: dict[Any, Callable[..., Way]] = {
    **ARITHMETIC,
    **CONTAINERS,
    **{function: _test(test) for function, test in meaning.TESTS.items()},
    operator.lt: _order("<"),
    operator.le: _order("<="),
    operator.gt: _order(">"),
    operator.ge: _order(">="),
    closure: _closure,
    require: _require,
}


@cache
def reading(name: str) -> Callable[[Any], Any]:
    """The function that stands for `.name`."""

    def read_attribute(owner: Any) -> Any:
        return getattr(owner, name)

    read_attribute.attribute = name  # type: ignore[attr-defined]
    return read_attribute


def read_attribute(shapes: Shapes, name: str, owner: types.Type) -> Way:
    def emit(context: Any, builder: Any, value: Any) -> Any:
        return context.get_getattr(shape, name)(context, builder, shape, value, name)

    shape = present(owner)
    if isinstance(shape, Record | Fixed):
        return Code(cpu_target.typing_context.resolve_getattr(shape, name), [shape], emit)
    cls = getattr(shape, "instance_class", None)
    member = inspect.getattr_static(cls, name, None)
    if isinstance(member, property) and member.fget:
        return member.fget
    if is_named_tuple(cls) and name in shape.fields:
        place = shape.fields.index(name)
        return Code(shape[place], [shape], lambda _, builder, value: builder.extract_value(value, place))
    if is_named_tuple(cls) and name == "_replace":
        return Code(Method(_replacer(shape), shape), [shape], as_it_is)
    if isinstance(shape, types.IntEnumMember) and name == "value":
        return Code(INT, [INT], as_it_is)
    if method := member if isinstance(member, FunctionType) else method_of(shape, name):
        return Code(Method(shapes.callee(method), shape), [shape], as_it_is)
    raise cannot(f"read {shape}.{name}")


_replacer = cache(Replacer)


def require_ordinary(shape: types.Type) -> None:
    """A Choice or a named tuple must not have operators of its own."""
    for part in shapes_within(shape):
        if isinstance(cls := getattr(part, "instance_class", None), type) and (own := _overridden_in(cls)):
            raise cannot(f"use {cls.__name__}, which has its own {min(own)}")


@cache
def _overridden_in(cls: type) -> set[str]:
    own = [vars(base) for base in cls.__mro__ if not is_library(base.__module__)]
    remade = is_named_tuple(cls) and any("__new__" in names and "_fields" not in names for names in own)
    return {name for names in own for name in _OVERRIDES.intersection(names)} | (
        {"__new__"} if remade else set()
    )
