"""The agent of every rule that differs only in what it takes the next state to be worth."""

from functools import partial
from typing import Protocol

from poise.agents.agent import Agent, AgentSpec, Change, Learner, Traits, Transition, moves
from poise.agents.behaviour import Outlook
from poise.agents.centering import Uncentered, centering
from poise.agents.n_step import Bootstrapping, n_steps_setting, waiting
from poise.agents.settings import ValueSettings
from poise.agents.traces import MAX_TRACE, Credit, Kind, credit, fades_after
from poise.agents.values import Values, scaled
from poise.compile import Context, Switch, Vector, largest, switch
from poise.compile.tuples import item
from poise.errors import PoiseError
from poise.features.features import Location
from poise.settings import Settings, setting


class Rule(Protocol):
    def worth(self, outlook: Outlook) -> float: ...

    def on_policy(self) -> bool:
        """Whether the rule values its own exploring behaviour.

        If so, the agent takes the outlook's action next, and exploring does not cut its traces.
        """


class TargetSettings(Settings):
    """How far ahead a target looks."""

    n_steps: int = n_steps_setting(needs="not trace_decay")
    trace_decay: float = setting(0.0, "lambda; 0 is one-step learning", aid=True, ge=0, le=1)
    traces: Kind = setting(
        "accumulating", "accumulating, replacing or true-online", needs="trace_decay"
    )
    trace_length: int | None = setting(
        None,
        "where a trace is cut; unless set, where it falls under 0.001",
        "steps",
        aid=True,
        needs="trace_decay",
        ge=1,
        le=MAX_TRACE,
    )
    centering: bool = setting(False, "learn the values' common part all at once", aid=True)


class TemporalDifferenceSettings(TargetSettings, ValueSettings):
    advantage: float = setting(
        0.0, "lower a target by this share of its action gap", aid=True, ge=0, lt=1
    )

    def credit(self, spec: AgentSpec, name: str, table: Values) -> Credit:
        decay = self.discount * self.trace_decay
        length = self.trace_length or fades_after(decay, 1e-3)
        return credit(spec, name, table, decay, length, self.traces)


class TemporalDifference(Bootstrapping):
    rule: Rule
    weighs: Switch  # the rule may read the outlook's chances
    credit: Credit
    advantage: float
    widens_gaps: Switch
    centering: Uncentered

    def foresees(self) -> bool:
        return self.rule.on_policy()

    def foresee(self, values: Vector, state: Location, now: Context) -> tuple[int, float]:
        outlook = self.behaviour.outlook(values, state, now, self.weighs.on())
        return outlook.action, self.rule.worth(outlook)

    def worth(self, step: Transition, now: Context) -> float:
        there = step.next_state
        if self.foresees():
            return step.worth
        return self.foresee(self.behaviour.q.at(there), there, now)[1]

    def learn(self, step: Transition, worth: float, now: Context) -> Change:
        q, blended = self.behaviour.q, len(step.state[0]) > 1  # and so slower to read again
        value = item(step.values, step.action) if blended else q.of(step.state, step.action)
        gap = largest(step.values) - value
        error, next_value = self.target(step, worth, gap) - value, step.continues * worth
        visit = self.behaviour.visit(step.state, step.action, step.ratio * error, now)
        if step.ratio != 1:
            visit = scaled(visit, step.ratio)
            self.credit.scale(step.ratio)
        self.credit.assign(q, visit, error, self.cuts(gap, now))
        self.credit.expect(worth)
        size = sum(visit.sizes)
        self.centering.take(q, size * error, self.discount * step.continues)
        return Change(moves(error, value), value, next_value, gap, error, size)

    def onward(self, step: Transition, worth: float, now: Context) -> float:
        value = item(step.values, step.action)
        gap = largest(step.values) - value
        if self.strays(gap):
            return self.foresee(step.values, step.state, now)[1]
        target = self.target(step, worth, gap)
        return target if step.ratio == 1 else value + step.ratio * (target - value)

    def target(self, step: Transition, worth: float, action_gap: float) -> float:
        target = step.reward - self.centering.offset() + self.discount * step.continues * worth
        return target - self.advantage * action_gap if self.widens_gaps.on() else target

    def strays(self, action_gap: float) -> bool:
        """What follows an exploring action says nothing of the greedy policy (Watkins)."""
        return (action_gap > 0) & (not self.rule.on_policy())

    def cuts(self, action_gap: float, now: Context) -> bool:
        return (now.age == 0) | self.strays(action_gap)


def one_step(rule: Rule, given: Settings, spec: AgentSpec) -> TemporalDifference:
    """Of its settings, those that are not given are off."""
    settings = TemporalDifferenceSettings.pick(given.in_force())
    behaviour, advantage = settings.behaviour(spec), settings.advantage
    if settings.traces == "true-online" and (spec.off_policy or not hasattr(rule, "samples")):
        raise PoiseError("true-online traces are for SARSA, and for on-policy prediction")
    traces = settings.credit(spec, "trace", behaviour.q)
    spec.memory.integers("next_action", below=spec.actions)
    weighs = not hasattr(rule, "weighs") or rule.weighs()
    aids = advantage, switch(advantage), centering(spec, settings.centering)
    return TemporalDifference(behaviour, settings.discount, rule, switch(weighs), traces, *aids)


def agent_with(rule: Rule, settings: Settings, spec: AgentSpec) -> Agent:
    return waiting(one_step(rule, settings, spec), settings, spec)


def learner_with(rule: Rule, name: str, title: str, about: str, target: str) -> Learner:
    memory, traits = partial(agent_with, rule), Traits(bool(rule.on_policy()))
    return Learner(name, title, about, TemporalDifferenceSettings, memory, traits, target)
