"""Wrappers for any task: its time limit, and aids that change its starts, costs and actions."""

from typing import NamedTuple

from poise.compile import Context, Integers, Vector, inline, pick, put
from poise.compile.numbers import unsigned
from poise.envs.env import Step, Wrapper


class TimeLimit(Wrapper):
    steps: int

    def step(self, state: Vector, action: float, now: Context) -> Step:
        state, reward, shaped, terminated, truncated = self.env.step(state, action, now)
        return Step(state, reward, shaped, terminated, truncated | (now.age >= self.steps - 1))


class StepCost(Wrapper):
    """The learner alone pays for each step."""

    cost: float

    def step(self, state: Vector, action: float, now: Context) -> Step:
        state, reward, shaped, terminated, truncated = self.env.step(state, action, now)
        return Step(state, reward, shaped - self.cost, terminated, truncated)


class StartsAmong(Wrapper):
    """Numbered states, at random or else in turn, to and fro."""

    states: Integers
    in_turn: int  # episodes in a row from each, or 0
    own_share: float = 0.0  # of the episodes, which keep to the task's own start

    def reset(self, now: Context) -> Vector:
        count = len(self.states)
        if self.own_share == 1 or now.uniform(1) < self.own_share:
            return self.env.reset(now)
        if self.in_turn:
            place = now.episode // self.in_turn % (2 * count)
            return (self.states[unsigned(min(place, 2 * count - 1 - place))],)
        return (self.states[now.below(count, 0)],)


class Box(NamedTuple):
    centre: Vector
    reach: Vector


@inline
def point_in(box: Box, now: Context) -> Vector:
    state = box.centre
    for axis in range(len(state)):
        state = put(state, axis, state[axis] + box.reach[axis] * (2 * now.uniform(axis) - 1))
    return state


class StartsWithin(Wrapper):
    """Anywhere in a box, but for a share that keeps to the task's own."""

    box: Box
    own_share: float

    def reset(self, now: Context) -> Vector:
        own = now.uniform(0) < self.own_share
        return self.env.reset(now.branch(1)) if own else point_in(self.box, now.branch(1))


class Held(Wrapper):
    """Each action lasts several steps, or until an ending."""

    steps: int

    def step(self, state: Vector, action: float, now: Context) -> Step:
        total, shaped_total, terminated, truncated = 0.0, 0.0, False, False
        for number in range(self.steps):
            state, reward, shaped, terminated, truncated = self.env.step(
                state, action, now.branch(number + 1)
            )
            total, shaped_total = total + reward, shaped_total + shaped
            if terminated or truncated:
                break
        return Step(state, total, shaped_total, terminated, truncated)


class Levels(Wrapper):
    """Numbered actions, for a task that takes a continuous one."""

    levels: Vector

    def step(self, state: Vector, action: int, now: Context) -> Step:
        return self.env.step(state, pick(self.levels, action), now)
