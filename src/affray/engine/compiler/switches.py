"""Switches that a kernel sets for all the code that is linked into it.

Rules are translated once for every kernel, with each switch off. A kernel that turns one on overrides
that when it is linked, and LLVM then drops the code that it has no use for.
"""

from typing import Any

from llvmlite import ir
from llvmlite.binding import Linkage
from numba import types
from numba.core import cgutils

from affray.engine.compiler.calls import Inline
from affray.engine.runner import OddsRunner


def only_samples() -> None:
    """In this kernel the runner is never `branching`, and the fight has the notes of notes.py."""


def asks_nobody() -> None:
    """In this kernel the runner has no `asked_sides`."""


ZERO_WITH = {(OddsRunner, "branching"): only_samples, (OddsRunner, "asked_sides"): asks_nobody}
"""Fields, and the switch with which each is known to be 0."""


def is_on(builder: Any, switch: Any) -> Any:
    return builder.call(_function_of(builder.module, switch), [])


def is_turned_on(linked: Any, switch: Any) -> bool:
    """In a kernel's module, once its callees are linked into it."""
    return any(
        each.name == _name_of(switch) and each.linkage == Linkage.external for each in linked.functions
    )


def _name_of(switch: Any) -> str:
    return f"affray_{switch.__name__}"


def _function_of(module: Any, switch: Any, value: bool = False) -> Any:
    kind = ir.FunctionType(cgutils.bool_t, [])
    function = cgutils.get_or_insert_function(module, kind, _name_of(switch))
    if value or function.is_declaration:
        function.blocks.clear()
        function.attributes.add("alwaysinline")
        function.linkage = "" if value else "linkonce_odr"
        ir.IRBuilder(function.append_basic_block()).ret(cgutils.bool_t(value))
    return function


def _turning_on(switch: Any) -> Inline:
    def emit(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        _function_of(builder.module, switch, True)
        return context.get_dummy_value()

    return Inline(switch, types.none, emit)


SWITCHES = tuple(map(_turning_on, (only_samples, asks_nobody)))
