"""Functions that exist only inside kernels.

A kernel calls over a hundred small functions. Numba would turn each into machine code of its own,
which nothing runs. Here each becomes LLVM's code once, and waits for a kernel to take it in.
"""

from collections.abc import Callable
from functools import cache
from itertools import count
from typing import Any

from numba import types
from numba.core import cgutils, compiler, funcdesc, lowering, utils
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_machinery import LoweringPass, register_pass
from numba.core.datamodel.models import PrimitiveModel
from numba.core.errors import TypingError
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, fold_arguments, infer_global, signature
from numba.extending import lower_builtin, register_model

from poise.compile.backend.pipeline import passes

# The type of an argument that is given, left out or starred.
FOLDS = (
    lambda _, __, kind: kind,
    lambda _, __, default: types.Omitted(default),
    lambda _, __, kinds: types.StarArgTuple(kinds),
)
_numbers = count()


def inline_as(function: Callable[..., Any], choose: Callable[..., Any]) -> None:
    """In compiled code, a call runs the function that `choose` gives for the arguments' types."""

    @cache
    def attempt(kinds: tuple[Any, ...]) -> Any:
        flags = compiler.Flags()
        flags.error_model, flags.nrt = "numpy", False
        flags.boundscheck = not function.__module__.startswith("poise.")
        contexts = cpu_target.typing_context, cpu_target.target_context
        try:
            return _Compiler(*contexts, None, kinds, None, flags, {}).compile_extra(choose(*kinds))
        except TypingError as error:  # kept, or each caller on the way would try again, twice
            return error

    def lowered(kinds: tuple[Any, ...]) -> Any:
        if isinstance(result := attempt(kinds), TypingError):
            raise TypingError(str(result))
        return result

    class Call(AbstractTemplate):
        key = function

        def generic(self, args: Any, kws: Any) -> Any:
            spelled = utils.pysignature(function)
            kinds = fold_arguments(spelled, args, kws, *FOLDS)
            return signature(lowered(kinds).restype, *kinds).replace(pysig=spelled)

    infer_global(function, types.Function(Call))
    lower_builtin(function, types.VarArg(types.Any))(
        lambda context, builder, call, values: lowered(call.args).call(context, builder, values)
    )


class _Whole(types.Type):
    """An argument in one piece. Numba would pass each number of each array in a part apart."""

    def __init__(self, kind: Any) -> None:
        self.kind = kind
        super().__init__("whole")

    @property
    def key(self) -> Any:
        return self.kind


@register_model(_Whole)
class _WholeModel(PrimitiveModel):
    def __init__(self, models: Any, whole: _Whole) -> None:
        super().__init__(models, whole, models[whole.kind].get_value_type())


class _Library(JITCodeLibrary):
    """It is linked and simplified. The kernel that takes it in does the vectorising."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self.codegen._data_layout

    def _optimize_final_module(self) -> None:
        made = self.codegen._module_pass_manager(loop_vectorize=False)
        manager, *builder = made if isinstance(made, tuple) else [made]  # Numba 0.61 has no builder
        manager.run(self._final_module, *builder)

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _Lowered(funcdesc.FunctionDescriptor):
    def __init__(self, state: Any) -> None:
        context, name = state.targetctx, f"poise_{next(_numbers)}"
        typing = state.typemap, state.return_type, state.calltypes, state.func_ir.arg_names, ()
        super().__init__(
            *(True, __name__, name, name, "", *typing),
            mangler=lambda *_, **__: name,  # Numba's would spell out every type
            argtypes=tuple(map(_Whole, state.args)),
            env_name=f"{name}_env",
            inline=True,
        )
        self.library = _Library(context.codegen(), name)
        with context.push_code_library(self.library):
            lower = lowering.Lower(context, self.library, self, state.func_ir, state.metadata)
            lower.lower()
        ends = (block.terminator for block in lower.function.blocks)
        statuses = (end.return_value for end in ends if end.opname == "ret")
        self.raises = any(getattr(status, "constant", None) != 0 for status in statuses)

    def call(self, context: Any, builder: Any, arguments: Any) -> Any:
        context.add_linking_libs([self.library])
        if self.raises:
            call = signature(self.restype, *self.argtypes)
            return context.call_internal(builder, self, call, arguments)
        function = context.declare_function(builder.module, self)
        result = cgutils.alloca_once(builder, function.args[0].type.pointee)
        builder.call(function, [result, function.args[1].type(None), *arguments])
        return context.get_returned_value(builder, self.restype, builder.load(result))


@register_pass(mutates_CFG=False, analysis_only=False)
class _Lowering(LoweringPass):
    _name = "poise_lowering"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        state.cr = _Lowered(state)
        return False


class _Compiler(compiler.CompilerBase):
    def define_pipelines(self) -> list[Any]:
        return passes(self.state, _Lowering, users=self.state.flags.boundscheck)
