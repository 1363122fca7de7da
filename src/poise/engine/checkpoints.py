"""Copies of the table at even shares of the budget. They are measured afterwards, so taking them
cannot change a run."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from poise.agents.agent import Agent, AgentWrapper, Change, Transition
from poise.compile import Array, Context, Floats, Integers, Memory
from poise.compile.numbers import unsigned
from poise.engine.budget import Limits
from poise.errors import PoiseError

PREFIX = "checkpoint_"
STEPS, EPISODES = range(2)
FINISHED, RUNNING = range(2)
Arrays = Mapping[str, Array]


class Checkpoints(NamedTuple):
    """One seed's, with a row for each that it has reached."""

    steps: Integers
    episodes: Integers  # that were over by then
    paid: Floats  # the learner's rewards in those episodes
    q: Floats


class Checkpointed(AgentWrapper):
    q: Floats
    tables: Floats  # checkpoints x slots
    counts: Integers  # checkpoints x (steps, episodes)
    totals: Floats
    due: Integers  # in the budget's unit
    taken: Integers
    steps: Integers
    paid: Floats  # in the episodes that are over, and in all
    by_episodes: bool

    def update(self, step: Transition, now: Context) -> Change:
        change: Change = self.agent.update(step, now)
        self.steps[0] += 1
        self.paid[RUNNING] += step.reward
        if step.done:
            self.paid[FINISHED] = self.paid[RUNNING]
        episodes = now.episode + step.done
        spent, taken = episodes if self.by_episodes else self.steps[0], self.taken[0]
        if taken < len(self.due) and spent >= self.due[unsigned(taken)]:
            self.take(taken, episodes)
        return change

    def take(self, number: int, episodes: int) -> None:
        for slot in range(len(self.q)):
            self.tables[number, slot] = self.q[slot]
        self.counts[number, STEPS], self.counts[number, EPISODES] = self.steps[0], episodes
        self.totals[number], self.taken[0] = self.paid[FINISHED], number + 1


def checkpointed(agent: Agent, memory: Memory, limits: Limits) -> Agent:
    if not (count := limits.checkpoints):
        return agent
    q = memory.arrays["q"][0]
    wrapper = Checkpointed(
        agent,
        q.reshape(-1),
        memory.floats(f"{PREFIX}q", count, *q.shape).reshape(count, -1),
        memory.integers(f"{PREFIX}counts", count, 2),
        memory.floats(f"{PREFIX}totals", count),
        memory.integers(f"{PREFIX}due", count),
        memory.integers(f"{PREFIX}taken", below=count + 1),
        memory.integers(f"{PREFIX}steps"),
        memory.floats(f"{PREFIX}paid", 2),
        limits.episodes < limits.steps,
    )
    _spread(memory.arrays, limits, np.zeros(memory.seeds, int))
    return wrapper


def _spread(arrays: Arrays, limits: Limits, spent: Integers) -> None:
    """Space those that are not yet taken evenly over what is left of the budget."""
    taken, due = arrays[f"{PREFIX}taken"][:, None], arrays[f"{PREFIX}due"]
    left, places = min(limits.steps, limits.episodes) - spent[:, None], limits.checkpoints - taken
    if ((places > left) & (left > 0)).any():
        raise PoiseError(f"checkpoints cannot be more than the budget, which is {left.min():,}")
    share = (np.arange(1, limits.checkpoints + 1) - taken).clip(0)
    due[...] = spent[:, None] - (-left * share // places.clip(1))


def taken(arrays: Arrays) -> int:
    """The most that any seed has."""
    return int(np.max(arrays.get(f"{PREFIX}taken", 0)))


def carried(old: Arrays, new: Arrays, limits: Limits) -> Arrays:
    """The old arrays, with their checkpoints moved into the new ones, which have more room."""
    if not limits.checkpoints:
        return old
    new[f"{PREFIX}steps"][:] = old["steps"]
    new[f"{PREFIX}paid"][:] = old.get(f"{PREFIX}paid", np.where(old["steps"], np.nan, 0)[:, None])
    if count := taken(old):
        new[f"{PREFIX}taken"][:] = old[f"{PREFIX}taken"]
        for name in ("q", "counts", "totals"):
            new[PREFIX + name][:, :count] = old[PREFIX + name][:, :count]
    _spread(new, limits, old["episodes" if limits.episodes < limits.steps else "steps"])
    return {**old, **{name: new[name] for name in new if name.startswith(PREFIX)}}


def checkpoints_of(arrays: Arrays, row: int, done: bool) -> Checkpoints:
    """A seed that is done has its last table at any that it stopped short of."""
    own = {name.removeprefix(PREFIX): arrays[name][row] for name in arrays if PREFIX in name}
    last = arrays["steps"][row], arrays["episodes"][row], own.get("paid", [np.nan])[FINISHED]
    ends = *last, arrays["q"][row]
    if not own:
        return Checkpoints(*(np.array([end]) for end in ends))
    count = int(own["taken"])
    rest = (len(own["due"]) - count) * done
    columns = zip((*own["counts"].T, own["totals"], own["q"]), ends, strict=True)
    return Checkpoints(
        *(np.concatenate([kept[:count], np.repeat([end], rest, axis=0)]) for kept, end in columns)
    )
