"""Running a designer's code so that its mistakes are reported at its own line."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from affray import limits
from affray.errors import AffrayError, BadRules
from affray.kit import Ruleset
from affray.plugins.rule_files import explain


def own_files(ruleset: Ruleset) -> set[str]:
    return {getattr(sys.modules.get(module), "__file__", None) or module for module in ruleset.own_modules}


@contextmanager
def traced(ruleset: Ruleset, note: str = "") -> Iterator[None]:
    """An exception, or a function that never returns, becomes BadRules, with the `note` after it."""
    if not (own_modules := ruleset.own_modules):
        yield
        return

    def on_call(frame: FrameType, event: str, argument: Any) -> Any:
        return watcher() if frame.f_globals.get("__name__") in own_modules else None

    def watcher() -> Any:
        lines_run, last_event = 0, "call"

        def on_line(frame: FrameType, event: str, argument: Any) -> Any:
            nonlocal lines_run, last_event
            gave_nothing = event == "return" and argument is None and last_event != "exception"
            if gave_nothing and frame.f_code is getattr(ruleset.begin_turn, "__code__", None):
                raise BadRules(
                    "begin_turn gave nothing back: end it with `return True`, to let the fighter act"
                )
            lines_run, last_event = lines_run + 1, event
            if lines_run > limits.LINES_IN_A_RULE:
                raise BadRules("this loop never ends")
            return on_line

        return on_line

    other_tracer = sys.gettrace()
    sys.settrace(on_call)
    try:
        yield
    except Exception as error:
        if isinstance(error, AffrayError) and (not isinstance(error, BadRules) or error.__cause__):
            raise
        raise BadRules("\n".join(filter(None, [explain(error, own_files(ruleset)), note]))) from error
    finally:
        sys.settrace(other_tracer)
