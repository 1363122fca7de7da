"""A number for each action: in a tuple if there are few, and else in a row of memory.

Code reads both alike. But `put` changes a row in place, so begin from `fresh()`.
"""

from typing import NamedTuple

from poise.compile.memory import Floats, Memory
from poise.compile.numbers import unsigned
from poise.compile.parts import part
from poise.compile.tuples import Vector, as_vector, column, put, set_column

FEW = 12
RING = 16  # a row is handed out again after so many others


@part
class Tuples(NamedTuple):
    zeros: Vector

    def nothing(self) -> Vector:
        return self.zeros

    def size(self) -> int:
        return len(self.zeros)

    def fresh(self) -> Vector:
        return self.zeros

    def read(self, slots: Floats, first: int) -> Vector:
        values = self.zeros
        for action in range(len(values)):
            values = put(values, action, slots[unsigned(first + action)])
        return values

    def keep(self, rows: Floats, shelf: int, lane: int, values: Vector) -> None:
        """From one phase of the loop to another, in a block's rows or else on a shelf."""
        set_column(rows, lane, values)

    def kept(self, rows: Floats, shelf: int, lane: int) -> Vector:
        return column(rows, lane)


@part
class Rows(NamedTuple):
    """Their length is a run-time value, so one compile serves any number of actions."""

    zeros: Floats
    ring: Floats  # and two shelves after it
    turn: Floats

    def nothing(self) -> Vector:
        return as_vector(self.zeros)

    def size(self) -> int:
        return len(self.zeros)

    def fresh(self) -> Vector:
        turn = self.turn[0] = (int(self.turn[0]) + 1) & (RING - 1)
        return as_vector(self.ring[unsigned(turn)])

    def read(self, slots: Floats, first: int) -> Vector:
        """The table's own row, and no copy."""
        return as_vector(slots[first : first + len(self.zeros)])

    def keep(self, rows: Floats, shelf: int, lane: int, values: Vector) -> None:
        for action in range(len(values)):
            self.ring[RING + shelf, action] = values[action]

    def kept(self, rows: Floats, shelf: int, lane: int) -> Vector:
        return as_vector(self.ring[RING + shelf])


Vectors = Tuples | Rows


def vectors(memory: Memory, size: int) -> Vectors:
    if size <= FEW:
        return Tuples((0.0,) * size)
    return Rows(memory.scratch(size), memory.scratch(RING + 2, size), memory.scratch())
