"""The agent of every rule that differs only in what it takes the next state to be worth."""

from functools import partial
from typing import NamedTuple, Protocol

from poise.agents.agent import AgentSpec, Change, Learner, Traits, Transition, moves
from poise.agents.behaviour import Behaviour, Outlook
from poise.agents.centering import Centering, Uncentered, centering
from poise.agents.settings import ValueSettings
from poise.agents.traces import MAX_TRACE, Credit, credit, fades_after
from poise.agents.values import Values
from poise.compile import Context, Switch, Vector, largest, part, switch
from poise.compile.tuples import item
from poise.features.features import Location
from poise.settings import setting


class Rule(Protocol):
    def worth(self, outlook: Outlook) -> float: ...

    def on_policy(self) -> bool:
        """Whether the rule values its own exploring behaviour.

        If so, the agent takes the outlook's action next, and exploring does not cut its traces.
        """


class TemporalDifferenceSettings(ValueSettings):
    trace_decay: float = setting(0.0, "lambda; 0 is one-step learning", aid=True, ge=0, le=1)
    trace_length: int | None = setting(
        None,
        "where a trace is cut; unless set, where it falls under 0.001",
        "steps",
        aid=True,
        needs="trace_decay",
        ge=1,
        le=MAX_TRACE,
    )
    advantage: float = setting(
        0.0, "lower a target by this share of its action gap", aid=True, ge=0, lt=1
    )
    centering: bool = setting(False, "learn the values' common part all at once", aid=True)

    def credit(self, spec: AgentSpec, name: str, table: Values) -> Credit:
        decay = self.discount * self.trace_decay
        return credit(spec, name, table, decay, self.trace_length or fades_after(decay, 1e-3))


@part
class TemporalDifference(NamedTuple):
    behaviour: Behaviour
    rule: Rule
    weighs: Switch  # the rule may read the outlook's chances
    credit: Credit
    discount: float
    advantage: float
    widens_gaps: Switch
    centering: Centering | Uncentered

    @classmethod
    def memory(
        cls, settings: TemporalDifferenceSettings, spec: AgentSpec, rule: Rule
    ) -> "TemporalDifference":
        behaviour, advantage = settings.behaviour(spec), settings.advantage
        traces = settings.credit(spec, "trace", behaviour.q)
        spec.memory.integers("next_action", below=spec.actions)
        weighs = not hasattr(rule, "weighs") or rule.weighs()
        aids = advantage, switch(advantage), centering(spec, settings.centering)
        return cls(behaviour, rule, switch(weighs), traces, settings.discount, *aids)

    def policy(self, state: Location) -> Vector:
        return self.behaviour.q.at(state)

    def act(self, values: Vector, state: Location, now: Context) -> int:
        return self.behaviour.choose(values, state, now)

    def foresees(self) -> bool:
        return self.rule.on_policy()

    def foresee(self, values: Vector, state: Location, now: Context) -> tuple[int, float]:
        outlook = self.behaviour.outlook(values, state, now, self.weighs.on())
        return outlook.action, self.rule.worth(outlook)

    def update(self, step: Transition, now: Context) -> Change:
        q, there = self.behaviour.q, step.next_state
        worth = step.worth if self.foresees() else self.foresee(q.at(there), there, now)[1]
        blended = len(step.state[0]) > 1  # and so slower to read again
        value = item(step.values, step.action) if blended else q.of(step.state, step.action)
        gap = largest(step.values) - value
        error, next_value = self.target(step, worth, gap) - value, step.continues * worth
        visit = self.behaviour.visit(step.state, step.action, error, now)
        self.credit.assign(q, visit, error, self.cuts(gap, now))
        size = sum(visit.sizes)
        self.centering.take(q, size * error, self.discount * step.continues)
        return Change(moves(error, value), value, next_value, gap, error, size)

    def target(self, step: Transition, worth: float, action_gap: float) -> float:
        target = step.reward + self.discount * step.continues * worth
        return target - self.advantage * action_gap if self.widens_gaps.on() else target

    def cuts(self, action_gap: float, now: Context) -> bool:
        """A trace ends with its episode, and where an off-policy agent explores (Watkins)."""
        return (now.age == 0) | ((action_gap > 0) & (not self.rule.on_policy()))


def learner_with(rule: Rule, name: str, title: str, about: str, target: str) -> Learner:
    memory, traits = partial(TemporalDifference.memory, rule=rule), Traits(bool(rule.on_policy()))
    return Learner(name, title, about, TemporalDifferenceSettings, memory, traits, target)
