"""Plain cells: each state falls in one box. Beyond the outer edges the boxes go on for ever."""

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

import numpy as np

from poise.compile import Floats, Vector, part
from poise.compile.numbers import clipped, fused, whole
from poise.features.features import Location

# A value on an edge belongs to the cell above, even where rounding puts it just below.
ROUNDING = 1e-12


@part
class EvenCells(NamedTuple):
    """Cells of equal width, found by arithmetic, which is twice as fast as a search."""

    low: Vector
    high: Vector
    shape: tuple[int, ...]

    def locate(self, state: Vector) -> Location:
        entry = 0.0
        for axis in range(len(state)):
            cells = self.shape[axis]
            density = cells / (self.high[axis] - self.low[axis])
            place = fused(state[axis], density, ROUNDING - self.low[axis] * density)
            entry = fused(entry, float(cells), np.floor(clipped(place, 0.0, cells - 1.0)))
        return (whole(entry),), (1.0,)

    def entries(self) -> int:
        return prod(self.shape)


@part
class Cells(NamedTuple):
    """Cells between any edges."""

    edges: Floats  # a row for each axis, padded with infinity
    shape: tuple[int, ...]

    def locate(self, state: Vector) -> Location:
        entry = 0
        for axis in range(len(state)):
            entry *= self.shape[axis]
            for edge in range(self.shape[axis] - 1):
                entry += int(state[axis] >= self.edges[axis, edge])
        return (entry,), (1.0,)

    def entries(self) -> int:
        return prod(self.shape)


def cells_between(edges: Sequence[Sequence[float]]) -> Cells:
    padded = np.full((len(edges), max(map(len, edges))), np.inf)
    for row, axis in zip(padded, edges, strict=True):
        row[: len(axis)] = axis
    return Cells(padded, tuple(len(axis) + 1 for axis in edges))
