"""The few Numba helpers: parts, cached kernels, per-seed memory and random streams."""

from poise.compile.block import Block, lanes
from poise.compile.kernel import Kernel
from poise.compile.memory import Flags, Floats, Integers, Memory
from poise.compile.parts import inline, part
from poise.compile.tuples import Vector, column, largest, pick, put, set_column

__all__ = [
    "Block",
    "Flags",
    "Floats",
    "Integers",
    "Kernel",
    "Memory",
    "Vector",
    "column",
    "inline",
    "lanes",
    "largest",
    "part",
    "pick",
    "put",
    "set_column",
]
