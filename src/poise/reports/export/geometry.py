"""Where a table's entries lie, as plain lists of numbers."""

import numpy as np

from poise.compile import Floats
from poise.features.cells import Cells, EvenCells
from poise.features.features import Features
from poise.features.grid import Grid
from poise.features.tiles import Tiles


def nodes(grid: Grid) -> list[Floats]:
    """Along each axis."""
    strides = np.cumprod([1, *grid.shape[:0:-1]])[::-1]
    return [
        np.array([grid.node(node * stride)[axis] for node in range(size)])
        for axis, (size, stride) in enumerate(zip(grid.shape, strides.tolist(), strict=True))
    ]


def borders(table: Features) -> list[list[Floats]]:
    """Between the cells along each axis, for each tiling. Plain cells are a single tiling."""
    if isinstance(table, Cells):
        return [[row[: size - 1] for row, size in zip(table.edges, table.shape, strict=True)]]
    assert isinstance(table, EvenCells | Tiles)
    axes = list(enumerate(zip(table.low, table.high, table.shape, strict=True)))
    if isinstance(table, EvenCells):
        return [[np.linspace(low, high, size + 1)[1:-1] for _, (low, high, size) in axes]]
    return [
        [
            low + (np.arange(1, size + 1) - table.shift(tiling, axis)) * (high - low) / size
            for axis, (low, high, size) in axes
        ]
        for tiling in range(len(table.firsts))
    ]
