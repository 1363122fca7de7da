"""The agent behind Q-learning and SARSA.

Each method is a few loops over the lanes. Those that touch the tables stand apart, so that
the arithmetic between them vectorises.
"""

from typing import NamedTuple

from poise.compiled import Block, column, lanes, largest, part, pick
from poise.compiled.random import ACT, draw
from poise.learners.exploration import Exploration, Situation
from poise.learners.rules import Outlook, Rule
from poise.learners.schedules import Schedule
from poise.learners.settings import Blueprint, ValueSettings
from poise.learners.traces import MAX_TRACE, Credit, credit, fades_after
from poise.learners.values import Uncounted, Values, Visits
from poise.settings import setting

# An error this small beside its value is rounding, not learning.
ROUNDING = 1e-14


@part
class TemporalDifference(NamedTuple):
    q: Values
    visits: Visits | Uncounted
    rule: Rule
    exploration: Exploration
    step_size: Schedule
    credit: Credit
    discount: float
    advantage: float

    def act(self, block: Block) -> None:
        self.look(block)
        for lane in lanes(block):
            first = block.age[lane] == 0
            action = self.choose(block, lane, first)
            if self.rule.on_policy() and not first:
                action = block.promised[lane]
            values = column(block.values, lane)
            value = pick(values, action)
            shortfall = largest(values) - value
            block.action[lane] = action
            block.value[lane], block.shortfall[lane] = value, shortfall
            # Watkins's rule: an off-policy trace ends where the agent explores.
            cut = first | ((shortfall > 0) & (not self.rule.on_policy()))
            block.streak[lane] = 0 if cut else block.streak[lane] + 1
            self.mark(block, lane)

    def mark(self, block: Block, lane: int) -> None:
        """Note the slots that this step's error will correct, and by what share of it."""
        for corner in range(len(block.slots)):
            slot = block.entries[corner, lane] * len(block.values) + block.action[lane]
            weight = block.weights[corner, lane]
            visits = self.visits.visit(block.row[lane], slot, weight)
            block.slots[corner, lane] = slot
            block.shares[corner, lane] = weight * self.step_size.at(block.progress[lane], visits)

    def learn(self, block: Block) -> None:
        self.look(block)
        for lane in lanes(block):
            outlook = Outlook(column(block.values, lane), self.choose(block, lane, False))
            if self.rule.on_policy():
                block.promised[lane] = outlook.action
            # Only a true ending is worth nothing. A time limit leaves the future its value.
            worth = self.rule.worth(outlook)
            worth = 0.0 if block.ended[lane] else worth
            target = block.signal[lane] + self.discount * worth
            error = target - self.advantage * block.shortfall[lane] - block.value[lane]
            block.worth[lane], block.error[lane] = worth, error
            changed = abs(error) > ROUNDING * abs(block.value[lane])
            block.quiet[lane] = 0 if changed else block.quiet[lane] + 1
        self.credit.assign(block, self.q, block.slots, block.shares)

    def look(self, block: Block) -> None:
        self.q.read(block, block.values)
        self.visits.read(block, block.counts)

    def choose(self, block: Block, lane: int, first: bool) -> int:
        values, visits = column(block.values, lane), column(block.counts, lane)
        situation = Situation(values, visits, block.progress[lane], first)
        return self.exploration.choose(situation, draw(block.key[lane], block.steps[lane], ACT))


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


def temporal_difference(
    rule: Rule, settings: TemporalDifferenceSettings, plan: Blueprint
) -> TemporalDifference:
    q = plan.table("q", settings.mirror, settings.initial_value)
    decay = settings.discount * settings.trace_decay
    plan.memory.carried("promised", int, below=plan.actions)
    plan.memory.scratch("values counts", float, plan.actions)
    plan.memory.scratch("slots", int, plan.corners)
    plan.memory.scratch("shares", float, plan.corners)
    plan.memory.scratch("value shortfall worth error", float)
    plan.memory.carried("streak", int)
    return TemporalDifference(
        q,
        settings.visits(plan),
        rule,
        settings.explorer(),
        settings.schedule("step_size"),
        credit(plan, "trace", q, decay, settings.trace_length or fades_after(decay, 1e-3)),
        settings.discount,
        settings.advantage,
    )
