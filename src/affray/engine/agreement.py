"""A designer's new or changed rules play some fights both ways, plain and compiled, and the two are compared."""

import sys
from collections.abc import Iterator
from types import FrameType
from typing import Any

from affray.engine.compiler import cache
from affray.engine.compiler.advice import Obstacle
from affray.engine.compiler.heap import Heap
from affray.engine.compiler.packing import Part, parts_of
from affray.engine.compiler.program import CannotCompile, Program, fight_in, program_for
from affray.engine.compiler.shapes import Embedded
from affray.engine.job import Job
from affray.engine.runner import OddsRunner
from affray.errors import BadRules
from affray.kit import Fight
from affray.kit.turns import by_tactics, play_step
from affray.plugins.tracing import own_files, traced
from affray.referee.copying import copy_fight

FIGHTS, STEPS, VALUES_COMPARED = 30, 1_000, 100_000


def take_step(fight: Fight[Any], forgets: bool) -> None:
    play_step(fight, by_tactics)
    if forgets:
        fight.ruleset.forget(fight)


def take_packed_step(words: Any, forgets: bool) -> None:
    take_step(fight_in(words), forgets)


def check_both_ways(fight: Fight[Any], job: Job) -> None:
    """Once for each version of the rules. After a difference they run as plain Python, with a warning."""
    if not fight.ruleset.own_modules or fight.is_over:
        return
    program = program_for(fight.ruleset)
    receipt = f"{program.fingerprint}.agreed"
    if program.is_compared or cache.read(receipt) is not None:
        return
    try:
        difference = _first_difference(program, fight, job)
    except (CannotCompile, BadRules):
        return  # Whoever plays them next meets the same, and knows what to do.
    program.is_compared = True
    if difference:
        program.keep_to_plain_python(str(difference))
    else:
        cache.write(receipt, b"")


def _first_difference(program: Program, fight: Fight[Any], job: Job) -> Obstacle | None:
    steps = 0
    for number in range(FIGHTS):
        plain, compiled = (_Copy(program, fight, number) for _ in range(2))
        kernel = program.kernel(take_packed_step).ready(job.report_compiling, compiled.words, False)
        for taken in range(STEPS):
            job.report("Checking the compiled rules")
            with traced(fight.ruleset):
                take_step(plain.fight, plain.forgets)
            try:
                kernel(compiled.words, plain.forgets)
            except Exception:
                break  # That is no wrong answer, and it is dealt with wherever it comes up again.
            for place, in_python, in_words in compiled.differences_from(plain):
                again = _Copy(program, fight, number)
                return Obstacle(
                    *again.line_that_sets(place, taken), plain.describe(place, in_python, in_words)
                )
            if (steps := steps + 1) > min(STEPS, VALUES_COMPARED // len(plain.parts)):
                return None
            if plain.fight.is_over:
                break
    return None


class _Copy:
    """A fight with dice of its own, as objects and as words."""

    def __init__(self, program: Program, fight: Fight[Any], number: int) -> None:
        runner, self.packer, self.forgets = OddsRunner(), Heap(program, Job()), number % 2 == 1
        runner.start(0, number)
        self.fight = copy_fight(fight, runner)
        self.words = program.pack(self.fight, self.packer).words
        self.blocks = list(self.packer.blocks.values())
        self.parts = [
            (block, part)
            for block in self.blocks
            for part in parts_of(block)
            if not (block.shape.is_frozen or isinstance(part.shape, Embedded))
            and (isinstance(part.key, int) or part.key in program.survey.assigned)
        ]

    def differences_from(self, plain: "_Copy") -> Iterator[tuple[int, object, object]]:
        """Between its words and the other's objects: the place in `parts`, and the two values."""
        twins = {id(own.value): other.value for own, other in zip(self.blocks, plain.blocks, strict=True)}

        def twin_of(value: Any) -> Any:
            is_new_tuple = isinstance(value, tuple) and id(value) not in twins
            return tuple(map(twin_of, value)) if is_new_tuple else twins.get(id(value), value)

        for place, ((block, own), (_, other)) in enumerate(zip(self.parts, plain.parts, strict=True)):
            self.packer.read(block, own)
            in_python, in_words = _value_of(other), twin_of(_value_of(own))
            if in_python is not in_words and in_python != in_words:
                yield place, in_python, in_words

    def describe(self, place: int, in_python: object, in_words: object) -> str:
        owner, key, *_ = self.parts[place][1]
        if owner is self.fight.runner:
            return "compiled code does not roll the dice that Python does"
        what = (
            "an item" if isinstance(key, int) else f"{getattr(owner, 'name', type(owner).__name__)}'s {key}"
        )
        in_python, in_words = (getattr(value, "name", value) for value in (in_python, in_words))
        return f"{what} comes to {in_python} in Python and to {in_words} compiled"

    def line_that_sets(self, place: int, steps_before: int) -> tuple[str, int]:
        """The designer's line that last changes that part in the next step, or else the last that is run."""
        files, part, code = (
            own_files(self.fight.ruleset),
            self.parts[place][1],
            self.fight.ruleset.act.__code__,
        )
        for _ in range(steps_before):
            take_step(self.fight, self.forgets)
        running, value = (code.co_filename, code.co_firstlineno), _value_of(part)
        setting: tuple[str, int] | None = None

        def watch(frame: FrameType, event: str, argument: object) -> Any:
            nonlocal running, value, setting
            if _value_of(part) is not value:
                setting, value = running, _value_of(part)
            next_to_run = frame.f_back if event == "return" else frame
            if next_to_run and next_to_run.f_code.co_filename in files:
                running = next_to_run.f_code.co_filename, next_to_run.f_lineno
            return watch

        other_tracer = sys.gettrace()
        sys.settrace(watch)
        try:
            take_step(self.fight, self.forgets)
        finally:
            sys.settrace(other_tracer)
        return setting or running


def _value_of(part: Part) -> Any:
    return part.owner[part.key] if isinstance(part.key, int) else getattr(part.owner, part.key)
