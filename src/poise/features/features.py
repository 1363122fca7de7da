"""What every kind of table does, and the simplest kind."""

from typing import NamedTuple, Protocol

from poise.compile import Vector, inline, part

Location = tuple[tuple[int, ...], Vector]


class Table(Protocol):
    def locate(self, state: Vector) -> Location:
        """The entries whose weighted sum is the state's value, and weights that add up to 1."""

    def entries(self) -> int:
        """How many entries there are in all."""


@part
class States(NamedTuple):
    """One entry for each numbered state."""

    size: int

    def locate(self, state: Vector) -> Location:
        return (int(state[0]),), (1.0,)

    def entries(self) -> int:
        return self.size


@inline
def clipped(value: float, low: float, high: float) -> float:
    """Even a NaN lands in the range, so no state can point outside a table."""
    value = value if value > low else low
    return value if value < high else high
