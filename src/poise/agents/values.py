"""Reading and writing one seed's table. A slot is `entry * actions + action`."""

from typing import NamedTuple

import numpy as np

from poise.agents.masks import Masking, Masks, Unmasked
from poise.compile import Floats, Memory, Switch, Vector, inline, largest, part, put, switch
from poise.compile.numbers import fused, unsigned
from poise.compile.tuples import item
from poise.compile.vectors import Vectors, vectors
from poise.features.features import Location, state_of, weight


class Visit(NamedTuple):
    """An action in a state, and the share of an error by which each entry of the state moves."""

    state: Location
    action: int
    sizes: Vector


@inline
def scaled(visit: Visit, factor: float) -> Visit:
    sizes = visit.sizes
    for corner in range(len(sizes)):
        sizes = put(sizes, corner, factor * item(sizes, corner))
    return Visit(visit.state, visit.action, sizes)


@part
class Values(NamedTuple):
    """A table of action values, as an agent reads and writes it."""

    slots: Floats
    vectors: Vectors
    masks: Masking
    mirrored: Switch  # every write also goes to the opposite action in the opposite state
    boost: float  # how much of an update a weight of 1 takes
    checked: Switch  # a user's own code gives it entries and actions

    def at(self, state: Location) -> Vector:
        """Each action's value, or -inf if it is illegal."""
        if len(state[0]) == 1 and not self.masks.on():
            return self.vectors.read(self.slots, self.slot(state[0][0], 0))
        values = self.vectors.fresh()
        for action in range(len(values)):
            values = put(values, action, self.if_legal(state, action))
        return values

    def if_legal(self, state: Location, action: int) -> float:
        return self.masks.applied(self.of(state, action), state[0][0], action)

    def of(self, state: Location, action: int) -> float:
        """The value of one action in a state."""
        total = weight(state, 0) * self.slots[self.slot(state[0][0], action)]
        for corner in range(1, len(state[0])):
            total = fused(
                item(state[1], corner), self.slots[self.slot(item(state[0], corner), action)], total
            )
        return float(total)

    def best(self, entry: int) -> float:
        return largest(self.at(state_of(entry)))

    def add(self, state: Location, action: int, amount: float) -> None:
        """Add an amount to the value of one action in a state."""
        for corner in range(len(state[0])):
            self.add_to(
                self.slot(item(state[0], corner), action), amount * self.share(state, corner)
            )

    def correct(self, visit: Visit, error: float) -> None:
        """Move each entry of a visit by its step size times the error."""
        for corner in range(len(visit.sizes)):
            self.add_to(
                self.slot(item(visit.state[0], corner), visit.action),
                error * item(visit.sizes, corner),
            )

    def slot(self, entry: int, action: int) -> int:
        size = self.vectors.size()
        if self.checked.on() and not (0 <= action < size and 0 <= entry * size < len(self.slots)):
            raise IndexError("a table has no such entry or action")
        return unsigned(int(entry) * size + int(action))

    def share(self, state: Location, corner: int) -> float:
        return item(state[1], corner) * self.boost if len(state[1]) > 1 else 1.0

    def add_to(self, slot: int, amount: float) -> None:
        total = self.slots[unsigned(slot)] + amount
        self.slots[unsigned(slot)] = total
        if self.mirrored.on():
            self.slots[unsigned(unsigned(len(self.slots) - 1) - unsigned(slot))] = total


def values_in(array: Floats, mask: Floats | Vector | None = None) -> Values:
    """To read an array of entries x actions, perhaps through one mask."""
    masks = Unmasked() if mask is None else Masks(np.asarray(mask), 0)
    rows, off = vectors(Memory(1), array.shape[1]), switch(False)
    return Values(array.reshape(-1), rows, masks, off, 1.0, off)


@part
class Visits(NamedTuple):
    """How often each slot has been updated, each time by its weight in the state."""

    counts: Values

    def at(self, state: Location) -> Vector:
        return self.counts.at(state)

    def visit(self, slot: int, weight: float) -> float:
        self.counts.add_to(slot, weight)
        return float(self.counts.slots[unsigned(slot)])


@part
class Uncounted(NamedTuple):
    """Stands in for `Visits` when no part needs them."""

    vectors: Vectors

    def at(self, state: Location) -> Vector:
        return self.vectors.nothing()

    def visit(self, slot: int, weight: float) -> float:
        return 0.0
