"""One ruleset, compiled: its packed fights, and kernels that run on them."""

import gc
import hashlib
import inspect
import re
import threading
import warnings
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import is_dataclass
from enum import IntEnum
from functools import partial
from pathlib import Path
from types import FunctionType
from typing import Any

import numba
from numba import types
from numba.core.errors import TypingError

from affray.engine.compiler import attributes  # noqa: F401  (it registers itself with Numba)
from affray.engine.compiler.advice import HOW_TO_MAKE_IT_FAST, Obstacle
from affray.engine.compiler.buffers import calling_back
from affray.engine.compiler.cache import KernelCache
from affray.engine.compiler.calls import Callee, Constructor, Inline, Operation, Rule
from affray.engine.compiler.constants import Choices, constant
from affray.engine.compiler.context import Constant, GaveUp, cannot
from affray.engine.compiler.fingerprint import Survey, is_designers, is_library
from affray.engine.compiler.machine import INSTRUCTIONS, do_nothing, first_item
from affray.engine.compiler.operations import OPERATIONS, make_exception, read_attribute
from affray.engine.compiler.packing import Packed, Packer
from affray.engine.compiler.pipeline import Pipeline, compile_for_inlining, is_rule_code
from affray.engine.compiler.raising import raised_sheet
from affray.engine.compiler.rewriting import rewritten
from affray.engine.compiler.shapes import Shapes, is_named_tuple
from affray.engine.compiler.shortcuts import Shortcuts
from affray.engine.compiler.switches import SWITCHES
from affray.engine.native import InPython
from affray.engine.runner import OddsRunner
from affray.errors import BadRules, SlowRules
from affray.kit import Fight, Fighter, Form, Ruleset
from affray.kit.fight import Action, Runner
from affray.kit.turns import by_tactics, play_step

_COMPILER_SOURCE = hashlib.sha256(
    b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py"))))
).digest()


class CannotCompile(Exception):
    pass


def fight_in(words: Any) -> Any:
    """In a kernel: the fight that is packed in `words`."""


class Program(Shapes):
    """With no ruleset, it compiles kernels that never touch a fight."""

    def __init__(self, ruleset: Ruleset | None) -> None:
        super().__init__(
            {
                Runner: OddsRunner,
                Ruleset: ruleset,
                Action: ruleset and ruleset.action,
                Fighter: ruleset and ruleset.fighter,
                Fight[Any]: ruleset and ruleset.fight,
            }
        )
        self.ruleset = ruleset
        self._owners = [ruleset] if ruleset else []
        self._roots = _roots_of(ruleset) if ruleset else []
        self.is_checked = bool(ruleset and ruleset.own_modules)
        self.survey = Survey([*self._roots, self.is_checked, _COMPILER_SOURCE], self._owners)
        self.fingerprint = self.survey.fingerprint
        self._pipeline = type("ProgramPipeline", (Pipeline,), {"program": self})
        self._kernels: dict[object, Kernel] = {}
        self._callees: dict[object, Callee] = {
            **{instruction.function: instruction for instruction in (*INSTRUCTIONS, *SWITCHES)},
            # These two do nothing in the lab, and would be compiled again for each event and each roll.
            Fight.tell: Inline(Fight.tell, types.none, do_nothing),
            OddsRunner.announce: Inline(OddsRunner.announce, types.none, do_nothing),
        }
        self._obstacles: list[Obstacle] = []
        self._is_plain = self.is_compared = self.is_simulator_compared = False
        if ruleset:
            self._callees[fight_in] = Inline(fight_in, self.of(ruleset.fight), first_item)
            self.shortcuts = Shortcuts(self)
            for function, way_for in self.shortcuts.operations().items():
                self.define(Operation(function, way_for, self))

    def pack(self, fight: Fight[Any], packer: Packer | None = None) -> Packed:
        with self.or_plain_python():
            return (packer or Packer()).pack(fight, self.of(type(fight)), fight.runner, self.survey.assigned)

    @contextmanager
    def or_plain_python(self) -> Iterator[None]:
        """A designer's rules that fail to compile raise CannotCompile, with a warning the first time."""
        if self._is_plain:
            raise CannotCompile
        try:
            yield
        except Exception as error:
            if isinstance(error, BadRules) or not (self.ruleset and self.ruleset.own_modules):
                raise
            obstacle = self._obstacle_behind(error) or Obstacle.in_compiling(self.ruleset.act, error)
            self.keep_to_plain_python(f"{obstacle}\n{HOW_TO_MAKE_IT_FAST}")
            raise CannotCompile from error

    def give_up(self, error: Exception) -> None:
        """For an exception that a designer's compiled rules raised, and that Python does not."""
        assert self.ruleset
        code, reason = self.ruleset.act.__code__, f"compiled code raised {error!r}"
        where = error.args if isinstance(error, GaveUp) else (code.co_filename, code.co_firstlineno, reason)
        self.keep_to_plain_python(str(Obstacle(*where)))

    def keep_to_plain_python(self, warning: str) -> None:
        was_plain, self._is_plain = self._is_plain, True
        if not was_plain:
            warnings.warn(warning, SlowRules, stacklevel=1)

    @contextmanager
    def _or_without_it(self) -> Iterator[None]:
        if self._is_plain:
            raise CannotCompile
        try:
            yield
        except Exception as error:
            raise CannotCompile from error

    def compile(self, function: Any, arguments: Any) -> Any:
        try:
            prepared = rewritten(function) if is_rule_code(function) else function
            return compile_for_inlining(self._pipeline, prepared, arguments)
        except Exception as error:
            if not is_designers(function) or isinstance(error, BadRules) or self._obstacle_behind(error):
                raise
            # On its way out through the callers, only the text of an error is kept.
            self._obstacles.append(Obstacle.in_compiling(function, error))
            raise TypingError(f"obstacle #{len(self._obstacles)}: {error}") from error

    def _obstacle_behind(self, error: Exception) -> Obstacle | None:
        number = re.search(r"obstacle #(\d+)", str(error))
        return self._obstacles[int(number[1]) - 1] if number else None

    def kernel(self, function: Callable[..., Any], optional: bool = False) -> "Kernel":
        """If an `optional` one cannot be compiled, it alone raises CannotCompile, and with no warning."""
        if function not in self._kernels:
            name = Survey([function, self.fingerprint, *self._roots], self._owners).fingerprint
            guard = self._or_without_it if optional else self.or_plain_python
            self._kernels[function] = Kernel(function, name, self._pipeline, guard)
        return self._kernels[function]

    def is_assigned(self, name: str) -> bool:
        return name in self.survey.assigned

    def define(self, callee: Callee) -> None:
        self._callees[callee.function] = callee

    def callee(self, function: Any) -> Callee:
        if not isinstance(function, Hashable):
            raise cannot(f"call {function!r:.40}")
        if function not in self._callees:
            self._callees[function] = self._new_callee(function)
        return self._callees[function]

    def _new_callee(self, function: Any) -> Callee:
        if function in OPERATIONS:
            return Operation(function, OPERATIONS[function], self)
        if function is Form.raised:
            if function.__code__ in self.survey.code:
                raise cannot("change a sheet before the fight is over")
            return Operation(function, raised_sheet, self)
        if isinstance(function, InPython):
            return Inline(function.method, types.none, calling_back(function.method.__name__))
        if isinstance(function, FunctionType) and hasattr(function, "attribute"):
            return Operation(function, partial(read_attribute, self, function.attribute), self)
        if isinstance(function, FunctionType) and not is_library(function.__module__ or ""):
            return Rule(function, self)
        if is_named_tuple(function):
            return Constructor(function, self.of_members(function))
        if isinstance(function, type) and issubclass(function, IntEnum):
            return Choices(function)
        if isinstance(function, type) and issubclass(function, Exception):
            return Operation(function, make_exception, self)
        raise cannot(f"use {getattr(function, '__name__', type(function).__name__)}")

    def constant(self, value: Any) -> Constant:
        return constant(self, value)

    def stand_in(self, value: Any) -> Any:
        """What the engine's own code gets where Python would get this global."""
        is_function = is_named_tuple(value) or (
            inspect.isfunction(value) and not is_library(value.__module__)
        )
        if is_function and not (is_named_tuple(value) and None in self.of_members(value)):
            return self.constant(value)
        return self.constant(value) if is_named_tuple(type(value)) or is_dataclass(type(value)) else value


class Kernel:
    """A compiled function that Python calls. It releases the GIL, and is kept on disk."""

    def __init__(
        self, function: Any, fingerprint: str, pipeline: type[Pipeline], guard: Callable[[], Any]
    ) -> None:
        self.guard = guard
        # Machine code is linked by name, so each version needs one of its own.
        copy = FunctionType(function.__code__, function.__globals__, closure=function.__closure__)
        copy.__qualname__ = f"{function.__name__}_{fingerprint}"
        self.dispatcher = numba.njit(
            copy, nogil=True, _nrt=False, no_cfunc_wrapper=True, error_model="numpy", pipeline_class=pipeline
        )
        self.dispatcher._cache = KernelCache(copy.__qualname__)

    def ready(self, announce_compiling: Callable[[], None], *arguments: object) -> Callable[..., Any]:
        """The function itself, loaded or compiled for arguments like these."""
        if not self.dispatcher.overloads:
            with (
                self.guard(),
                _without_collecting(),
                numba.core.event.install_listener("numba:compile", _OnCompile(announce_compiling)),
            ):
                self.dispatcher.compile(tuple(map(numba.typeof, arguments)))
        return self.dispatcher  # type: ignore[no-any-return]


@contextmanager
def _without_collecting() -> Iterator[None]:
    """The compiler makes millions of objects, and Python's collector would go through them again and again."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


class _OnCompile(numba.core.event.Listener):
    def __init__(self, announce: Callable[[], None]) -> None:
        self.announce, self.thread = announce, threading.current_thread()

    def on_start(self, event: object) -> None:
        if threading.current_thread() is self.thread:
            self.announce()

    def on_end(self, event: object) -> None:
        pass


_programs: dict[object, Program] = {}


def program_for(ruleset: Ruleset | None) -> Program:
    """A user's code is surveyed each time, since a variable that it reads may have changed."""
    if ruleset is None or not ruleset.own_modules:
        return _programs.get(ruleset) or _programs.setdefault(ruleset, Program(ruleset))
    key = ruleset.fight, Survey([*_roots_of(ruleset), ruleset.refusal, ruleset.reward], [ruleset]).fingerprint
    return _programs.get(key) or _programs.setdefault(key, Program(ruleset))


def _roots_of(ruleset: Ruleset) -> list[object]:
    return [ruleset.fight, ruleset.action, OddsRunner, play_step, by_tactics, ruleset.forget]
