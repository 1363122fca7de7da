"""Reading and writing the seeds' tables. A slot is `entry * actions + action`."""

from typing import Any, NamedTuple

from poise.compile import Block, Floats, Vector, column, lanes, largest, part, put, set_column
from poise.compile.numbers import unsigned
from poise.features.features import Location


@part
class Values(NamedTuple):
    """A number for each seed and slot."""

    slots: Floats
    zeros: Vector  # one for each action, so that the compiler knows their number
    mirrored: bool  # every write also goes to the opposite action in the opposite state

    def read(self, block: Block, into: Any) -> None:
        """Interpolate each action's number at each lane's state."""
        for lane in lanes(block):
            location = column(block.entries, lane), column(block.weights, lane)
            set_column(into, lane, self.at(block.row[lane], location))

    def at(self, row: int, location: Location) -> Vector:
        slots, (entries, weights) = self.slots[unsigned(row)], location
        totals, actions = self.zeros, len(self.zeros)
        for action in range(actions):
            total = slots[unsigned(entries[0] * actions + action)]
            total *= weights[0] if len(weights) > 1 else 1.0
            for corner in range(1, len(entries)):
                total += weights[corner] * slots[unsigned(entries[corner] * actions + action)]
            totals = put(totals, action, total)
        return totals

    def best(self, row: int, entry: int) -> float:
        return largest(self.at(row, ((entry,), (1.0,))))

    def add(self, row: int, slot: int, amount: float) -> None:
        slots = self.slots[unsigned(row)]
        total = slots[unsigned(slot)] + amount
        slots[unsigned(slot)] = total
        if self.mirrored:
            slots[unsigned(len(slots) - 1 - slot)] = total


def values_in(array: Floats, mirrored: bool = False) -> Values:
    """A view of an array of seeds x entries x actions."""
    return Values(array.reshape(len(array), -1), (0.0,) * array.shape[2], mirrored)


@part
class Visits(NamedTuple):
    """How often each slot has been updated, each time by its weight in the state."""

    counts: Values

    def read(self, block: Block, into: Any) -> None:
        self.counts.read(block, into)

    def visit(self, row: int, slot: int, weight: float) -> float:
        self.counts.add(row, slot, weight)
        return float(self.counts.slots[unsigned(row), unsigned(slot)])


@part
class Uncounted(NamedTuple):
    """Stands in for `Visits` when no part needs them."""

    def read(self, block: Block, into: Any) -> None:
        pass

    def visit(self, row: int, slot: int, weight: float) -> float:
        return 0.0
