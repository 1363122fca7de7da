"""Choosing actions by a table, which every value learner does in the same way."""

from typing import NamedTuple

from poise.agents.exploration import Exploration, Situation
from poise.agents.schedules import Schedule
from poise.agents.values import Uncounted, Values, Visits
from poise.compile import Block, column, part

# An error this small beside its value is rounding, not learning.
ROUNDING = 1e-14


@part
class Behaviour(NamedTuple):
    q: Values
    visits: Visits | Uncounted
    exploration: Exploration
    step_size: Schedule
    gain: float  # how much of an update a weight of 1 takes

    def look(self, block: Block) -> None:
        self.q.read(block, block.values)
        self.visits.read(block, block.counts)

    def situation(self, block: Block, lane: int, first: bool) -> Situation:
        values, visits = column(block.values, lane), column(block.counts, lane)
        return Situation(values, visits, block.progress[lane], first)

    def choose(self, block: Block, lane: int, first: bool) -> int:
        return self.exploration.choose(self.situation(block, lane, first), block.luck[lane])

    def mark(self, block: Block, lane: int) -> None:
        """Note the slots that this step's error will correct, and by what share of it."""
        for corner in range(len(block.slots)):
            slot = block.entries[corner, lane] * len(block.values) + block.action[lane]
            weight = block.weights[corner, lane] * self.gain
            visits = self.visits.visit(block.row[lane], slot, weight)
            block.slots[corner, lane] = slot
            block.shares[corner, lane] = weight * self.step_size.at(block.progress[lane], visits)

    def stir(self, block: Block, lane: int, error: float, value: float) -> None:
        """End the count of quiet steps, if this error changes anything."""
        block.quiet[lane] = 0 if abs(error) > ROUNDING * abs(value) else block.quiet[lane]
