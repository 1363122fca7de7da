"""Prioritized sweeping (Moore and Atkeson, 1993): plan backwards from what has changed most.

An update is the full expectation under the learned model, so there is no step size.
"""

from typing import NamedTuple

from poise.agents.behaviour import ROUNDING, Behaviour
from poise.agents.experience import NO_RECORD, Experience, experience, outcomes_setting
from poise.agents.queue import Queue, queue
from poise.agents.settings import AgentSpec, ExploringSettings
from poise.compile import Block, Integers, lanes, part
from poise.compile.numbers import unsigned
from poise.settings import setting


class SweepingSettings(ExploringSettings):
    planning_steps: int = setting(5, "queued states to work on after a real step", ge=0, le=10**4)
    outcomes: int | None = outcomes_setting()


@part
class PrioritizedSweeping(NamedTuple):
    behaviour: Behaviour
    model: Experience
    queue: Queue
    # The records that lead to a state form a chain. Links are one more than a record; 0 ends it.
    first_link: Integers
    next_link: Integers
    discount: float
    planning_steps: int

    def act(self, block: Block) -> None:
        self.behaviour.look(block)
        for lane in lanes(block):
            block.action[lane] = self.behaviour.choose(block, lane, block.age[lane] == 0)
            self.behaviour.mark(block, lane)

    def learn(self, block: Block) -> None:
        for lane in lanes(block):
            row, target = unsigned(block.row[lane]), block.entries[0, lane]
            record = self.model.remember(block, lane, block.slots[0, lane])
            if record != NO_RECORD and not block.ended[lane]:
                self.next_link[row, record] = self.first_link[row, target]
                self.first_link[row, target] = record + 1
        for lane in lanes(block):
            row = unsigned(block.row[lane])
            self.update(block, lane, block.slots[0, lane])
            for _ in range(self.planning_steps):
                if block.queued[lane] == 0:
                    break
                block.queued[lane] -= 1
                self.work_back(block, lane, self.queue.pop(row, block.queued[lane] + 1))

    def work_back(self, block: Block, lane: int, state: int) -> None:
        row = unsigned(block.row[lane])
        link = self.first_link[row, unsigned(state)]
        for _ in range(self.next_link.shape[1]):  # a bound, in case a damaged file has a loop
            if link == 0:
                break
            self.update(block, lane, (link - 1) // self.model.room)
            link = self.next_link[row, unsigned(link - 1)]

    def update(self, block: Block, lane: int, slot: int) -> None:
        row, model, q, total = unsigned(block.row[lane]), self.model, self.behaviour.q, 0.0
        for record in model.records(slot):
            count = model.counts[row, record]
            if count > 0:
                target = model.targets[row, record]
                future = 0.0 if target == model.ending else q.best(row, target)
                total += count * (model.signals[row, record] + self.discount * future)
        state, value = slot // len(block.values), q.slots[row, unsigned(slot)]
        error, before = total / model.tries(row, slot) - value, q.best(row, state)
        if abs(error) > ROUNDING * abs(value):
            q.add(row, slot, error)
            block.quiet[lane] = 0
            change = abs(q.best(row, state) - before)
            if change > 0:
                block.queued[lane] = self.queue.push(row, block.queued[lane], state, change)


def prioritized_sweeping(settings: SweepingSettings, plan: AgentSpec) -> PrioritizedSweeping:
    model, memory = experience(plan, settings.outcomes), plan.memory
    records = model.targets.shape[1]
    memory.carried("queued", int, below=plan.entries + 1)
    return PrioritizedSweeping(
        settings.behaviour(plan),
        model,
        queue(memory, plan.entries),
        memory.integers("model_first_link", plan.entries, below=records + 1),
        memory.integers("model_next_link", records, below=records + 1),
        settings.discount,
        settings.planning_steps,
    )
