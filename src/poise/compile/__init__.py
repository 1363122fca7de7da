"""The few Numba helpers: parts, cached kernels, per-seed memory and random streams."""

from poise.compile.kernel import Kernel
from poise.compile.memory import Array, Flags, Floats, Integers, Memory
from poise.compile.parts import Switch, inline, part, switch
from poise.compile.random import Context
from poise.compile.tuples import Vector, largest, pick, put

__all__ = [
    "Array",
    "Context",
    "Flags",
    "Floats",
    "Integers",
    "Kernel",
    "Memory",
    "Switch",
    "Vector",
    "inline",
    "largest",
    "part",
    "pick",
    "put",
    "switch",
]
