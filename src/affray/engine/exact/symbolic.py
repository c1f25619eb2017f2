"""Numbers that stand for HP in plain Python, and find out for which other HP a rule would go the same way.

This is concolic execution, with each condition kept as the set of values that meet it.
"""

import operator
from collections.abc import Callable, Iterable
from functools import partialmethod
from typing import Any
from weakref import ref

Number = int | float


class Unknown:
    """One fighter's HP at the start of a branch: the `actual` value, and those that are `alike` so far."""

    def __init__(self, actual: int, alike: Iterable[int]) -> None:
        self.actual, self.alike = actual, list(alike)
        self.numbers: list[ref[Symbolic]] = []

    def settle_those_still_held(self) -> None:
        for number in self.numbers:
            if (held := number()) is not None:
                held.settled()


class Symbolic:
    """A number that depends on one Unknown. It is no int, which Python could read without its knowing."""

    __slots__ = ("__weakref__", "unknown", "values")

    def __init__(self, unknown: Unknown, values: dict[int, Any]) -> None:
        self.unknown, self.values = unknown, values
        unknown.numbers.append(ref(self))

    @classmethod
    def of(cls, unknown: Unknown) -> "Symbolic":
        return cls(unknown, {hp: hp for hp in unknown.alike})

    @property
    def actual(self) -> Any:
        return self.values[self.unknown.actual]

    @property  # type: ignore[misc]
    def __class__(self) -> Any:
        """For `isinstance`."""
        return type(self.actual)

    def settled(self) -> Any:
        """Its actual value. Only the HP that gives the same value is still alike."""
        unknown, values, actual = self.unknown, self.values, self.actual
        unknown.alike = [hp for hp in unknown.alike if values[hp] == actual]
        return actual

    def mapped(self, function: Callable[[Any], Any]) -> "Symbolic":
        return Symbolic(self.unknown, {hp: function(self.values[hp]) for hp in self.unknown.alike})

    def combined(self, operation: Callable[[Any, Any], Any], other: Any) -> Any:
        unknown, values = self.unknown, self.values
        try:
            if type(other) is Symbolic and other.unknown is unknown:
                return Symbolic(
                    unknown, {hp: operation(values[hp], other.values[hp]) for hp in unknown.alike}
                )
            if isinstance(other := settled(other), Number):
                return Symbolic(unknown, {hp: operation(values[hp], other) for hp in unknown.alike})
        except ArithmeticError:  # perhaps only for some other HP
            pass
        return operation(self.settled(), settled(other))

    def __getattr__(self, name: str) -> Any:
        return getattr(self.settled(), name)


def settled(value: Any) -> Any:
    return value.settled() if type(value) is Symbolic else value


def _define(name: str, method: object) -> None:
    setattr(Symbolic, f"__{name}__", method)


def _arithmetic(name: str, operation: Callable[[Any, Any], Any]) -> None:
    _define(name, lambda self, other: self.combined(operation, other))
    _define(f"r{name}", lambda self, other: self.combined(lambda own, its: operation(its, own), other))


def _comparison(name: str, operation: Callable[[Any, Any], Any]) -> None:
    _define(name, lambda self, other: settled(self.combined(operation, other)))


def _conversion(name: str) -> None:
    def convert(self: Symbolic, *details: Any) -> Any:
        return self.mapped(operator.methodcaller(f"__{name}__", *map(settled, details))).settled()

    _define(name, convert)


def _on_its_value(name: str, operation: Callable[[Any, Any], Any]) -> None:
    """For what could be huge at some other HP."""
    _define(name, lambda self, other: operation(self.settled(), settled(other)))
    _define(f"r{name}", lambda self, other: operation(other, self.settled()))


for _name in ("add", "sub", "mul", "floordiv", "truediv", "mod", "and", "or", "xor"):
    _arithmetic(_name, getattr(operator, f"__{_name}__"))
for _operation in (pow, divmod, operator.lshift, operator.rshift):
    _on_its_value(_operation.__name__, _operation)
for _name in ("eq", "ne", "lt", "le", "gt", "ge"):
    _comparison(_name, getattr(operator, _name))
for _name in (
    "bool",
    "int",
    "index",
    "float",
    "round",
    "trunc",
    "floor",
    "ceil",
    "hash",
    "str",
    "repr",
    "format",
):
    _conversion(_name)
for _name in ("neg", "pos", "abs", "invert"):
    _define(_name, partialmethod(Symbolic.mapped, getattr(operator, _name)))
_define("reduce_ex", lambda self, protocol: (self.__class__, (self.settled(),)))
