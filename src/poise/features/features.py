"""From a state to the entries of a table, and the simplest way to do it."""

from typing import NamedTuple, Protocol

from poise.compile import Vector, inline, part
from poise.compile.tuples import item

Location = tuple[tuple[int, ...], Vector]


class Features(Protocol):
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
def entry(state: Location) -> int:
    """The row of a numbered state, or of a plain cell."""
    return int(state[0][0])


@inline
def state_of(entry: int) -> Location:
    """The state that has this row."""
    return (int(entry),), (1.0,)


@inline
def weight(location: Location, corner: int) -> float:
    """The compiler can see that a lone entry weighs 1, which spares a multiplication."""
    return item(location[1], corner) if len(location[1]) > 1 else 1.0
