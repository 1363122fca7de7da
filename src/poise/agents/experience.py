"""A learned model: for each slot, how often each next state followed, and the mean reward.

A slot has room for a fixed number of different outcomes. Outcome k of slot s is record
`s * room + k`.
"""

from typing import Any, NamedTuple

from poise.agents.settings import AgentSpec
from poise.compile import Block, Floats, Integers, part
from poise.compile.numbers import unsigned
from poise.errors import PoiseError
from poise.settings import setting

NO_RECORD = -1


def outcomes_setting() -> Any:
    about = "different outcomes remembered for each action; unless set, all that a finite task has"
    return setting(None, about, ge=1, le=10_000)


@part
class Experience(NamedTuple):
    room: int
    ending: int  # stands for the next state when there is none
    targets: Integers  # seeds x records
    counts: Floats
    signals: Floats

    def remember(self, block: Block, lane: int, slot: int) -> int:
        """Take in the latest step. Return its record if that is new, and else NO_RECORD."""
        row = unsigned(block.row[lane])
        target = self.ending if block.ended[lane] else block.entries[0, lane]
        for record in range(slot * self.room, (slot + 1) * self.room):
            count = self.counts[row, record]
            if count == 0 or self.targets[row, record] == target:
                self.targets[row, record], self.counts[row, record] = target, count + 1
                surprise = block.signal[lane] - self.signals[row, record]
                self.signals[row, record] += surprise / (count + 1)
                return record if count == 0 else NO_RECORD
        return NO_RECORD

    def records(self, slot: int) -> range:
        return range(unsigned(slot * self.room), unsigned(slot * self.room + self.room))

    def tries(self, row: int, slot: int) -> float:
        total = 0.0
        for record in self.records(slot):
            total += self.counts[row, record]
        return total


def experience(plan: AgentSpec, outcomes: int | None) -> Experience:
    if plan.corners > 1:
        raise PoiseError("a model of single states needs table=cells: a grid or tiles blend them")
    room, memory = outcomes or plan.branching, plan.memory
    records = plan.entries * plan.actions * room
    return Experience(
        room,
        plan.entries,
        memory.integers("model_targets", records, below=plan.entries + 1),
        memory.floats("model_counts", records),
        memory.floats("model_signals", records),
    )
