"""Parts: named tuples whose ordinary methods run both in Python and in compiled code.

A part's class picks the code and its fields are run-time values. A kernel therefore
compiles once for each combination of classes, and that code can be cached on disk.
"""

from collections.abc import Callable
from functools import partial
from inspect import isfunction
from typing import Any, TypeVar

from numba import types
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate
from numba.extending import infer_getattr, lower_builtin, overload

Class = TypeVar("Class", bound=type)
Function = TypeVar("Function", bound=Callable[..., Any])

# A call or a division check left in a loop stops LLVM from vectorising it. Kernels
# allocate nothing, so they need no reference counts either.
OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
INLINED = {**OPTIONS, "forceinline": True}

_methods: set[Callable[..., Any]] = set()


def inline(function: Function, **options: Any) -> Function:
    """Let compiled code call a plain function."""
    overload(function, jit_options=INLINED | options, strict=False)(lambda *_: function)
    return function


def part(cls: Class) -> Class:
    """Let compiled code call the methods of a NamedTuple class."""
    for name, method in vars(cls).items():
        if isfunction(method) and not name.startswith("_") and method not in _methods:
            _methods.add(inline(method))
            lower_builtin((part, method), types.VarArg(types.Any))(partial(_call, method))
    return cls


@infer_getattr
class _Methods(AttributeTemplate):
    """Types `some_part.verb(...)` as a call of that class's function on the part."""

    key = types.BaseNamedTuple

    def generic_resolve(self, owner: Any, name: str) -> Any:
        method = getattr(owner.instance_class, name, None)
        if method not in _methods:
            return None
        function = self.context.resolve_value_type(method)

        class Call(AbstractTemplate):
            key = (part, method)

            def generic(self, args: Any, kws: Any) -> Any:
                return function.get_call_type(self.context, (owner, *args), kws).as_method()

        return types.BoundFunction(Call, owner)


def _call(method: Any, context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    function = context.typing_context.resolve_value_type(method)
    signature = function.get_call_type(context.typing_context, signature.args, {})
    compiled = context.get_function(function, signature)
    context.add_linking_libs(getattr(compiled, "libs", ()))
    if len(arguments) < len(signature.args):  # Numba drops a receiver that has no fields
        arguments = [context.get_constant_undef(signature.args[0]), *arguments]
    return compiled(builder, arguments)
