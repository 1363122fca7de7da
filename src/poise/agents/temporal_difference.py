"""The agent behind Q-learning, SARSA and any rule of their kind.

Each method is a few loops over the lanes. Those that touch the tables stand apart, so that
the arithmetic between them vectorises.
"""

from typing import NamedTuple

from poise.agents.behaviour import Behaviour
from poise.agents.rules import Outlook, Rule
from poise.agents.settings import AgentSpec, ValueSettings
from poise.agents.traces import MAX_TRACE, Credit, credit, fades_after
from poise.agents.values import Values
from poise.compile import Block, column, lanes, largest, part, pick
from poise.settings import setting


@part
class TemporalDifference(NamedTuple):
    behaviour: Behaviour
    rule: Rule
    credit: Credit
    discount: float
    advantage: float

    def act(self, block: Block) -> None:
        self.behaviour.look(block)
        for lane in lanes(block):
            first = block.age[lane] == 0
            action = self.behaviour.choose(block, lane, first)
            if self.rule.on_policy() and not first:
                action = block.promised[lane]
            values = column(block.values, lane)
            value = pick(values, action)
            shortfall = largest(values) - value
            block.action[lane] = action
            block.value[lane], block.shortfall[lane] = value, shortfall
            # Watkins's rule: an off-policy trace ends where the agent explores.
            cut = first | ((shortfall > 0) & (not self.rule.on_policy()))
            block.streak[lane] = (block.streak[lane] + 1) * (not cut)
            self.behaviour.mark(block, lane)

    def learn(self, block: Block) -> None:
        self.behaviour.look(block)
        for lane in lanes(block):
            # The compiler drops whatever the rule does not read.
            situation = self.behaviour.situation(block, lane, False)
            action = self.behaviour.choose(block, lane, False)
            chances = self.behaviour.exploration.chances(situation)
            if self.rule.on_policy():
                block.promised[lane] = action
            self.settle(block, lane, self.rule.worth(Outlook(situation.values, action, chances)))
        self.credit.assign(block, self.behaviour.q, block.slots, block.shares)

    def settle(self, block: Block, lane: int, worth: float) -> None:
        """Work out a lane's error, given what its next state is worth."""
        # Only a true ending is worth nothing. A time limit leaves the future its value.
        worth = 0.0 if block.ended[lane] else worth
        target = block.signal[lane] + self.discount * worth
        error = target - self.advantage * block.shortfall[lane] - block.value[lane]
        block.worth[lane], block.error[lane] = worth, error
        self.behaviour.stir(block, lane, error, block.value[lane])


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
        0.0, "lower a target by this share of its action's shortfall", aid=True, ge=0, lt=1
    )

    def credit(self, plan: AgentSpec, name: str, table: Values) -> Credit:
        decay = self.discount * self.trace_decay
        return credit(plan, name, table, decay, self.trace_length or fades_after(decay, 1e-3))


def temporal_difference(
    rule: Rule, settings: TemporalDifferenceSettings, plan: AgentSpec
) -> TemporalDifference:
    behaviour = settings.behaviour(plan)
    plan.memory.carried("promised", int, below=plan.actions)
    plan.memory.carried("streak", int)
    plan.memory.scratch("value shortfall worth error", float)
    traces = settings.credit(plan, "trace", behaviour.q)
    return TemporalDifference(behaviour, rule, traces, settings.discount, settings.advantage)
