"""Double Q-learning (van Hasselt, 2010): one table picks the next action, and the other values it.

The two are kept as their mean `q` and half their difference, so `q` means what it always does.
"""

from typing import NamedTuple

from poise.agents.agent import AgentSpec, Change, Learner, Transition, changed, moves
from poise.agents.exploration import any_from
from poise.agents.q_learning import QLearning
from poise.agents.temporal_difference import TemporalDifference, TemporalDifferenceSettings
from poise.agents.traces import Credit
from poise.agents.values import Values
from poise.compile import Context, Vector, largest, part, put
from poise.compile.tuples import item
from poise.features.features import Location


@part
class DoubleQ(NamedTuple):
    mean: TemporalDifference
    gap: Values
    gap_credit: Credit

    @classmethod
    def memory(cls, settings: TemporalDifferenceSettings, spec: AgentSpec) -> "DoubleQ":
        mean = TemporalDifference.memory(settings, spec, QLearning())
        gap = spec.table("q_gap", settings.mirror)
        return cls(mean, gap, settings.credit(spec, "gap_trace", gap))

    def policy(self, state: Location) -> Vector:
        return self.mean.policy(state)

    def act(self, values: Vector, state: Location, now: Context) -> int:
        return self.mean.act(values, state, now)

    def update(self, step: Transition, now: Context) -> Change:
        q, side = self.mean.behaviour.q, 1.0 - 2 * now.below(2, 0)  # q + side * gap learns
        own, other = self.table(step.next_state, side), self.table(step.next_state, -side)
        worth = item(other, any_from(own, largest(own), now))
        mean = q.of(step.state, step.action)
        value, action_gap = (
            mean + side * self.gap.of(step.state, step.action),
            largest(step.values) - mean,
        )
        error = self.mean.target(step, worth, action_gap) - value
        visit = self.mean.behaviour.visit(step.state, step.action, error, now)
        cut = self.mean.cuts(action_gap, now)
        self.mean.credit.assign(q, visit, error / 2, cut)
        self.gap_credit.assign(self.gap, visit, side * error / 2, cut)
        self.mean.centering.take(
            q, sum(visit.sizes) * error / 2, self.mean.discount * step.continues
        )
        return changed(moves(error, value))

    def table(self, state: Location, side: float) -> Vector:
        means, gaps, values = self.policy(state), self.gap.at(state), self.gap.vectors.fresh()
        for action in range(len(values)):
            values = put(values, action, means[action] + side * gaps[action])
        return values


LEARNER = Learner(
    "double-q",
    "Double Q",
    "Q-learning without its maximisation bias",
    TemporalDifferenceSettings,
    DoubleQ.memory,
)
