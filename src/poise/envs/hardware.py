"""A real rig's motor and sensors, as wrappers. Their arrays hold what they remember."""

from math import exp, floor

import numpy as np

from poise.compile import Context, Floats, Integers, Memory, Vector, inline, put
from poise.compile.numbers import clipped
from poise.envs.env import Env, Step, Wrapper


@inline
def shifted_in(history: Floats, first: int, newest: float) -> None:
    for place in range(len(history) - 1, first, -1):
        history[place] = history[place - 1]
    history[first] = newest


@inline
def within_half(value: float, turn: float) -> float:
    """Of a turn, if that is not 0."""
    return float(value - turn * np.rint(value / turn)) if turn else value


class DeadZone(Wrapper):
    size: float

    def step(self, state: Vector, control: float, now: Context) -> Step:
        return self.env.step(state, control - clipped(control, -self.size, self.size), now)


class Late(Wrapper):
    """A delay, and then a first-order lag. The plant gets the mean input over each sample."""

    mean: Vector  # these two weigh the present input, and the two commands that are due
    end: Vector
    held: Floats  # that input, and then the commands, newest first

    def reset(self, now: Context) -> Vector:
        for place in range(len(self.held)):
            self.held[place] = 0.0
        return self.env.reset(now)

    def step(self, state: Vector, control: float, now: Context) -> Step:
        shifted_in(self.held, 1, control)
        present, older, newer = self.held[0], self.held[-1], self.held[-2]
        self.held[0] = self.end[0] * present + self.end[1] * older + self.end[2] * newer
        mean = self.mean[0] * present + self.mean[1] * older + self.mean[2] * newer
        return self.env.step(state, float(mean), now)


def late(env: Env, delay: float, lag: float, memory: Memory) -> Late:
    """Both are in samples."""
    whole, (end, older, newer), mean = floor(delay + 1e-9), np.eye(3), np.zeros(3)
    for command, time in ((older, delay - whole), (newer, 1 - delay + whole)):
        left = exp(-max(time, 0) / lag) if lag else 0.0
        mean += command * time + (end - command) * lag * (1 - left)
        end = command + (end - command) * left
    return Late(env, tuple(mean.tolist()), tuple(end.tolist()), memory.floats("motor", whole + 3))


class Sensors(Wrapper):
    """They are read once a sample. A pendulum's rates are then differences of readings."""

    axes: Integers
    resolutions: Vector
    offsets: Vector
    noise: Vector
    turns: Vector  # of a reading that goes round, and else 0
    per_time: float  # 0 if no rate is taken from them
    seen: Floats

    def reset(self, now: Context) -> Vector:
        state = self.env.reset(now)
        self.read(state, 0.0, now.branch(99))
        return state

    def step(self, state: Vector, control: float, now: Context) -> Step:
        step = self.env.step(state, control, now)
        self.read(step.state, self.per_time, now)
        return step

    def read(self, state: Vector, per_time: float, now: Context) -> None:
        for sensor in range(len(self.axes)):
            axis, count, turn = self.axes[sensor], self.resolutions[sensor], self.turns[sensor]
            value = state[axis] + self.offsets[sensor]
            value += self.noise[sensor] * now.normal(sensor + 1) if self.noise[sensor] else 0.0
            value = within_half(float(count * np.rint(value / count)) if count else value, turn)
            rate = within_half(value - self.seen[axis], turn) * per_time
            state = put(put(state, axis + 1, rate) if per_time else state, axis, value)
        for axis in range(len(state)):
            self.seen[axis] = state[axis]

    def observe(self, state: Vector, now: Context) -> Vector:
        for axis in range(len(state)):
            state = put(state, axis, float(self.seen[axis]))
        return state


class Redrawn(Wrapper):
    """Each episode has new factors for a `Varied` plant."""

    shares: Floats
    factors: Floats

    def reset(self, now: Context) -> Vector:
        for index in range(len(self.factors)):
            self.factors[index] = 1 + self.shares[index] * (2 * now.branch(98).uniform(index) - 1)
        return self.env.reset(now)
