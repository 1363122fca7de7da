"""The few Numba helpers: parts, cached kernels, per-seed memory and random streams."""

from poise.compiled.block import Block, lanes
from poise.compiled.kernel import Kernel
from poise.compiled.memory import Flags, Floats, Integers, Memory
from poise.compiled.parts import inline, part
from poise.compiled.tuples import Vector, column, largest, pick, put, set_column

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
