"""Numba's compiler with three changes: names are resolved by us, comparisons and stores mean what
they do in Python, and a function that only others call is not optimised until it is inlined."""

import inspect
from collections.abc import Callable
from typing import Any, ClassVar

import llvmlite.binding as llvm
from numba.core import cgutils, compiler, ir
from numba.core.analysis import compute_cfg_from_blocks
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.ir_utils import build_definitions
from numba.core.registry import cpu_target
from numba.core.typed_passes import NopythonTypeInference
from numba.core.untyped_passes import IRProcessing, LiteralPropagationSubPipelinePass

from affray import limits
from affray.engine.compiler.fingerprint import is_library
from affray.engine.compiler.meaning import TESTS, check_stores
from affray.engine.compiler.memory import WORD


class _Pass(FunctionPass):
    def __init__(self) -> None:
        super().__init__()


def _assignments(state: Any) -> list[ir.Assign]:
    return [found for block in state.func_ir.blocks.values() for found in block.find_insts(ir.Assign)]


@register_pass(mutates_CFG=False, analysis_only=False)
class ResolveNames(_Pass):
    _name = "affray_resolve_names"

    def run_pass(self, state: Any) -> bool:
        program = state.pipeline.program
        modules: dict[str, object] = {}
        # Machine code is linked by name, so two versions of one rule must not share theirs.
        state.func_id.func_qualname += f"_{program.fingerprint}"
        for assignment in _assignments(state):
            source = assignment.value
            if isinstance(source, ir.Expr) and source.op == "getattr" and source.value.name in modules:
                source = ir.Global(source.attr, getattr(modules[source.value.name], source.attr), source.loc)
            if isinstance(source, ir.Global | ir.FreeVar):
                if inspect.ismodule(source.value) and not is_library(source.value.__name__):
                    modules[assignment.target.name] = source.value
                assignment.value = ir.Global(source.name, program.stand_in(source.value), source.loc)
        # Numba takes a variable with one listed definition for a constant, and drops branches on it.
        state.func_ir._definitions = build_definitions(state.func_ir.blocks)
        return True


@register_pass(mutates_CFG=False, analysis_only=False)
class UsePythonsTests(_Pass):
    _name = "affray_use_pythons_tests"

    def run_pass(self, state: Any) -> bool:
        for assignment in _assignments(state):
            if isinstance(source := assignment.value, ir.Expr) and source.op in ("binop", "unary"):
                source.fn = TESTS.get(source.fn, source.fn)
            elif isinstance(source, ir.Global) and source.value is bool:
                source.value = TESTS[bool]
        return True


@register_pass(mutates_CFG=False, analysis_only=False)
class LimitLoops(_Pass):
    """A designer's `while` loop that never ends raises an error, and does not hang."""

    _name = "affray_limit_loops"

    def run_pass(self, state: Any) -> bool:
        if state.func_id.func.__module__.startswith("affray."):
            return False
        for header in compute_cfg_from_blocks(state.func_ir.blocks).loops():
            block = state.func_ir.blocks[header]
            if not any(block.find_exprs("iternext")):
                name, result = (block.scope.redefine("$laps", block.loc) for _ in range(2))
                counter = ir.Global("count_lap", state.pipeline.program.stand_in(count_lap), block.loc)
                call = ir.Expr.call(name, [], (), block.loc)
                block.body[:0] = [ir.Assign(counter, name, block.loc), ir.Assign(call, result, block.loc)]
        state.func_ir._definitions = build_definitions(state.func_ir.blocks)
        return True


def count_lap() -> None:
    pass


def emit_count_lap(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    with builder.goto_entry_block():
        laps = cgutils.alloca_once_value(builder, WORD(0))
    builder.store(builder.add(builder.load(laps), WORD(1)), laps)
    with builder.if_then(
        builder.icmp_signed(">", builder.load(laps), WORD(limits.LINES_IN_A_RULE)), likely=False
    ):
        context.call_conv.return_user_exc(builder, RuntimeError, ("this loop never ends",))
    return context.get_dummy_value()


@register_pass(mutates_CFG=False, analysis_only=True)
class CheckStores(_Pass):
    _name = "affray_check_stores"

    def run_pass(self, state: Any) -> bool:
        check_stores(state.func_ir, state.typemap)
        return False


class Pipeline(compiler.CompilerBase):
    program: ClassVar[Any]

    def define_pipelines(self) -> list[Any]:
        if self.state.library is None:
            self.state.library = _KernelLibrary(self.state.targetctx.codegen(), "kernel")
            self.state.library.enable_object_caching()
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(ResolveNames, IRProcessing)
        passes.add_pass_after(LimitLoops, ResolveNames)
        passes.add_pass_after(UsePythonsTests, LiteralPropagationSubPipelinePass)
        passes.add_pass_after(CheckStores, NopythonTypeInference)
        passes.finalize()
        return [passes]


class _KernelLibrary(JITCodeLibrary):
    """Rules loop over a handful of fighters. Unrolling and vectorising those loops makes them slower."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        tuning = llvm.create_pipeline_tuning_options(speed_level=3)
        tuning.loop_unrolling = tuning.loop_vectorization = tuning.loop_interleaving = False
        tuning.slp_vectorization = False
        builder = llvm.create_pass_builder(self._codegen._tm, tuning)
        builder.getModulePassManager().run(self._final_module, builder)


class _UnoptimisedLibrary(JITCodeLibrary):
    """Numba would optimise each function, and make machine code of it, once more for every caller."""

    def _optimize_functions(self, module: Any) -> None:
        pass

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


def compile_for_inlining(pipeline: type[Pipeline], function: Callable[..., Any], arguments: Any) -> Any:
    flags = compiler.Flags()
    flags.nrt = False
    flags.forceinline = flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    typing, target = cpu_target.typing_context, cpu_target.target_context
    library = _UnoptimisedLibrary(target.codegen(), function.__qualname__)
    return compiler.compile_extra(
        typing, target, function, arguments, None, flags, {}, library=library, pipeline_class=pipeline
    )
