"""A digest of all the code and constants that some functions can reach.

Numba's disk cache watches only the file of the outermost function. This is taken from what is
loaded and not from files, so it is right even if a file was edited after it was imported.
"""

import dataclasses
import dis
import hashlib
import inspect
import re
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from enum import Enum
from functools import cached_property, partial
from types import CodeType, FunctionType, MethodType
from typing import Annotated, Any, get_args, get_origin

import numpy as np
from pydantic import BaseModel

from affray.engine.compiler.shapes import fields_of, is_named_tuple
from affray.engine.native import Native

NEVER_COMPILED = (
    "affray.engine.compiler.heap.Heap",
    "affray.engine.compiler.program.",
    "numba.",
    "llvmlite.",
)
"""Any rule that says `compile` would otherwise lead the survey through a Native's method into all of Numba."""


def is_library(module: str) -> bool:
    """Numba has its own versions of what it supports from these."""
    return module.partition(".")[0] in {*sys.stdlib_module_names, "numpy", "pydantic"} - {"__main__"}


def is_designers(function: Callable[..., Any]) -> bool:
    return not (function.__module__ or "").startswith("affray.")


def closure_of(function: FunctionType) -> dict[str, Any]:
    values = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # it has not been given one
            values[name] = cell.cell_contents
    return values


class Survey:
    """Of `owners`, and of classes and modules met on the way, only attributes that code names count."""

    def __init__(self, roots: Iterable[object], owners: Iterable[object] = ()) -> None:
        self.owners = list(owners)
        self.notes: list[str] = []
        self.names: set[str] = set()
        self.texts: set[str] = set()
        self.seen: dict[int, tuple[int, object]] = {}
        self.code: list[CodeType] = []
        self.note(list(roots))
        self.follow_attributes()
        self.fingerprint = hashlib.sha256("\n".join(self.notes).encode()).hexdigest()[:20]

    @cached_property
    def assigned(self) -> set[str]:
        """The names of the attributes that the code assigns to."""
        storing = (code for code in self.code if dis.opmap["STORE_ATTR"] in code.co_code[::2])
        return {
            step.argval
            for code in storing
            for step in dis.get_instructions(code)
            if step.opname == "STORE_ATTR"
        }

    def note(self, value: Any) -> None:
        if isinstance(value, FunctionType | type) or inspect.ismodule(value):
            module = value.__name__ if inspect.ismodule(value) else value.__module__ or ""
            self.notes.append(name := f"{module}.{getattr(value, '__qualname__', '')}")
            if not (is_library(module) or name.startswith(NEVER_COMPILED)) and self.is_new(value):
                self.note_definition(value)
        elif isinstance(value, CodeType):
            self.note_code(value)
        elif isinstance(value, set | frozenset):
            self.note((type(value), sorted(value, key=repr)))
        elif get_origin(value) is Annotated:  # its validators are never compiled
            self.note(get_args(value)[0])
        elif get_origin(value) is not None:
            self.note((get_origin(value), get_args(value)))
        elif (parts := _parts_of(value)) is not None:
            self.note(type(value))
            self.notes.append(str(len(parts)))
            for part in parts if isinstance(value, tuple) or self.is_new(value) else ():
                self.note(part)
        else:
            self.note(type(value))
            if isinstance(value, str):
                self.texts.add(value)
            text = repr(value.tolist() if isinstance(value, np.ndarray) else value)
            self.notes.append(re.sub(r" at 0x\w+", "", text))

    def is_new(self, value: object) -> bool:
        """One that was met before is noted by its number, since two may have one name."""
        is_new = id(value) not in self.seen
        number, _ = self.seen.setdefault(id(value), (len(self.seen), value))
        self.notes.append(str(number))
        return is_new

    def note_code(self, code: CodeType) -> None:
        parameters = code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount, code.co_flags
        self.notes.append(
            repr((code.co_code, code.co_exceptiontable, code.co_names, code.co_varnames, parameters))
        )
        self.code.append(code)
        words = (constant for constant in code.co_consts if isinstance(constant, str))  # for attrgetter
        self.names.update(code.co_names, *(word.split(".") for word in words))
        self.note(code.co_consts)

    def note_definition(self, value: Any) -> None:
        if isinstance(value, FunctionType):
            code = value.__code__
            self.note((code, value.__defaults__, value.__kwdefaults__, closure_of(value)))
            self.notes.append(repr(value.__annotations__.values()))
            if is_designers(value):  # compiled code names its lines in messages
                self.notes.append(repr((code.co_filename, code.co_firstlineno, code.co_linetable)))
            self.note([value.__globals__.get(name) for name in _names_in(code)])
            return
        self.owners.append(value)
        if not isinstance(value, type):
            return
        self.notes.append(repr([name for name, own in vars(value).items() if isinstance(own, FunctionType)]))
        if issubclass(value, Enum):
            self.notes.append(repr(list(value)))
        elif (
            dataclasses.is_dataclass(value) or is_named_tuple(value) or issubclass(value, BaseModel | Native)
        ):
            traits = [getattr(value, trait, None) for trait in ("_field_defaults", "__dataclass_params__")]
            self.note((list(fields_of(value).items()), traits, getattr(value, "__orig_bases__", ())))

    def follow_attributes(self) -> None:
        followed: set[tuple[int, str]] = set()
        while waiting := [
            (number, name)
            for number, owner in enumerate(self.owners)
            for name in sorted(self.names.intersection(_attributes_of(owner)))
            if (number, name) not in followed
        ]:
            followed.update(waiting)
            for number, name in waiting:
                self.note((name, inspect.getattr_static(self.owners[number], name, None)))


def _parts_of(value: Any) -> Sequence[object] | None:
    """Of a value that may hold code or constants which its repr leaves out."""
    match value:
        case tuple() | list():
            return value
        case Mapping():
            return list(value.items())
        case property():
            return [value.fget]
        case staticmethod() | classmethod():
            return [value.__func__]
        case MethodType():
            return [value.__func__, value.__self__]
        case partial():
            return [value.func, value.args, value.keywords]
        case _ if dataclasses.is_dataclass(value):
            return [getattr(value, field.name, None) for field in dataclasses.fields(value)]
        case BaseModel():
            return list(value)
    return [value.__wrapped__] if callable(value) and hasattr(value, "__wrapped__") else None


def _attributes_of(owner: object) -> list[str]:
    """An enum leaves its own methods out of `dir`."""
    return [name for base in owner.__mro__ for name in vars(base)] if isinstance(owner, type) else dir(owner)


def _names_in(code: CodeType) -> list[str]:
    inner = [name for part in code.co_consts if isinstance(part, CodeType) for name in _names_in(part)]
    return [*code.co_names, *inner]
