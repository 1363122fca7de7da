"""Numba's compiler, less the passes that a kernel has no use for."""

from collections.abc import Callable
from typing import Any

import numba
from numba.core import config
from numba.core import typed_passes as typed
from numba.core import untyped_passes as untyped
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import PassManager

TARGET = config.CPU_NAME, config.CPU_FEATURES
# Poise's own code has no closures or comprehensions, and so needs only these.
UNTYPED = (
    untyped.TranslateByteCode,
    untyped.FixupArgs,
    untyped.IRProcessing,
    untyped.RewriteSemanticConstants,
    untyped.DeadBranchPrune,
    untyped.GenericRewrites,
    untyped.ReconstructSSA,
)
TYPED = typed.NopythonTypeInference, typed.PreLowerStripPhis, typed.InlineOverloads


def dispatcher(function: Callable[..., Any], nogil: bool) -> Any:
    # A division check left in a loop stops LLVM from vectorising it. Kernels allocate nothing, so
    # they need no reference counts either.
    options = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
    return numba.njit(nogil=nogil, pipeline_class=_Compiler, **options)(function)


def passes(state: Any, *lowering: type, users: bool = False) -> list[Any]:
    usual = DefaultPassBuilder.define_untyped_pipeline
    manager = usual(state, "nopython") if users else PassManager("nopython")
    for stage in (*(() if users else UNTYPED), *TYPED, *lowering):
        manager.add_pass(stage, stage.__name__)
    manager.finalize()
    return [manager]


class _Library(JITCodeLibrary):
    def add_ir_module(self, module: Any) -> None:
        """The wrapper that unpacks a kernel's arguments is long, and optimising it gains
        nothing."""
        for function in module.functions:
            if function.name.startswith("_ZN7cpython"):
                function.attributes.add("noinline")
                function.attributes.add("optnone")
        super().add_ir_module(module)


class _Compiler(CompilerBase):
    def define_pipelines(self) -> list[Any]:
        state = self.state
        state.library = _Library(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        return passes(state, typed.AnnotateTypes, typed.NativeLowering, typed.NoPythonBackend)
