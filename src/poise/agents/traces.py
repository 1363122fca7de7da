"""Which past steps an error corrects."""

from math import ceil, log
from typing import Any, NamedTuple, Protocol

from poise.agents.settings import AgentSpec
from poise.agents.values import Values
from poise.compile import Block, Floats, Integers, lanes, part
from poise.compile.numbers import unsigned

MAX_TRACE = 10_000
GAP = 32  # unused items between seeds' rings, so that cores do not fight over a cache line


class Credit(Protocol):
    def assign(self, block: Block, table: Values, slots: Any, shares: Any) -> None:
        """Add each lane's `error`, by these shares, to these slots of the latest step."""


@part
class OneStep(NamedTuple):
    def assign(self, block: Block, table: Values, slots: Any, shares: Any) -> None:
        for lane in lanes(block):
            row, error = block.row[lane], block.error[lane]
            for corner in range(len(block.entries)):
                table.add(row, slots[corner, lane], error * shares[corner, lane])


@part
class Traces(NamedTuple):
    """Accumulating eligibility traces, kept as a ring of the latest steps.

    They reach back over a lane's `streak`: the steps since the agent last cut them.
    """

    decay: float
    length: int
    slots: Integers  # seeds x steps x corners
    shares: Floats

    def assign(self, block: Block, table: Values, slots: Any, shares: Any) -> None:
        for lane in lanes(block):
            row, error = unsigned(block.row[lane]), block.error[lane]
            old_slots, old_shares = self.slots[row], self.shares[row]
            at = unsigned(block.steps[lane]) % unsigned(self.length)
            for corner in range(len(block.entries)):
                old_slots[at, corner] = slots[corner, lane]
                old_shares[at, corner] = shares[corner, lane]
            for _ in range(min(block.streak[lane] + 1, self.length)):
                for corner in range(len(block.entries)):
                    table.add(row, old_slots[at, corner], error * old_shares[at, corner])
                error *= self.decay
                at = unsigned((at or unsigned(self.length)) - 1)


def credit(plan: AgentSpec, name: str, table: Values, decay: float, length: int) -> Credit:
    if not decay:
        return OneStep()
    shape = length + ceil(GAP / plan.corners), plan.corners
    slots = plan.memory.integers(f"{name}_slots", *shape, below=table.slots.shape[1])
    return Traces(decay, length, slots, plan.memory.floats(f"{name}_shares", *shape))


def fades_after(decay: float, share: float) -> int:
    """The steps until a trace has fallen to this share."""
    return min(ceil(log(share) / log(decay)), MAX_TRACE) if 0 < decay < 1 else MAX_TRACE
