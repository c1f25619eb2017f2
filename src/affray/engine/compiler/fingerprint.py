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
from collections.abc import Iterable
from enum import Enum
from functools import cached_property
from types import CodeType, FunctionType
from typing import Any, get_args, get_origin

import numpy as np
from pydantic import BaseModel

from affray.engine.compiler.shapes import fields_of, is_named_tuple
from affray.engine.native import Native


def is_library(module: str) -> bool:
    """Numba has its own versions of what it supports from these."""
    return module.partition(".")[0] in {*sys.stdlib_module_names, "numpy", "pydantic"} - {"__main__"}


class Survey:
    """Of `owners`, and of classes and modules met on the way, only attributes that code names count."""

    def __init__(self, roots: Iterable[object], owners: Iterable[object] = ()) -> None:
        self.owners = list(owners)
        self.notes: list[str] = []
        self.names: set[str] = set()
        self.seen: dict[int, object] = {}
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
            module = value.__name__ if inspect.ismodule(value) else value.__module__
            self.notes.append(f"{module}.{getattr(value, '__qualname__', '')}")
            if id(value) not in self.seen and not is_library(module):
                self.seen[id(value)] = value
                self.note_definition(value)
        elif isinstance(value, CodeType):
            self.notes.append(repr((value.co_code, value.co_names, value.co_varnames, value.co_argcount)))
            self.code.append(value)
            self.names.update(value.co_names)
            self.note(value.co_consts)
        elif isinstance(value, property):
            self.note(value.fget)
        elif isinstance(value, frozenset):
            self.notes.append(repr(sorted(map(repr, value))))
        elif get_origin(value) is not None:
            self.note((get_origin(value), get_args(value)))
        elif isinstance(value, tuple | list):
            self.note(type(value))
            self.notes.append(str(len(value)))
            for item in value:
                self.note(item)
        else:
            self.note(type(value))
            text = repr(value.tolist() if isinstance(value, np.ndarray) else value)
            self.notes.append(re.sub(r" at 0x\w+", "", text))

    def note_definition(self, value: Any) -> None:
        if isinstance(value, FunctionType):
            cells = [cell.cell_contents for cell in value.__closure__ or ()]
            self.note((value.__code__, value.__defaults__, cells))
            self.notes.append(repr(value.__annotations__.values()))
            self.note([value.__globals__.get(name) for name in _names_in(value.__code__)])
            return
        self.owners.append(value)
        if not isinstance(value, type):
            return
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
            for name in sorted(self.names.intersection(dir(owner)))
            if (number, name) not in followed
        ]:
            followed.update(waiting)
            for number, name in waiting:
                self.note((name, inspect.getattr_static(self.owners[number], name, None)))


def _names_in(code: CodeType) -> list[str]:
    inner = [name for part in code.co_consts if isinstance(part, CodeType) for name in _names_in(part)]
    return [*code.co_names, *inner]
