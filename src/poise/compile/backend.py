"""All that Poise takes from Numba's private names. `pyproject.toml` caps Numba's version for it."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils, config
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, builtin_registry
from numba.cpython.unsafe.numbers import leading_zeros, trailing_zeros
from numba.cpython.unsafe.tuple import tuple_setitem
from numba.extending import infer_getattr, intrinsic, lower_builtin, overload

__all__ = ["leading_zeros", "trailing_zeros", "tuple_setitem"]

# A call or a division check left in a loop stops LLVM from vectorising it. Kernels
# allocate nothing, so they need no reference counts either.
OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
INLINED = {**OPTIONS, "forceinline": True}
TARGET = config.CPU_NAME, config.CPU_FEATURES

_methods: set[Callable[..., Any]] = set()


class _ByTypes(dict[Any, Any]):
    """Numba compiles a helper again for each caller's flags. Poise's all have their own."""

    def __getitem__(self, key: Any) -> Any:
        return super().__getitem__(key[:3])

    def __setitem__(self, key: Any, value: Any) -> None:
        super().__setitem__(key[:3], value)


def overload_inlined(function: Callable[..., Any], choose: Callable[..., Any]) -> None:
    """A user's own code has its indices checked."""
    checks = {} if function.__module__.startswith("poise.") else {"boundscheck": True}
    overload(function, jit_options=INLINED | checks, strict=False)(choose)
    builtin_registry.functions[-1]._impl_cache = _ByTypes()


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
    context.add_linking_libs(getattr(compiled, "libs", ()))
    if len(arguments) < len(signature.args):  # Numba drops a receiver that has no fields
        arguments = [context.get_constant_undef(signature.args[0]), *arguments]
    return compiled(builder, arguments)


def moving_arrays(marker: type) -> Any:
    """An intrinsic of a part and a count. It puts in the place of each `marker(array, stride)`
    within the part that array, moved by so many strides."""

    def result(kind: Any) -> Any:
        if not isinstance(kind, types.BaseNamedTuple) or not len(kind):
            return kind
        if kind.instance_class is marker:
            return kind[0]
        return types.BaseTuple.from_types(list(map(result, kind)), kind.instance_class)

    def moved(context: Any, builder: Any, kind: Any, value: Any, count: Any) -> Any:
        if result(kind) == kind:
            return value
        members = [builder.extract_value(value, place) for place in range(len(kind))]
        if kind.instance_class is not marker:
            pairs = zip(kind, members, strict=True)
            return context.make_tuple(
                builder, result(kind), [moved(context, builder, *pair, count) for pair in pairs]
            )
        array = context.make_array(kind[0])(context, builder, members[0])
        start = builder.bitcast(array.data, ir.IntType(8).as_pointer())
        start = builder.gep(start, [builder.mul(members[1], count)], inbounds=True)
        array.data = builder.bitcast(start, array.data.type)
        return array._getvalue()

    @intrinsic
    def move(typing: Any, part: Any, count: Any) -> Any:
        return result(part)(part, types.int64), lambda context, builder, _, arguments: moved(
            context, builder, part, *arguments
        )

    return move


@intrinsic
def fused_multiply_add(typing: Any, first: Any, second: Any, third: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(ir.DoubleType(), [ir.DoubleType()] * 3)
        function = builder.module.declare_intrinsic("llvm.fmuladd", [ir.DoubleType()], kind)
        return builder.call(function, arguments)

    return types.float64(types.float64, types.float64, types.float64), emit


@intrinsic
def tuple_item(typing: Any, items: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        room = cgutils.alloca_once_value(builder, arguments[0])
        return builder.load(builder.gep(room, [arguments[1].type(0), arguments[1]], inbounds=True))

    return items.dtype(items, types.int64), emit


@intrinsic
def as_view(typing: Any, array: Any) -> Any:
    """The same memory under a type that a function without reference counts may return."""
    return types.MemoryView(array.dtype, 1, "C")(array), lambda _, __, ___, arguments: arguments[0]


@intrinsic
def _widen(typing: Any) -> Any:
    def emit(context: Any, builder: Any, *_: Any) -> Any:
        set.add(builder.function.attributes, '"prefer-vector-width"="512"')
        return context.get_dummy_value()

    return types.none(), emit


def prefer_wide_vectors() -> None:
    """For the calling kernel alone. On Intel's processors LLVM keeps to 256 bits unless told."""


overload(prefer_wide_vectors, inline="always")(lambda: lambda: _widen())


def cache_on_disk(dispatcher: Any, on_miss: Callable[[Path], None]) -> None:
    """`on_miss` is told the cache's folder, before each compile."""
    with suppress(RuntimeError):  # there is no folder to write to
        dispatcher._cache = _ForgivingCache(dispatcher.py_func, on_miss)


class _ForgivingCache(FunctionCache):
    """A damaged or unwritable cache costs a recompile and nothing else.

    Damaged machine code could crash the process, so a seal vouches for a variant's files.
    """

    def __init__(self, function: Any, on_miss: Callable[[Path], None]) -> None:
        super().__init__(function)
        self._seal, self._on_miss = Path(self.cache_path, f"{function.__qualname__}.seal"), on_miss

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        with suppress(Exception):
            sealed = self._seal.read_bytes() == self._digest()
            rtsys.initialize(target_context)  # Numba would import its whole compiler here too
            if sealed and (loaded := self._load_overload(sig, target_context)):
                return loaded
        self._on_miss(Path(self.cache_path))
        return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(Exception):
            self.flush()
            super().save_overload(sig, data)
            self._seal.write_bytes(self._digest())

    def _digest(self) -> bytes:
        base = Path(self.cache_path, self._impl.filename_base)
        files = (base.with_name(base.name + ending) for ending in (".nbi", ".1.nbc"))
        return hashlib.sha256(b"".join(file.read_bytes() for file in files)).digest()
