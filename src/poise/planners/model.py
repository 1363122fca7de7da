"""A finite task's model: as outcomes to draw from, and as sparse rows to plan on.

Both have a row for each slot, which is `state * actions + action`.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from poise.compile import Flags, Floats, Integers, Kernel, Vector, part
from poise.compile.numbers import unsigned
from poise.envs.alias import Alias, alias_of
from poise.envs.env import Moment, Outcome
from poise.errors import PoiseError

SLACK = 1e-6  # by which chances may miss a sum of 1


@part
class Model(NamedTuple):
    """The transitions that go on. What a row's chances lack of 1 is its chance of an ending."""

    first: Integers  # where each row begins, and the last ends
    targets: NDArray[np.uint32]
    chances: Floats
    rewards: Floats  # states x actions, expected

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


class Problem(NamedTuple):
    """A model, with where episodes start and how they end."""

    model: Model
    starts: Floats  # each state's chance
    ends: Floats  # states x actions: the chance of an ending
    endings: Endings

    @classmethod
    def of(cls, model: Model, starts: Floats, endings: Endings) -> "Problem":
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
        _spread(self.model, reached, stack, int(reached.sum()))
        return reached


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


class Outcomes(NamedTuple):
    """Everything that can happen, each with its own reward and ending."""

    first: Integers
    targets: Integers
    chances: Floats
    rewards: Floats
    endings: Integers  # 1 where the episode ends, and else 0
    starts: Floats

    def checked(self) -> "Outcomes":
        """Compiled code trusts these arrays, wherever they came from."""
        kinds = (int, int, float, float, int, float)
        own = Outcomes(
            *(np.ascontiguousarray(a, kind) for a, kind in zip(self, kinds, strict=True))
        )
        sizes, states = np.diff(own.first.ravel()), own.starts.size
        fits = (
            all(array.ndim == 1 and array.size for array in own)
            and {len(array) for array in own[1:-1]} == {own.first[-1]}
            and own.first[0] == 0
            and len(sizes) % states == 0
            and (sizes > 0).all()
            and ((own.targets >= 0) & (own.targets < states)).all()
        )
        if not fits:
            raise PoiseError("the table of outcomes does not hold together")
        if not np.isfinite(own.rewards).all():
            raise PoiseError("a reward is not a finite number")
        sums = np.append(np.add.reduceat(own.chances, own.first[:-1]), own.starts.sum())
        if not ((abs(sums - 1) < SLACK).all() and min(own.chances.min(), own.starts.min()) >= 0):
            raise PoiseError(
                "the chances of the starts, and of each action's outcomes, must sum to 1"
            )
        return own

    def problem(self) -> Problem:
        rows, sizes = self.first[:-1], np.diff(self.first)
        chances = self.chances / np.add.reduceat(self.chances, rows).repeat(sizes)
        rewards = np.add.reduceat(chances * self.rewards, rows).reshape(len(self.starts), -1)
        kept = (self.endings == 0) & (chances > 0)
        first = np.r_[0, kept.cumsum()][self.first]
        model = Model(first, self.targets[kept].astype(np.uint32), chances[kept], rewards)
        last = np.flatnonzero(self.endings)
        slots = np.searchsorted(self.first, last, "right") - 1
        return Problem.of(model, self.starts, Endings(slots, self.targets[last], chances[last]))

    def lottery(self) -> "Lottery":
        starts = np.flatnonzero(self.starts)
        openings = alias_of(np.array([0, len(starts)]), self.starts[starts])
        actions = (len(self.first) - 1) // len(self.starts)
        return Lottery(self, alias_of(self.first, self.chances), actions, starts, openings)


@part
class Lottery(NamedTuple):
    outcomes: Outcomes
    odds: Alias
    actions: int
    starts: Integers
    openings: Alias

    def start(self, now: Moment) -> Vector:
        return (self.starts[self.openings.drawn(0, now.luck)],)

    def step(self, state: Vector, action: int, now: Moment) -> Outcome:
        table = self.outcomes
        drawn = self.odds.drawn(int(state[0]) * self.actions + action, now.luck)
        reward, ended = table.rewards[drawn], table.endings[drawn] != 0
        return Outcome((table.targets[drawn],), reward, reward, ended, False)
