"""A learned model: for each slot, how often each next state followed, and the mean reward.

A slot has room for a fixed number of different outcomes. Outcome k of slot s is record
`s * room + k`.
"""

from typing import NamedTuple

from poise.agents.agent import AgentSpec, Transition
from poise.agents.values import Values
from poise.compile import Context, Floats, Integers, part
from poise.compile.numbers import signed, unsigned
from poise.settings import setting

NO_RECORD = -1


def outcomes_setting(needs: str = "") -> int | None:
    about = "different outcomes remembered for each action; unless set, all that a finite task has"
    return setting(None, about, needs=needs, ge=1, le=10_000)


@part
class Experience(NamedTuple):
    room: int
    ending: int  # stands for the next state when there is none
    targets: Integers  # for each record
    counts: Floats
    rewards: Floats

    def remember(self, slot: int, step: Transition) -> int:
        """Take in a step. Return its record if that is new, and else NO_RECORD."""
        target = int(step.next_state[0][0]) if step.continues else self.ending
        for record in self.records(slot):
            count = self.counts[record]
            if count == 0 or self.targets[record] == target:
                self.targets[record], self.counts[record] = target, count + 1
                self.rewards[record] += (step.reward - self.rewards[record]) / (count + 1)
                return signed(record) if count == 0 else NO_RECORD
        return NO_RECORD

    def records(self, slot: int) -> range:
        return range(unsigned(slot * self.room), unsigned(slot * self.room + self.room))

    def tries(self, slot: int) -> float:
        total = 0.0
        for record in self.records(slot):
            total += self.counts[record]
        return total

    def drawn(self, slot: int, tries: float, now: Context) -> int:
        """One of a slot's records, as often as it has happened."""
        record, left = unsigned(slot * self.room), now.uniform(1) * tries
        for _ in range(self.room - 1):
            left -= self.counts[record]
            record = unsigned(record + unsigned(left >= 0))
        return record

    def backup(self, record: int, q: Values, discount: float) -> float:
        target = self.targets[record]
        future = 0.0 if target == self.ending else q.best(target)
        return float(self.rewards[record] + discount * future)


def experience(spec: AgentSpec, outcomes: int | None) -> Experience:
    spec.require_cells("a learned model")
    room, memory = outcomes or spec.branching, spec.memory
    records = spec.entries * spec.actions * room
    return Experience(
        room,
        spec.entries,
        memory.integers("model_targets", records, below=spec.entries + 1),
        memory.floats("model_counts", records),
        memory.floats("model_rewards", records),
    )
