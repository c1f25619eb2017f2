"""Numba's compiler, as it is run on rule code and on the engine's own.

Rule code may do only what operations.py lists. The engine's code is trusted with all that Numba can
do, arrays and unchecked arithmetic too. A function that only others call is not optimised until it is inlined.
"""

import inspect
from collections import Counter
from collections.abc import Callable
from functools import cache
from typing import Any, ClassVar

from numba import types
from numba.core import compiler, ir, typed_passes, untyped_passes
from numba.core.compiler_machinery import FunctionPass, PassManager, register_pass
from numba.core.ir_utils import build_definitions
from numba.core.registry import cpu_target

from affray.engine.compiler import translation
from affray.engine.compiler.calls import Method
from affray.engine.compiler.context import Context, Lowering, cannot, placed_at, present
from affray.engine.compiler.fingerprint import is_designers, is_library
from affray.engine.compiler.linking import FunctionLibrary, KernelLibrary
from affray.engine.compiler.meaning import TESTS, check_stores
from affray.engine.compiler.operations import require_ordinary
from affray.engine.compiler.shapes import Record, shapes_within
from affray.engine.compiler.translation import assignments

_RULE_CODE_IN_THE_ENGINE = (
    "affray.engine.runner",
    "affray.engine.compiler.notes",
    "affray.engine.compiler.sequences",
    "affray.engine.compiler.shortcuts",
)


def is_rule_code(function: Callable[..., Any]) -> bool:
    module = function.__module__ or ""
    return module in _RULE_CODE_IN_THE_ENGINE or not module.startswith("affray.engine.")


def _as_pass(run: Callable[[Any], None]) -> Any:
    @register_pass(mutates_CFG=True, analysis_only=False)
    class Pass(FunctionPass):
        _name = f"affray_{run.__name__}"

        def __init__(self) -> None:
            super().__init__()

        def run_pass(self, state: Any) -> bool:
            run(state)
            return True

    return Pass


@_as_pass
def translate_rule_code(state: Any) -> None:
    body = translation.Reader(state.func_id).interpret(state.bc)
    translation.resolve_names(body)
    translation.drop_dead_branches(body, state.args)
    translation.notice_unbound_variables(body)
    if state.targetctx.is_designers:
        translation.limit_loops(body)
    translation.use_known_operations(body)
    translation.type_constants(body, state.pipeline.program)
    body._definitions = build_definitions(body.blocks)
    state.func_ir = body


@_as_pass
def check_rule_code(state: Any) -> None:
    shapes = state.typemap
    reads = Counter(
        variable.name
        for block in state.func_ir.blocks.values()
        for statement in block.body
        for variable in translation.read_by(statement)
    )
    for assignment in assignments(state.func_ir):
        name, location = assignment.target.name, assignment.loc
        parts = list(shapes_within(shapes[name]))
        with placed_at(location):
            require_ordinary(shapes[name])
        if name.startswith("$"):
            continue
        # Numba copies these where Python would share them.
        is_iterator = any(isinstance(part, types.IteratorType) for part in parts)
        is_carried = getattr(assignment.value, "op", None) == "phi"
        if (is_iterator and reads[name] > 1) or (is_carried and (is_iterator or Method in map(type, parts))):
            raise cannot(f"keep {name.partition('.')[0]} to use again: make it where it is used", location)
    returned = () if isinstance(state.return_type, types.Generator) else shapes_within(state.return_type)
    if any(isinstance(part, types.IteratorType) for part in returned):
        raise cannot("return an iterator", state.func_ir.loc)
    for block in state.func_ir.blocks.values():
        for store in block.find_insts(ir.SetAttr):
            if not isinstance(present(shapes[store.target.name]), Record):
                raise cannot(f"change {store.attr}", store.loc)


@_as_pass
def resolve_the_engines_names(state: Any) -> None:
    modules: dict[str, object] = {}
    for assignment in assignments(state.func_ir):
        source = assignment.value
        if isinstance(source, ir.Expr) and source.op == "getattr" and source.value.name in modules:
            source = ir.Global(source.attr, getattr(modules[source.value.name], source.attr), source.loc)
        if isinstance(source, ir.Global | ir.FreeVar):
            if inspect.ismodule(source.value) and not is_library(source.value.__name__):
                modules[assignment.target.name] = source.value
            assignment.value = ir.Global(
                source.name, state.pipeline.program.stand_in(source.value), source.loc
            )
    # Numba takes a variable with one listed definition for a constant, and drops branches on it.
    state.func_ir._definitions = build_definitions(state.func_ir.blocks)


@_as_pass
def use_pythons_tests(state: Any) -> None:
    for assignment in assignments(state.func_ir):
        if isinstance(source := assignment.value, ir.Expr) and source.op in ("binop", "unary"):
            source.fn = TESTS.get(source.fn, source.fn)
        elif isinstance(source, ir.Global) and source.value is bool:
            source.value = TESTS[bool]


@_as_pass
def check_what_is_stored(state: Any) -> None:
    check_stores(state.func_ir, state.typemap)


@register_pass(mutates_CFG=True, analysis_only=False)
class LowerRuleCode(typed_passes.BaseNativeLowering):
    _name = "affray_lower_rule_code"
    lowering_class = Lowering


_FOR_RULE_CODE = (
    translate_rule_code,
    untyped_passes.FixupArgs,
    untyped_passes.ReconstructSSA,
    typed_passes.NopythonTypeInference,
    check_rule_code,
    check_what_is_stored,
    typed_passes.PreLowerStripPhis,
    LowerRuleCode,
    typed_passes.NoPythonBackend,
)


@cache
def _passes_for_rule_code() -> PassManager:
    passes = PassManager("rule code")
    for each in _FOR_RULE_CODE:
        passes.add_pass(each)
    passes.finalize()
    return passes


class Pipeline(compiler.CompilerBase):
    program: ClassVar[Any]

    def define_pipelines(self) -> list[Any]:
        state, function = self.state, self.state.func_id.func
        # Machine code is linked by name, so two versions of one rule must not share theirs.
        state.func_id.func_qualname += f"_{self.program.fingerprint}"
        state.targetctx = context = state.targetctx.subtarget()
        context.__class__ = Context
        context.is_rule_code, context.is_designers = is_rule_code(function), is_designers(function)
        context.shapes = self.program
        context.is_checked, context.is_generator = self.program.is_checked, state.func_id.is_generator
        if state.library is None:
            state.library = KernelLibrary(context.codegen(), "kernel")
            state.library.enable_object_caching()
        if context.is_rule_code:
            return [_passes_for_rule_code()]
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(state)
        passes.add_pass_after(resolve_the_engines_names, untyped_passes.IRProcessing)
        passes.add_pass_after(use_pythons_tests, untyped_passes.LiteralPropagationSubPipelinePass)
        passes.add_pass_after(check_what_is_stored, typed_passes.NopythonTypeInference)
        passes.finalize()
        return [passes]


def compile_for_inlining(pipeline: type[Pipeline], function: Callable[..., Any], arguments: Any) -> Any:
    flags = compiler.Flags()
    flags.nrt = False
    flags.forceinline = flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    typing, target = cpu_target.typing_context, cpu_target.target_context
    library = FunctionLibrary(target.codegen(), function.__qualname__)
    return compiler.compile_extra(
        typing, target, function, arguments, None, flags, {}, library=library, pipeline_class=pipeline
    )
