"""Reward centering (Naik and others, 2024), kept in the table so that its values stay true.

Where episodes do not end, all values share a constant of about the mean reward / (1 - discount).
One entry at a time, that is slow to learn, and meanwhile the most visited action looks the best.
So from time to time the whole table is shifted, by what its changes would add up to in the end.
"""

from poise.agents.agent import AgentSpec
from poise.agents.values import Values
from poise.compile import Floats, Part

CHANGE, DUE, STEPS, LEAK = range(4)


class Uncentered(Part):
    def offset(self) -> float:
        """What is taken off each reward."""
        return 0.0

    def take(self, table: Values, change: float, onward: float) -> None:
        """Hear of a change. `onward` is the weight that its target gave to the next state."""


class Centering(Uncentered):
    sums: Floats

    def take(self, table: Values, change: float, onward: float) -> None:
        sums, slots = self.sums, table.slots
        sums[CHANGE] += change
        sums[STEPS] += 1
        sums[LEAK] += 1 - onward
        if sums[STEPS] >= sums[DUE] + len(slots) and sums[LEAK] > 0:
            shift = sums[CHANGE] / len(slots) * (sums[STEPS] / sums[LEAK] - 1)
            sums[CHANGE], sums[DUE] = 0.0, sums[STEPS]
            for slot in range(len(slots)):
                slots[slot] += shift


def centering(spec: AgentSpec, on: bool) -> Uncentered:
    return Centering(spec.memory.floats("centering", 4)) if on else Uncentered()
