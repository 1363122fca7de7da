"""Every-visit Monte Carlo control: when an episode is over, each step learns its whole return."""

from typing import NamedTuple

from poise.agents.behaviour import Behaviour
from poise.agents.settings import AgentSpec, ValueSettings
from poise.compile import Block, Floats, Integers, column, lanes, part, pick


@part
class MonteCarlo(NamedTuple):
    behaviour: Behaviour
    discount: float
    slots: Integers  # seeds x steps x corners
    weights: Floats
    signals: Floats  # seeds x steps

    def act(self, block: Block) -> None:
        self.behaviour.look(block)
        for lane in lanes(block):
            action = block.action[lane] = self.behaviour.choose(block, lane, block.age[lane] == 0)
            row, age = block.row[lane], min(block.age[lane], self.signals.shape[1] - 1)
            for corner in range(len(block.entries)):
                self.slots[row, age, corner] = (
                    block.entries[corner, lane] * len(block.values) + action
                )
                self.weights[row, age, corner] = block.weights[corner, lane]

    def learn(self, block: Block) -> None:
        for lane in lanes(block):
            age = min(block.age[lane], self.signals.shape[1])
            self.signals[block.row[lane], age - 1] = block.signal[lane]
            if block.over[lane]:
                self.look_back(block, lane, age)

    def look_back(self, block: Block, lane: int, length: int) -> None:
        behaviour, row, gain = self.behaviour, block.row[lane], 0.0
        if not block.ended[lane]:  # a time limit is not an ending: the table stands in for the rest
            behaviour.look(block)
            gain = pick(column(block.values, lane), behaviour.choose(block, lane, False))
        for age in range(length - 1, -1, -1):
            gain = self.signals[row, age] + self.discount * gain
            slots, weights, value = self.slots[row, age], self.weights[row, age], 0.0
            for corner in range(len(block.entries)):
                value += weights[corner] * behaviour.q.slots[row, slots[corner]]
            for corner in range(len(block.entries)):
                weight = weights[corner] * behaviour.gain
                visits = behaviour.visits.visit(row, slots[corner], weight)
                share = weight * behaviour.step_size.at(block.progress[lane], visits)
                behaviour.q.add(row, slots[corner], share * (gain - value))
            behaviour.stir(block, lane, gain - value, value)


def monte_carlo(settings: ValueSettings, plan: AgentSpec) -> MonteCarlo:
    memory, shape = plan.memory, (plan.episode_steps, plan.corners)
    return MonteCarlo(
        settings.behaviour(plan),
        settings.discount,
        memory.integers("episode_slots", *shape, below=plan.entries * plan.actions),
        memory.floats("episode_weights", *shape),
        memory.floats("episode_signals", plan.episode_steps),
    )
