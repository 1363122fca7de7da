"""The few Numba helpers: parts, cached kernels, per-seed memory and random streams."""

from poise.compile.kernel import Kernel
from poise.compile.memory import Array, Flags, Floats, Integers, Memory
from poise.compile.parts import Part, Switch, inline, members, part, replaced, switch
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
    "Part",
    "Switch",
    "Vector",
    "inline",
    "largest",
    "members",
    "part",
    "pick",
    "put",
    "replaced",
    "switch",
]
