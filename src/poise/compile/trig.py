"""Sine and cosine as polynomials, because a call into the maths library cannot vectorise."""

from math import factorial, pi
from typing import NamedTuple, Protocol

import numpy as np

from poise.compile.numbers import fused, whole
from poise.compile.parts import inline, part
from poise.compile.tuples import Vector

# Taylor series in the angle's square, highest power first: full precision up to pi / 4.
SINE = tuple((-1) ** n / factorial(2 * n + 1) for n in reversed(range(8)))
COSINE = tuple((-1) ** n / factorial(2 * n) for n in reversed(range(10)))
SMALL = 0.36  # radians, up to which six terms are right to 1e-14
SMALL_SINE, SMALL_COSINE = SINE[-6:], COSINE[-6:]

# pi / 2 in two pieces. The first has 33 bits, so its whole multiples are exact.
QUARTER_TURN = 1.5707963267341256
QUARTER_TURN_REST = 6.077100506506192e-11


@inline
def polynomial(coefficients: Vector, x: float) -> float:
    """Horner's rule on the odd and the even terms side by side, which halves the wait."""
    odd, even, square = coefficients[0], coefficients[1], x * x
    for index in range(2, len(coefficients), 2):
        odd = fused(odd, square, coefficients[index])
        even = fused(even, square, coefficients[index + 1])
    return fused(odd, x, even)


@inline
def sin_cos(angle: float) -> tuple[float, float]:
    quarters = np.rint(angle * (2 / pi))
    rest = angle - quarters * QUARTER_TURN - quarters * QUARTER_TURN_REST
    sine = rest * polynomial(SINE, rest * rest)
    cosine = polynomial(COSINE, rest * rest)
    quadrant = whole(quarters)
    if quadrant & 1:
        sine, cosine = cosine, -sine
    if quadrant & 2:
        sine, cosine = -sine, -cosine
    return sine, cosine


class Trigonometry(Protocol):
    def sin_cos(self, angle: float) -> tuple[float, float]: ...


@part
class AnyAngle(NamedTuple):
    def sin_cos(self, angle: float) -> tuple[float, float]:
        return sin_cos(angle)


@part
class SmallAngle(NamedTuple):
    """For a task that ends before an angle passes `SMALL`."""

    def sin_cos(self, angle: float) -> tuple[float, float]:
        square = angle * angle
        return angle * polynomial(SMALL_SINE, square), polynomial(SMALL_COSINE, square)
