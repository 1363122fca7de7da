"""A step size for each entry, from its own errors (after Schaul, Zhang and LeCun, 2013).

Errors that share a sign show a value that lags, and it takes large steps. Errors that cancel are
noise, and it takes their mean. Only ratios of errors count, so the rewards' size does not.
"""

from math import inf
from typing import NamedTuple

from poise.agents.agent import AgentSpec
from poise.compile import Floats, part
from poise.compile.numbers import unsigned

VISITS, MEMORY, MEAN, SQUARE = range(4)
SHORTEST = 8  # memory, in errors: among fewer, any would look like a trend
LEAST, DELAY = 6, 5  # the factor is never under LEAST / (DELAY + visits)


@part
class Unadapted(NamedTuple):
    def factor(self, slot: int, error: float) -> float:
        return 1.0


@part
class Adaptation(NamedTuple):
    records: Floats  # slots x 4

    def factor(self, slot: int, error: float) -> float:
        """Take in an error, and return the share of the step size to correct it by."""
        own = self.records[unsigned(slot)]
        memory = max(own[MEMORY] + 1, SHORTEST)
        share = 1 / memory
        mean, square = (
            own[MEAN] + share * (error - own[MEAN]),
            own[SQUARE] + share * (error * error - own[SQUARE]),
        )
        trend = min(mean * mean / square, 1.0) if 0 < square < inf else 0.0
        own[VISITS], own[MEMORY], own[MEAN], own[SQUARE] = (
            own[VISITS] + 1,
            (1 - trend) * memory,
            mean,
            square,
        )
        return float(max(trend, LEAST / (DELAY + own[VISITS])))


def adaptation(spec: AgentSpec, on: bool) -> Adaptation | Unadapted:
    if not on:
        return Unadapted()
    return Adaptation(spec.memory.floats("errors", spec.entries * spec.actions, 4))
