"""A block: a NumPy record with a row for each quantity and a column, or lane, for each seed.

Its rows lie at fixed distances, which lets LLVM prove that a loop over lanes can vectorise.
"""

from typing import Any, TypeAlias

import numpy as np

from poise.compile.memory import Memory
from poise.compile.parts import inline

Block: TypeAlias = Any
CACHE_LINE = 64
VECTOR = 8  # lanes in the widest registers


def new_block(memory: Memory, capacity: int) -> Block:
    fields = [(name, kind, (*shape, capacity)) for name, (kind, shape) in memory.fields.items()]
    layout = np.dtype([*fields, ("width", int), ("padded", int)], align=True)
    room = np.zeros(layout.itemsize + CACHE_LINE, np.uint8)
    return room[-room.ctypes.data % CACHE_LINE :][: layout.itemsize].view(layout)[0]


@inline
def lanes(block: Block) -> range:
    """The lanes in use. Keep inner loops in helpers: LLVM peels a lane off a nested loop."""
    return _first(block, block.width)


@inline
def padded_lanes(block: Block) -> range:
    """Those, and any idle lanes that fill up a vector, which is faster than a remainder loop."""
    return _first(block, block.padded)


@inline
def _first(block: Block, count: int) -> range:
    capacity = len(block.row)  # known when compiling, so a block of one has no loops at all
    return range(1 if capacity == 1 else min(count, capacity))
