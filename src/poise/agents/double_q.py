"""Double Q-learning (van Hasselt, 2010): one table picks the next action, and the other values it.

The two are kept as their mean `q` and half their difference, so `q` means what it always does.
"""

from poise.agents.agent import Agent, AgentSpec, Change, Learner, Transition, changed, moves
from poise.agents.exploration import any_from
from poise.agents.n_step import waiting
from poise.agents.pseudocode import Lines, choice, correction, episodes, table
from poise.agents.q_learning import QLearning
from poise.agents.temporal_difference import (
    TemporalDifference,
    TemporalDifferenceSettings,
    one_step,
)
from poise.agents.traces import Credit
from poise.agents.values import Values
from poise.compile import Context, Vector, inline, largest, members, put
from poise.compile.tuples import item
from poise.features.features import Location
from poise.language import tr
from poise.settings import Given


class DoubleQ(TemporalDifference):
    Settings = TemporalDifferenceSettings

    gap: Values
    gap_credit: Credit

    @classmethod
    def memory(cls, settings: TemporalDifferenceSettings, spec: AgentSpec) -> Agent:
        mean, gap = one_step(QLearning(), settings, spec), spec.table("q_gap", settings.mirror)
        traces = settings.credit(spec, "gap_trace", gap)
        return waiting(cls(**members(mean), gap=gap, gap_credit=traces), settings, spec)

    def worth(self, step: Transition, now: Context) -> float:
        return self.valued(step.next_state, now)

    def learn(self, step: Transition, worth: float, now: Context) -> Change:
        q, side = self.behaviour.q, coin(now)
        mean = q.of(step.state, step.action)
        value = mean + side * self.gap.of(step.state, step.action)
        action_gap = largest(step.values) - mean
        error = self.target(step, worth, action_gap) - value
        visit = self.behaviour.visit(step.state, step.action, error, now)
        cut = self.cuts(action_gap, now)
        self.credit.assign(q, visit, error / 2, cut)
        self.gap_credit.assign(self.gap, visit, side * error / 2, cut)
        self.centering.take(q, sum(visit.sizes) * error / 2, self.discount * step.continues)
        return changed(moves(error, value))

    def onward(self, step: Transition, worth: float, now: Context) -> float:
        """What follows counts only if the table that learns would have taken this action."""
        own = self.table(step.state, coin(now))
        if item(own, step.action) < largest(own):
            return self.valued(step.state, now)
        return self.target(step, worth, 0.0)

    def valued(self, state: Location, now: Context) -> float:
        own, other = self.table(state, coin(now)), self.table(state, -coin(now))
        return item(other, any_from(own, largest(own), now))

    def table(self, state: Location, side: float) -> Vector:
        means, gaps, values = self.policy(state), self.gap.at(state), self.gap.vectors.fresh()
        for action in range(len(values)):
            values = put(values, action, means[action] + side * gaps[action])
        return values


@inline
def coin(now: Context) -> float:
    """1 or -1. The table that learns from this step is `q + coin * gap`."""
    return 1.0 - 2 * now.below(2, 0)


def pseudocode(settings: Given) -> Lines:
    coin = tr("By a coin, call one of the two tables $A$ and the other $B$")
    steps = correction(settings, r"B(s', \mathrm{argmax}\,Q(s', \cdot))", on_policy=False)
    update = [coin, *(line.replace("Q", "A") for line in steps)]
    twice = tr("Keep two such tables, and let $Q$ be their mean")
    return [table(settings), twice, *episodes(choice(settings), update)]


LEARNER = Learner.of(DoubleQ, "double-q", "Double Q", "Q-learning without its maximisation bias")
