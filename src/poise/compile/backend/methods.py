"""Lets compiled code call the methods of a named tuple."""

from collections.abc import Callable
from functools import partial
from typing import Any

from numba import types
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate
from numba.extending import infer_getattr, lower_builtin

_methods: set[Callable[..., Any]] = set()


def allow_method(method: Callable[..., Any]) -> bool:
    """Let compiled code call this as a method of a named tuple, and say if that is new."""
    if new := method not in _methods:
        _methods.add(method)
        lower_builtin((allow_method, method), types.VarArg(types.Any))(partial(_call, method))
    return new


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
            key = (allow_method, method)

            def generic(self, args: Any, kws: Any) -> Any:
                return function.get_call_type(self.context, (owner, *args), kws).as_method()

        return types.BoundFunction(Call, owner)


def _call(method: Any, context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    function = context.typing_context.resolve_value_type(method)
    signature = function.get_call_type(context.typing_context, signature.args, {})
    compiled = context.get_function(function, signature)
    if len(arguments) < len(signature.args):  # Numba drops a receiver that has no fields
        arguments = [context.get_constant_undef(signature.args[0]), *arguments]
    return compiled(builder, arguments)
