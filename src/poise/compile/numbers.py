"""Arithmetic, and conversions between kinds of number, in the forms that compile best."""

import numpy as np
from numba import types

from poise.compile.backend import intrinsics
from poise.compile.parts import compiled_as, inline


def whole(number: float) -> int:
    """Without its fraction. It must fit 32 bits, which any processor converts a vector of."""
    return int(number)


def unsigned(number: float) -> int:
    """The number modulo 2**64. As an array index, it also spares the test for negatives."""
    return int(number) & 0xFFFFFFFFFFFFFFFF


def signed(number: int) -> int:
    """Compiled, a signed and an unsigned number in one sum or variable would make a float."""
    return int(number)


def word(number: int) -> int:
    """The number modulo 2**32. A vector holds twice as many of those."""
    return int(number) & 0xFFFFFFFF


def fused(first: float, second: float, third: float) -> float:
    """first * second + third. Compiled, it rounds once, alike at every call and vector width."""
    return first * second + third


def bit_length(number: int) -> int:
    return int(number).bit_length()


def lowest_bit(bits: int) -> int:
    return (bits & -bits).bit_length() - 1


compiled_as(whole)(lambda _: lambda number: types.int64(np.int32(number)))
compiled_as(unsigned)(lambda _: lambda number: types.uint64(number))
compiled_as(signed)(lambda _: lambda number: types.int64(number))
compiled_as(word)(lambda _: lambda number: types.uint32(number))
compiled_as(fused)(lambda *_: lambda a, b, c: intrinsics.fused_multiply_add(a, b, c))
compiled_as(bit_length)(lambda _: lambda number: 64 - intrinsics.leading_zeros(types.int64(number)))
compiled_as(lowest_bit)(lambda _: lambda bits: intrinsics.trailing_zeros(bits))


@inline
def clipped(value: float, low: float, high: float) -> float:
    """Even a NaN lands in the range, so no state can point outside a table."""
    value = value if value > low else low
    return value if value < high else high
