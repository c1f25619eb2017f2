"""One ruleset, compiled: its packed fights, and kernels that run on them."""

import hashlib
import inspect
import re
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, is_dataclass
from pathlib import Path
from types import FunctionType
from typing import Any

import numba
from llvmlite import ir
from numba import types
from numba.core.errors import TypingError
from numba.core.imputils import lower_constant

from affray.dice import Table
from affray.engine.compiler import attributes  # noqa: F401  (it registers itself with Numba)
from affray.engine.compiler.advice import HOW_TO_MAKE_IT_FAST, Obstacle, refuse_other_chance
from affray.engine.compiler.buffers import calling_back
from affray.engine.compiler.cache import KernelCache
from affray.engine.compiler.calls import Callee, Constructor, Inline, Rule
from affray.engine.compiler.fingerprint import Survey, is_designers, is_library
from affray.engine.compiler.machine import INSTRUCTIONS, WORDS_AT_ONCE, copy_some, do_nothing, first_item, raw
from affray.engine.compiler.memory import WORD
from affray.engine.compiler.packing import Packed, pack
from affray.engine.compiler.pipeline import Pipeline, compile_for_inlining, count_lap, emit_count_lap
from affray.engine.compiler.shapes import NoShape, Record, Shapes, is_named_tuple
from affray.engine.copying import copy_fight
from affray.engine.native import InPython, Words
from affray.engine.runner import LabRunner
from affray.errors import BadRules, SlowRules
from affray.kit import Fight, Fighter, Ruleset
from affray.kit.fight import Action, Runner
from affray.kit.turns import by_tactics, play_step

_COMPILER_SOURCE = hashlib.sha256(
    b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py"))))
).digest()


class CannotCompile(Exception):
    pass


@dataclass
class Unpacked:
    """What a kernel is given for its words, when it is run as plain Python."""

    fight: Fight[Any]


def fight_in(words: Any) -> Fight[Any]:
    """In a kernel: the fight that is packed in `words`."""
    fight: Fight[Any] = words.fight
    return fight


def rewind(words: Any, start: Any) -> None:
    words.fight = copy_fight(start, start.runner)


def _copy_words(words: Words, start: Words) -> None:
    for word in range(0, len(start), WORDS_AT_ONCE):
        copy_some(raw(words), raw(start), word)


@dataclass(frozen=True, eq=False)
class Constant:
    """A module's global, as Numba is to see it."""

    value: Any
    _numba_type_: types.Type

    def __iter__(self) -> Iterator[Any]:
        yield from self.value


@lower_constant(Record)
def embed(context: Any, builder: Any, record: Record, constant: Any) -> Any:
    words = pack(constant.value if isinstance(constant, Constant) else constant, record).words.tolist()
    block = ir.Constant(ir.ArrayType(WORD, len(words)), words)
    return builder.bitcast(context.insert_unique_const(builder.module, ".record", block), WORD.as_pointer())


class Program(Shapes):
    """With no ruleset, it compiles kernels that never touch a fight."""

    def __init__(self, ruleset: Ruleset | None) -> None:
        super().__init__(
            {
                Runner: LabRunner,
                Ruleset: ruleset,
                Action: ruleset and ruleset.action,
                Fighter: ruleset and ruleset.fighter,
                Fight[Any]: ruleset and ruleset.fight,
            }
        )
        self.ruleset = ruleset
        self._owners = [ruleset] if ruleset else []
        self._roots = _roots_of(ruleset) if ruleset else []
        self.survey = Survey([*self._roots, _COMPILER_SOURCE], self._owners)
        self.fingerprint = self.survey.fingerprint
        self._pipeline = type("ProgramPipeline", (Pipeline,), {"program": self})
        self._kernels: dict[object, Kernel] = {}
        self._callees: dict[object, Callee] = {
            **{instruction.function: instruction for instruction in INSTRUCTIONS},
            count_lap: Inline(count_lap, types.none, emit_count_lap),
            # These two do nothing in the lab, and would be compiled again for each event and each roll.
            Fight.tell: Inline(Fight.tell, types.none, do_nothing),
            LabRunner.announce: Inline(LabRunner.announce, types.none, do_nothing),
        }
        self._callees[rewind] = self.callee(_copy_words)
        self._obstacles: list[Obstacle] = []
        self._is_plain = False
        if ruleset:
            self._callees[fight_in] = Inline(fight_in, self.of(ruleset.fight), first_item)

    def pack(self, fight: Fight[Any]) -> Packed:
        with self.or_plain_python():
            return pack(fight, self.of(type(fight)), fight.runner, self.survey.assigned)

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

    def keep_to_plain_python(self, warning: str) -> None:
        self._is_plain = True
        warnings.warn(warning, SlowRules, stacklevel=1)

    @contextmanager
    def _or_without_it(self) -> Iterator[None]:
        if self._is_plain:
            raise CannotCompile
        try:
            yield
        except Exception as error:
            raise CannotCompile from error

    def _compile(self, function: Any, arguments: Any) -> Any:
        try:
            return compile_for_inlining(self._pipeline, function, arguments)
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

    def define(self, callee: Callee) -> None:
        self._callees[callee.function] = callee

    def callee(self, function: Any) -> Callee:
        if function not in self._callees:
            if is_named_tuple(function):
                self._callees[function] = Constructor(function, self.of(function))
            elif isinstance(function, InPython):
                emit = calling_back(function.method.__name__)
                self._callees[function] = Inline(function.method, types.none, emit)
            else:
                self._callees[function] = Rule(function, self._compile)
        return self._callees[function]

    def stand_in(self, value: Any) -> Any:
        """What compiled code gets where Python would get this global."""
        refuse_other_chance(value)
        try:
            if is_named_tuple(value) or (inspect.isfunction(value) and not is_library(value.__module__)):
                return Constant(value, self.callee(value))
            if is_named_tuple(type(value)) or is_dataclass(type(value)):
                return Constant(value, self.of(annotation_for(value)))
        except NoShape:
            pass  # Numba may have its own way with it, and otherwise says why not.
        return value


def annotation_for(value: Any) -> Any:
    if is_dataclass(value) and not value.__dataclass_params__.frozen:  # type: ignore[union-attr]
        raise NoShape("a global must not change")
    return Table[type(value.bands[0])] if isinstance(value, Table) else type(value)  # type: ignore[misc]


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
                numba.core.event.install_listener("numba:compile", _OnCompile(announce_compiling)),
            ):
                self.dispatcher.compile(tuple(map(numba.typeof, arguments)))
        return self.dispatcher  # type: ignore[no-any-return]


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
    key = ruleset.fight, Survey([*_roots_of(ruleset), ruleset.refusal], [ruleset]).fingerprint
    return _programs.get(key) or _programs.setdefault(key, Program(ruleset))


def _roots_of(ruleset: Ruleset) -> list[object]:
    return [ruleset.fight, ruleset.action, LabRunner, play_step, by_tactics, ruleset.forget]
