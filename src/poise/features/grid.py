"""The interpolated grid: values live on nodes, and vary linearly over each simplex between them.

Kuhn's triangulation needs D + 1 nodes in D dimensions, where a box needs 2^D
(Davies, 1996; Munos and Moore, 2002).
"""

from math import copysign, prod, sqrt
from typing import NamedTuple

import numpy as np

from poise.compile import Vector, inline, part, put
from poise.compile.numbers import clipped, whole
from poise.features.features import Location


@part
class Grid(NamedTuple):
    low: Vector
    high: Vector
    shape: tuple[int, ...]
    crowded: bool  # nodes are spaced quadratically, so that they crowd in the middle

    def locate(self, state: Vector) -> Location:
        fractions, strides = state, self.shape
        corner, stride = 0, 1
        for axis in range(len(state) - 1, -1, -1):
            node, fraction = self.bracket(axis, state[axis])
            fractions, strides = put(fractions, axis, fraction), put(strides, axis, stride)
            corner += node * stride
            stride *= self.shape[axis]
        return simplex(corner, fractions, strides)

    def bracket(self, axis: int, value: float) -> tuple[int, float]:
        """The node below a value, and how far the value is towards the next."""
        middle, half = (self.high[axis] + self.low[axis]) / 2, (self.shape[axis] - 1) / 2
        share = clipped((value - middle) * (1 / (self.high[axis] - middle)), -1.0, 1.0)
        place = (copysign(sqrt(abs(share)), share) if self.crowded else share) * half + half
        node = np.floor(clipped(place, 0.0, 2 * half - 1))
        lower, upper = self.spacing(node - half), self.spacing(node + 1 - half)
        return whole(node), (share * self.spacing(half) - lower) / (upper - lower)

    def node(self, entry: int) -> Vector:
        """The state at a node."""
        state = self.low
        for axis in range(len(state) - 1, -1, -1):
            middle, half = (self.high[axis] + self.low[axis]) / 2, (self.shape[axis] - 1) / 2
            share = self.spacing(entry % self.shape[axis] - half) / self.spacing(half)
            state = put(state, axis, middle + share * (self.high[axis] - middle))
            entry //= self.shape[axis]
        return state

    def spacing(self, steps: float) -> float:
        """How far from the middle a node lies, up to a factor."""
        return steps * abs(steps) if self.crowded else steps

    def entries(self) -> int:
        return prod(self.shape)


@inline
def simplex(corner: int, fractions: Vector, strides: tuple[int, ...]) -> Location:
    """Walk from a box's lowest corner to its highest, along the largest fraction first."""
    axes = len(fractions)
    for _ in range(axes - 1):  # a fixed network of swaps sorts without a branch
        for axis in range(axes - 1):
            first, second = fractions[axis], fractions[axis + 1]
            near, far = strides[axis], strides[axis + 1]
            if second > first:
                first, second, near, far = second, first, far, near
            fractions = put(put(fractions, axis, first), axis + 1, second)
            strides = put(put(strides, axis, near), axis + 1, far)

    entries, weights = (corner,) + strides, (1.0,) + fractions  # noqa: RUF005 (for Numba)
    for axis in range(axes):
        entries = put(entries, axis + 1, entries[axis] + strides[axis])
        weights = put(weights, axis, weights[axis] - fractions[axis])
    return entries, weights
