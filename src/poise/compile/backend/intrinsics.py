"""Operations that are written in LLVM's own code."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.cpython.unsafe.numbers import leading_zeros, trailing_zeros
from numba.cpython.unsafe.tuple import tuple_setitem
from numba.extending import intrinsic, overload

__all__ = ["leading_zeros", "trailing_zeros", "tuple_setitem"]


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
