"""Dyna-Q (Sutton, 1990): after each real step, Q-learning on some that are drawn from memory."""

from typing import NamedTuple

from poise.agents.experience import Experience, experience, outcomes_setting
from poise.agents.rules import QLearning
from poise.agents.settings import AgentSpec, ValueSettings
from poise.agents.temporal_difference import (
    TemporalDifference,
    TemporalDifferenceSettings,
    temporal_difference,
)
from poise.compile import Block, Integers, lanes, part
from poise.compile.numbers import unsigned
from poise.compile.random import PLAN, below, draw, split, uniform
from poise.settings import setting


class DynaSettings(ValueSettings):
    planning_steps: int = setting(5, "remembered steps to replay after a real one", ge=0, le=10**4)
    outcomes: int | None = outcomes_setting()


@part
class Dyna(NamedTuple):
    direct: TemporalDifference
    model: Experience
    tried: Integers  # seeds x slots: a list of the slots that have been taken
    planning_steps: int

    def act(self, block: Block) -> None:
        self.direct.act(block)

    def learn(self, block: Block) -> None:
        self.direct.learn(block)
        for lane in lanes(block):
            slot, known = block.slots[0, lane], block.known[lane]
            record = self.model.remember(block, lane, slot)
            if record == slot * self.model.room and known < self.tried.shape[1]:
                self.tried[block.row[lane], known], block.known[lane] = slot, known + 1
            luck = draw(block.key[lane], block.steps[lane], PLAN)
            for turn in range(self.planning_steps):
                self.replay(block, lane, split(luck, turn))

    def replay(self, block: Block, lane: int, luck: int) -> None:
        row, model, behaviour = unsigned(block.row[lane]), self.model, self.direct.behaviour
        slot = self.tried[row, unsigned(below(luck, block.known[lane]))]
        tries = model.tries(row, slot)
        record, left = unsigned(slot * model.room), uniform(luck) * tries
        for _ in range(model.room - 1):
            left -= model.counts[row, record]
            record = unsigned(record + unsigned(left >= 0))
        target = model.targets[row, record]
        future = 0.0 if target == model.ending else behaviour.q.best(row, target)
        value = behaviour.q.slots[row, unsigned(slot)]
        error = model.signals[row, record] + self.direct.discount * future - value
        behaviour.q.add(row, slot, behaviour.step_size.at(block.progress[lane], tries) * error)
        behaviour.stir(block, lane, error, value)


def dyna(settings: DynaSettings, plan: AgentSpec) -> Dyna:
    model, slots = experience(plan, settings.outcomes), plan.entries * plan.actions
    one_step = TemporalDifferenceSettings.pick(settings.model_dump())
    plan.memory.carried("known", int, below=slots + 1)
    tried = plan.memory.integers("model_tried", slots, below=slots)
    return Dyna(
        temporal_difference(QLearning(), one_step, plan), model, tried, settings.planning_steps
    )
