"""From each function's LLVM code to one kernel's machine code.

Numba would optimise each function, and make machine code of it, once more for every caller. Here a function
is kept as it was written until a kernel needs it. The kernel links it once, and optimises the whole.
"""

from typing import Any

import llvmlite.binding as llvm
from numba.core.codegen import JITCodeLibrary

from affray.engine.compiler.switches import asks_nobody, is_turned_on


class FunctionLibrary(JITCodeLibrary):
    """Of a function that only compiled code calls."""

    def add_llvm_module(self, module: Any) -> None:
        self._final_module.link_in(module)

    def finalize(self) -> None:
        self._finalized = True


class KernelLibrary(FunctionLibrary):
    def finalize(self) -> None:
        module = self._final_module
        entries = {function.name for function in module.functions if not function.is_declaration}
        _link_callees(module, self, set())
        self.is_plain_simulator = is_turned_on(module, asks_nobody)
        for function in module.functions:
            if not (function.is_declaration or function.name in entries):
                function.linkage = llvm.Linkage.internal
        self._optimize_final_module()
        self._finalize_final_module()

    def _optimize_final_module(self) -> None:
        """Rules loop over a handful of fighters. Unrolling and vectorising those loops makes them slower."""
        tuning = llvm.create_pipeline_tuning_options(speed_level=3)
        tuning.loop_unrolling = tuning.loop_vectorization = tuning.loop_interleaving = False
        tuning.slp_vectorization = False
        builder = llvm.create_pass_builder(self._codegen._tm, tuning)
        passes = builder.getModulePassManager()
        if self.is_plain_simulator:
            # NewGVN finds repeated loads that the usual passes miss. It is less tried than they are,
            # so only the kernel that is compared with plain Python gets it.
            for add_next_pass in (passes.add_jump_threading_pass, passes.add_dead_store_elimination_pass):
                passes.add_new_gvn_pass()
                passes.add_instruction_combine_pass()
                passes.add_simplify_cfg_pass()
                add_next_pass()
        passes.run(self._final_module, builder)


def _link_callees(module: Any, caller: Any, linked: set[Any]) -> Any:
    """Each takes in its own callees first, since a link takes as long as the module that it adds to is large."""
    for callee in caller._linking_libraries:
        if callee not in linked:
            linked.add(callee)
            module.link_in(_link_callees(callee._final_module.clone(), callee, linked))
    return module
