"""Native objects in memory that compiled code can reach, and calls in both directions."""

import ctypes
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from operator import is_not
from types import FunctionType, MethodType
from typing import Any
from weakref import WeakMethod

import numpy as np
from numba import types

from affray.engine.compiler.buffers import hp_marker, method_number
from affray.engine.compiler.calls import Inline
from affray.engine.compiler.memory import WORD
from affray.engine.compiler.packing import Block, Packed, Packer
from affray.engine.compiler.program import Kernel, Program, program_for
from affray.engine.job import Job
from affray.engine.native import CompiledApart, Native, Procedure
from affray.kit import Fight

BYTES = 8
_CALLBACK = ctypes.CFUNCTYPE(
    ctypes.c_int32, ctypes.POINTER(ctypes.c_int64), ctypes.c_void_p, ctypes.c_int64, ctypes.c_int64
)


@dataclass(frozen=True)
class CompiledProcedure:
    function: int
    owner: int

    def __call__(self, argument: int) -> int:
        raise TypeError("only compiled code can call this")


class Heap(Packer):
    """One thread's own. Around each call, the fields of the Native objects in it are copied across."""

    def __init__(self, program: Program, job: Job) -> None:
        super().__init__()
        self.program, self.job = program, job
        self._procedures: list[Procedure] = []
        self._roots: dict[int, Native] = {}
        self._native_blocks: dict[int, Block] = {}
        self._copied: dict[Block, list[Any]] = {}
        """What each one's fields held when it and its words were last the same."""
        self._failure: BaseException | None = None
        self._callbacks = [_callback(self._call_method), _callback(self._call_procedure)]
        self._addresses = [ctypes.cast(each, ctypes.c_void_p).value or 0 for each in self._callbacks]

    def pack_fight(self, fight: Fight[Any]) -> Packed:
        """Before anything that refers to it."""
        with self.program.or_plain_python():
            return self.pack(fight, self.program.of(type(fight)), fight.runner, self.program.survey.assigned)

    def call(self, method: Callable[..., Any], *argument: int) -> Any:
        """Run a method of a Native, compiled."""
        kernel, address = self._ready(method, argument)
        self._copy_in(*self._roots.values())
        try:
            return kernel(address, *argument)
        except RuntimeError:
            failure, self._failure = self._failure, None
            if failure is None:
                raise
            raise failure from failure.__cause__
        finally:
            self._copy_out(*self._roots.values())

    def compile(self, method: Procedure, optional: bool = False) -> Procedure:
        """A method of a Native, for other compiled code to call."""
        kernel, address = self._ready(method, (0,), optional)
        [compiled] = kernel.overloads.values()
        function = compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name)
        return CompiledProcedure(function, address)

    def _ready(self, method: Any, argument: tuple[int, ...], optional: bool = False) -> tuple[Any, int]:
        """One that holds no fight is compiled once for all rulesets."""
        native = method.__self__
        program = self.program if hasattr(native, "fight") else program_for(None)
        kernel = _kernel(program, method, optional).ready(self.job.report_compiling, 0, *argument)
        self._roots[id(native)] = native
        return kernel, self._address_of(native)

    def header(self, block: Block) -> int:
        if not isinstance(block.value, Native):
            return 0
        self._native_blocks[id(block.value)], self._copied[block] = block, _fields_of(block)
        return self._addresses[0]

    def embedded(self, value: Any) -> list[int]:
        if isinstance(value, np.ndarray):
            return [value.__array_interface__["data"][0], len(value)]
        if isinstance(value, CompiledApart):
            value = self.compile(value.method)
        if isinstance(value, CompiledProcedure):
            return [value.function, value.owner]
        if value not in self._procedures:
            self._procedures.append(value)
        return [self._addresses[1], self._procedures.index(value)]

    def _address_of(self, native: Any) -> int:
        block = self.block_of(native, self.program.of(type(native)))
        if not block.address:
            self._place_new_blocks()
        return BYTES * block.address

    def _blocks_within(self, natives: Iterable[Any]) -> list[Block]:
        found, known = list(natives), self._native_blocks
        for native in found:  # which grows meanwhile
            found += [held for held in getattr(native, "__dict__", {}).values() if id(held) in known]
        return [known[each] for each in dict.fromkeys(map(id, found)) if each in known]

    def _copy_in(self, *natives: Any) -> None:
        for block in self._blocks_within(natives):
            fields = _fields_of(block)
            if any(map(is_not, fields, self._copied[block])):
                self.write(block)
                self._copied[block] = fields

    def _copy_out(self, *natives: Any) -> None:
        for block in self._blocks_within(natives):
            now = block.array[block.start : block.start + len(block.words)].tolist()
            if now != block.words:
                changed = {
                    at for at, word in enumerate(now, block.start) if word != block.words[at - block.start]
                }
                for part in block.parts:
                    if not changed.isdisjoint(part.words):
                        self.read(block, part)
                block.words, self._copied[block] = now, _fields_of(block)

    def _call_method(self, address: int, number: int) -> int:
        native = self.by_address[address // BYTES].value
        self._copy_out(native)
        getattr(native, _method_names(native.__class__)[number])()
        self._copy_in(native)
        return 0

    def _call_procedure(self, number: int, argument: int) -> int:
        procedure = self._procedures[number]
        owner = getattr(procedure, "__self__", None)
        self._copy_out(owner)
        result: int = procedure(argument)
        self._copy_in(owner)
        return result


@cache
def _method_names(cls: type) -> dict[int, str]:
    return {method_number(name): name for name in dir(cls)}


def _fields_of(block: Block) -> list[Any]:
    return [getattr(block.value, name) for name in block.shape.slots]


def _callback(method: Callable[[int, int], int]) -> Any:
    weak = WeakMethod(method)  # a cycle would keep a solved fight's arrays until the next collection

    def call(result: Any, exception: object, first: int, second: int) -> int:
        bound: Any = weak()
        try:
            result[0] = bound(first, second)
        except BaseException as error:
            bound.__self__._failure = error
            return 1
        return 0

    return _CALLBACK(call)


method: Any
native_at: Any
"""Each kernel is one of the two functions below, with globals of its own."""


def _enter(address: int) -> Any:
    return method(native_at(address))  # noqa: F821


def _enter_with(address: int, argument: int) -> Any:
    return method(native_at(address), argument)  # noqa: F821


_entries: dict[object, FunctionType] = {}


def _kernel(program: Program, bound: MethodType, optional: bool) -> Kernel:
    cls, function = type(bound.__self__), bound.__func__

    def native_at(address: int) -> type:
        return cls

    def emit(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        hp_marker(builder, marks=getattr(cls, "MARKS_HP", False))
        return builder.inttoptr(context.cast(builder, args[0], sig.args[0], types.int64), WORD.as_pointer())

    if (key := (program, cls, function)) not in _entries:
        program.define(Inline(native_at, program.of(cls), emit))
        entry = _enter if function.__code__.co_argcount == 1 else _enter_with
        names = {"__name__": __name__, "method": function, "native_at": native_at}
        _entries.setdefault(key, FunctionType(entry.__code__, names, f"{cls.__name__}_{function.__name__}"))
    return program.kernel(_entries[key], optional)
