"""Conversions between kinds of number, in the forms that compile best."""

from typing import Any

import numpy as np
from numba import types
from numba.extending import overload

from poise.compile.parts import INLINED, inline

# Floats near this one are 1 apart, so their low bits count like an integer's. Without AVX-512,
# that is the only way to convert a whole vector. It is exact for numbers up to 2**51 in size.
SHIFT = 1.5 * 2**52
SHIFT_BITS = int(np.float64(SHIFT).view(np.int64))


@inline
def whole(number: float) -> int:
    """The nearest integer."""
    return int(np.float64(number + SHIFT).view(np.int64)) - SHIFT_BITS


@inline
def real(count: Any) -> Any:
    """An integer, or an array of them, as floats."""
    return np.int64(np.int64(count) + SHIFT_BITS).view(np.float64) - SHIFT


def unsigned(number: float) -> int:
    """The number modulo 2**64. As an array index, it also spares the test for negatives."""
    return int(number) & 0xFFFFFFFFFFFFFFFF


@overload(unsigned, jit_options=INLINED, strict=False)
def _unsigned(number: Any) -> Any:
    return lambda number: types.uint64(number)
