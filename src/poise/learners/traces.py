"""Which past steps an error corrects."""

from typing import NamedTuple, Protocol

from poise.compiled import Block, Floats, Integers, Memory, lanes, part
from poise.compiled.random import unsigned
from poise.learners.values import Values


class Credit(Protocol):
    def assign(self, block: Block, q: Values) -> None:
        """Spread each lane's `error` over the table."""


@part
class OneStep(NamedTuple):
    def assign(self, block: Block, q: Values) -> None:
        for lane in lanes(block):
            row, error = block.row[lane], block.error[lane]
            for corner in range(len(block.slots)):
                q.add(row, block.slots[corner, lane], error * block.shares[corner, lane])


@part
class Traces(NamedTuple):
    """Accumulating eligibility traces, kept as a ring of the latest steps."""

    decay: float  # discount x lambda
    slots: Integers  # seeds x steps x corners
    shares: Floats

    def assign(self, block: Block, q: Values) -> None:
        length, corners = self.slots.shape[1], len(block.slots)
        for lane in lanes(block):
            row, error = unsigned(block.row[lane]), block.error[lane]
            slots, shares = self.slots[row], self.shares[row]
            at = block.trace_head[lane] + 1 if block.trace_head[lane] + 1 < length else 0
            depth = 1 if block.fresh[lane] else min(block.trace_depth[lane] + 1, length)
            block.trace_head[lane], block.trace_depth[lane] = at, depth
            for corner in range(corners):
                slots[unsigned(at), corner] = block.slots[corner, lane]
                shares[unsigned(at), corner] = block.shares[corner, lane]
            for _ in range(depth):
                for corner in range(corners):
                    q.add(row, slots[unsigned(at), corner], error * shares[unsigned(at), corner])
                error *= self.decay
                at = at - 1 if at else length - 1


def traces(memory: Memory, decay: float, length: int, corners: int, slots: int) -> Traces:
    memory.carried("trace_head", int, below=length)
    memory.carried("trace_depth", int, below=length + 1)
    return Traces(
        decay,
        memory.integers("trace_slots", length, corners, below=slots),
        memory.floats("trace_shares", length, corners),
    )
