"""How the engine's own algorithms are written so that they compile: as classes with annotated fields."""

import hashlib
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from affray.kit import Fighter

Words = NDArray[np.int64]
Numbers = NDArray[np.int32]
Floats = NDArray[np.float64]
Singles = NDArray[np.float32]
Flags = NDArray[np.int8]

LOW_HALF = 2**32 - 1
NONE = -1
"""In place of an index or a number."""

Procedure = Callable[[int], int]
"""A call to code that is compiled apart from its caller, or not at all: how an algorithm reaches the rules."""

Array = TypeVar("Array", bound=NDArray[Any])
Method = TypeVar("Method", bound=Callable[[Any], None])


class Native:
    """Besides what rule code may hold, its fields can be flat arrays, indexed with no check, and Procedures.

    Attributes with no annotation on the class exist only in Python.
    """


@dataclass(frozen=True)
class CompiledApart:
    """A method of a Native, as a Procedure. A Heap compiles it when it finds it in a field."""

    method: Procedure

    def __call__(self, argument: int) -> int:
        return self.method(argument)


class InPython:
    def __init__(self, method: Callable[[Any], None]) -> None:
        self.method = method

    def __get__(self, instance: object, owner: type) -> Any:
        return self.method.__get__(instance, owner)

    def __repr__(self) -> str:
        return f"in_python({self.method.__name__})"


def in_python(method: Method) -> Method:
    """Marks a method of a Native that compiled code calls back to Python for, such as one that allocates."""
    return cast(Method, InPython(method))


def enlarged(array: Array, size: int) -> Array:
    """To at least that size, with zeros, which take no memory until they are written to."""
    if size <= len(array):
        return array
    larger = np.zeros(size, array.dtype)
    larger[: len(array)] = array
    return cast(Array, larger)


def code_of(value: Any) -> int:
    """A Choice, a number, true or false, text or a fighter, as one word that also says which it is."""
    if isinstance(value, str):
        return tag_of(str) | digest_of(value) & LOW_HALF
    kind = value.__class__ if isinstance(value, int) else Fighter
    return tag_of(kind) | int(value.place if kind is Fighter else value) & LOW_HALF


def digest_of(text: str) -> int:
    """The word that stands for it in compiled code."""
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:8], signed=True)


def tag_of(kind: type) -> int:
    return (zlib.crc32(kind.__qualname__.encode()) >> 1) << 32
