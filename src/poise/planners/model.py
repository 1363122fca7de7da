"""A finite task's model, as sparse rows to plan on: one for each `state * actions + action`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from poise.compile import Flags, Floats, Integers, Kernel, part
from poise.compile.numbers import unsigned
from poise.envs.tabular import Outcomes

DIRECTIONS = ("up", "down", "left", "right")
USUAL_DISCOUNT = 0.99
FIRST_BATCH, LARGEST_BATCH = 1000, 20_000_000  # updates between two chances to hear Ctrl-C


@part
class Model(NamedTuple):
    """The transitions that go on. What a row's chances lack of 1 is its chance of an ending."""

    first: Integers  # where each row begins, and the last ends
    targets: NDArray[np.uint32]
    chances: Floats
    rewards: Floats  # states x actions, expected; -inf, with an empty row, for an illegal action

    @property
    def legal(self) -> Flags:
        return self.rewards > -np.inf

    @property
    def size(self) -> int:
        """The work of one sweep, in which a row costs about as much as three of its outcomes."""
        return len(self.targets) + 3 * self.rewards.size

    def row(self, state: int, action: int) -> range:
        slot = unsigned(state * self.rewards.shape[1] + action)
        return range(unsigned(self.first[slot]), unsigned(self.first[unsigned(slot + 1)]))

    def expected(self, values: Floats, state: int, action: int) -> float:
        total = 0.0
        for outcome in self.row(state, action):
            total += self.chances[outcome] * values[self.targets[outcome]]
        return total

    def backup(self, values: Floats, discount: float, state: int, action: int) -> float:
        reward = self.rewards[unsigned(state), unsigned(action)]
        return float(reward + discount * self.expected(values, state, action))


class Endings(NamedTuple):
    """The transitions that end an episode."""

    slots: Integers
    targets: Integers
    chances: Floats


class Goal(NamedTuple):
    """What counts as a success: an episode whose last state is a goal."""

    defined: bool
    states: Floats  # 1 for a goal, and else 0
    wins: Floats  # states x actions: the chance of ending in one


class DecisionProcess(NamedTuple):
    """A model, with where episodes start and how they end."""

    model: Model
    starts: Floats  # each state's chance
    ends: Floats  # states x actions: the chance of an ending
    endings: Endings

    @classmethod
    def of(cls, model: Model, starts: Floats, endings: Endings) -> "DecisionProcess":
        return cls(model, starts, _per_slot(model, endings.slots, endings.chances), endings)

    def goal(self, goals: Sequence[int] | None) -> Goal:
        states, (slots, targets, chances) = np.zeros(len(self.starts)), self.endings
        states[list(goals or ())] = 1
        return Goal(
            goals is not None, states, _per_slot(self.model, slots, chances * states[targets])
        )

    def reachable(self) -> Flags:
        """The states that an episode can be in before it ends."""
        reached, stack = self.starts > 0, np.empty(len(self.starts), int)
        stack[: reached.sum()] = np.flatnonzero(reached)
        _spread.sized(self.model.size)(self.model, reached, stack, int(reached.sum()))
        return reached

    def recurs(self) -> bool:
        """Whether any state can follow itself, at once or later."""
        arrivals = np.bincount(self.model.targets, minlength=len(self.starts))
        stack, sources = np.empty_like(arrivals), np.flatnonzero(arrivals == 0)
        stack[: len(sources)] = sources
        _peel.sized(self.model.size)(self.model, arrivals, stack, len(sources))
        return bool(arrivals.any())


@Kernel
def _peel(model: Model, arrivals: Integers, stack: Integers, waiting: int) -> None:
    """Take away each state that nothing leads to any more (Kahn, 1962)."""
    while waiting:
        waiting -= 1
        state = stack[waiting]
        for action in range(model.rewards.shape[1]):
            for outcome in model.row(state, action):
                target = model.targets[outcome]
                arrivals[target] -= 1
                if arrivals[target] == 0:
                    stack[waiting], waiting = target, waiting + 1


def batches() -> Iterator[int]:
    """Updates for each call of a solver's kernel: few at first, since they may be all it needs."""
    batch = FIRST_BATCH
    while True:
        yield batch
        batch = min(2 * batch, LARGEST_BATCH)


def _per_slot(model: Model, slots: Integers, chances: Floats) -> Floats:
    sums = np.bincount(slots, chances, model.rewards.size).astype(float, copy=False)
    return sums.reshape(model.rewards.shape)


@Kernel
def _spread(model: Model, reached: Flags, stack: Integers, waiting: int) -> None:
    while waiting:
        waiting -= 1
        state = stack[waiting]
        for action in range(model.rewards.shape[1]):
            for outcome in model.row(state, action):
                target = model.targets[outcome]
                if not reached[target]:
                    reached[target], stack[waiting] = True, target
                    waiting += 1


def problem_of(outcomes: Outcomes) -> DecisionProcess:
    rows, sizes = outcomes.first[:-1], np.diff(outcomes.first)
    chances = outcomes.chances / np.add.reduceat(outcomes.chances, rows).repeat(sizes)
    rewards = np.add.reduceat(chances * outcomes.rewards, rows).reshape(len(outcomes.starts), -1)
    kept = (outcomes.endings == 0) & (chances > 0)
    first = np.r_[0, kept.cumsum()][outcomes.first]
    model = Model(first, outcomes.targets[kept].astype(np.uint32), chances[kept], rewards)
    last = np.flatnonzero(outcomes.endings * (outcomes.rewards > -np.inf))
    slots = np.searchsorted(outcomes.first, last, "right") - 1
    return DecisionProcess.of(
        model, outcomes.starts, Endings(slots, outcomes.targets[last], chances[last])
    )


@dataclass(frozen=True, eq=False)
class Finite:
    """All that is known of a task with an exact answer."""

    problem: DecisionProcess
    live: Integers  # the states in which an action is ever taken
    goals: Sequence[int] | None
    moves: tuple[int, ...]  # the actions that go up, down, left and right, if they do
    usual_discount: float = USUAL_DISCOUNT
    caveat: str = ""  # what the problem is of, where that is not quite the task
    labels: Sequence[str] = ()  # of the actions, if a user has named them

    @cached_property
    def goal(self) -> Goal:
        return self.problem.goal(self.goals)

    @cached_property
    def legal(self) -> Flags | None:
        """States x actions, unless all are."""
        legal = self.problem.model.legal
        return None if legal.all() else legal

    @cached_property
    def unused(self) -> Integers:
        """The other states, such as goals and walls."""
        return np.setdiff1d(np.arange(len(self.problem.starts)), self.live, assume_unique=True)

    @property
    def action_names(self) -> list[str]:
        """In words, where they have any."""
        actions = range(self.problem.ends.shape[1])
        usual = (DIRECTIONS[self.moves.index(a)] if self.moves else str(a) for a in actions)
        return list(self.labels or usual)
