"""Which past steps an error corrects."""

from math import ceil, log
from typing import NamedTuple, Protocol

from poise.agents.agent import AgentSpec
from poise.agents.values import Values, Visit
from poise.compile import Floats, Integers, part
from poise.compile.numbers import unsigned
from poise.compile.tuples import item

MAX_TRACE = 10_000


class Credit(Protocol):
    def assign(self, table: Values, visit: Visit, error: float, cut: bool) -> None:
        """Correct a visit, and perhaps earlier ones. `cut` forgets those."""


@part
class OneStep(NamedTuple):
    def assign(self, table: Values, visit: Visit, error: float, cut: bool) -> None:
        table.correct(visit, error)


@part
class Traces(NamedTuple):
    """Accumulating eligibility traces, kept as a ring of the latest steps."""

    decay: float
    slots: Integers  # steps x corners, in a row
    sizes: Floats
    newest: Integers  # its place in the ring
    earlier: Integers  # how many steps before it are not yet cut

    def assign(self, table: Values, visit: Visit, error: float, cut: bool) -> None:
        corners = len(visit.sizes)
        length = len(self.slots) // corners
        at = self.newest[0] = self.newest[0] + 1 if self.newest[0] + 1 < length else 0
        earlier = self.earlier[0] = min(self.earlier[0] + 1, length - 1) * (not cut)
        for corner in range(corners):
            place = unsigned(at * corners + corner)
            self.slots[place] = table.slot(item(visit.entries, corner), visit.action)
            self.sizes[place] = item(visit.sizes, corner)
        for _ in range(earlier + 1):
            for corner in range(corners):
                place = unsigned(at * corners + corner)
                table.add_to(self.slots[place], error * self.sizes[place])
            error *= self.decay
            at = (at or length) - 1


def credit(spec: AgentSpec, name: str, table: Values, decay: float, length: int) -> Credit:
    if not decay:
        return OneStep()
    memory, shape = spec.memory, (length, spec.corners)
    return Traces(
        decay,
        memory.integers(f"{name}_slots", *shape, below=len(table.slots)).reshape(-1),
        memory.floats(f"{name}_shares", *shape).reshape(-1),
        memory.integers(f"{name}_newest", below=length),
        memory.integers(f"{name}_earlier", below=length),
    )


def fades_after(decay: float, share: float) -> int:
    """The steps until a trace has fallen to this share."""
    return min(ceil(log(share) / log(decay)), MAX_TRACE) if 0 < decay < 1 else MAX_TRACE
