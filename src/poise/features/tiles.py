"""Tile coding (Albus, 1975): several tables of cells, each shifted by a part of a cell."""

from math import prod
from typing import NamedTuple

import numpy as np

from poise.compile import Vector, part, put
from poise.compile.numbers import clipped, fused, whole
from poise.features.features import Location


@part
class Tiles(NamedTuple):
    low: Vector
    high: Vector
    shape: tuple[int, ...]  # cells across each range; a shifted tiling needs one more
    firsts: tuple[int, ...]  # each tiling's first entry
    weights: Vector  # equal, so that a value is the mean over the tilings

    def locate(self, state: Vector) -> Location:
        entries = self.firsts
        for tiling in range(len(entries)):
            entries = put(entries, tiling, self.entry(state, tiling))
        return entries, self.weights

    def entry(self, state: Vector, tiling: int) -> int:
        entry = float(tiling)
        for axis in range(len(state)):
            cells = self.shape[axis]
            place = (state[axis] - self.low[axis]) * (cells / (self.high[axis] - self.low[axis]))
            cell = np.floor(clipped(place, 0.0, 1.0 * cells) + self.shift(tiling, axis))
            entry = fused(entry, cells + 1.0, cell)
        return whole(entry)

    def shift(self, tiling: int, axis: int) -> float:
        """In cells. Odd multiples keep the tilings off one diagonal (Miller and Glanz, 1996)."""
        return tiling * (2 * axis + 1) % len(self.firsts) / len(self.firsts)

    def entries(self) -> int:
        return len(self.firsts) * prod(cells + 1 for cells in self.shape)


def tiles(low: Vector, high: Vector, shape: tuple[int, ...], tilings: int) -> Tiles:
    size = prod(cells + 1 for cells in shape)
    return Tiles(low, high, shape, tuple(range(0, tilings * size, size)), (1 / tilings,) * tilings)
