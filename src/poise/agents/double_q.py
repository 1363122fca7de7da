"""Double Q-learning (van Hasselt, 2010): one table picks the next action, and the other values it.

The two are kept as their mean `q` and half their difference, so `q` means what it always does.
"""

from typing import NamedTuple

from poise.agents.exploration import any_from
from poise.agents.rules import QLearning
from poise.agents.settings import AgentSpec
from poise.agents.temporal_difference import (
    TemporalDifference,
    TemporalDifferenceSettings,
    temporal_difference,
)
from poise.agents.traces import Credit
from poise.agents.values import Values
from poise.compile import Block, column, lanes, largest, part, pick, put
from poise.compile.random import PLAN, draw


@part
class DoubleQ(NamedTuple):
    mean: TemporalDifference
    gap: Values
    gap_credit: Credit

    def act(self, block: Block) -> None:
        self.mean.act(block)
        self.gap.read(block, block.gaps)
        for lane in lanes(block):
            # The table to update is q + side * gap.
            coin = draw(block.key[lane], block.steps[lane], PLAN) >> 63
            side = block.side[lane] = 1.0 - 2 * coin
            block.value[lane] += side * pick(column(block.gaps, lane), block.action[lane])

    def learn(self, block: Block) -> None:
        behaviour = self.mean.behaviour
        behaviour.look(block)
        self.gap.read(block, block.gaps)
        for lane in lanes(block):
            self.mean.settle(block, lane, self.worth(block, lane))
            block.error[lane] /= 2
        self.mean.credit.assign(block, behaviour.q, block.slots, block.shares)
        for lane in lanes(block):
            block.error[lane] *= block.side[lane]
        self.gap_credit.assign(block, self.gap, block.slots, block.shares)

    def worth(self, block: Block, lane: int) -> float:
        own = other = column(block.values, lane)
        for action in range(len(own)):
            gap = block.side[lane] * block.gaps[action, lane]
            own = put(own, action, own[action] + gap)
            other = put(other, action, other[action] - gap)
        luck = draw(block.key[lane], block.steps[lane], PLAN)
        return pick(other, any_from(own, largest(own), luck))


def double_q(settings: TemporalDifferenceSettings, plan: AgentSpec) -> DoubleQ:
    mean = temporal_difference(QLearning(), settings, plan)
    gap = plan.table("q_gap", settings.mirror)
    plan.memory.scratch("gaps", float, plan.actions)
    plan.memory.scratch("side", float)
    return DoubleQ(mean, gap, settings.credit(plan, "gap_trace", gap))
