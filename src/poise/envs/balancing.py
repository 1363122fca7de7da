"""The dynamics of keeping a plant inside its limits, and the shaped reward that teaches it."""

from math import sqrt
from typing import NamedTuple

from poise.compile import Vector, inline, part, pick, put
from poise.compile.random import split, uniform
from poise.envs.env import Moment, Outcome
from poise.plants.integrators import Motion


@inline
def fallen(state: Vector, limits: Vector) -> bool:
    inside = True
    for axis in range(0, len(state), 2):  # velocities have no limit
        inside &= abs(state[axis]) <= limits[axis]
    return not inside


@inline
def lean(state: Vector, lookahead: float) -> float:
    """How far the poles lean, together, so many seconds from now."""
    total = 0.0
    for axis in range(2, len(state), 2):
        total += abs(state[axis] + lookahead * state[axis + 1])
    return total


@part
class Unshaped(NamedTuple):
    def pay(self, state: Vector, drive: float, outcome: Outcome) -> float:
        return outcome.reward


@part
class Shaped(NamedTuple):
    """A fall pays -1, and any other step a small cost. A potential (Ng, Harada and Russell,
    1999) brings the news forward without changing which policy is best."""

    per_position: float  # one over each limit
    per_angle: float
    per_drive: float
    position_cost: float
    angle_cost: float
    drive_cost: float
    potential: float
    position_lookahead: float
    angle_lookahead: float
    discount: float

    def pay(self, state: Vector, drive: float, outcome: Outcome) -> float:
        after = outcome.state
        cost = (
            self.position_cost * sqrt(abs(after[0]) * self.per_position)
            + self.angle_cost * self.per_angle * lean(after, 0.0)
            + self.drive_cost * self.per_drive * abs(drive)
        )
        payment = self.discount * self.promise(after) - cost
        return (-1.0 if outcome.ended else payment) - self.promise(state)

    def promise(self, state: Vector) -> float:
        position = state[0] + self.position_lookahead * state[1]
        angle = lean(state, self.angle_lookahead)
        return -self.potential * (abs(position) * self.per_position + angle * self.per_angle)


class Box(NamedTuple):
    centre: Vector
    reach: Vector


@part
class Balancing(NamedTuple):
    motion: Motion
    drives: Vector  # each action's force or voltage
    limits: Vector
    starts: Box  # the task's own
    spread: Box  # the other starts of training
    own_starts: float
    upright: float  # the angle within which a step pays
    step_reward: float
    fall_reward: float
    shaping: Shaped | Unshaped

    @property
    def pure(self) -> bool:
        return True

    def start(self, now: Moment) -> Vector:
        state, reach = self.starts if uniform(now.luck) < self.own_starts else self.spread
        for axis in range(len(state)):
            offset = reach[axis] * (2 * uniform(split(now.luck, axis)) - 1)
            state = put(state, axis, state[axis] + offset)
        return state

    def step(self, state: Vector, action: int, now: Moment) -> Outcome:
        drive = pick(self.drives, action)
        after = self.motion.advance(state, drive)
        fell = fallen(after, self.limits)
        reward = self.step_reward if abs(after[2]) <= self.upright else 0.0
        reward = self.fall_reward if fell else reward
        signal = self.shaping.pay(state, drive, Outcome(after, reward, reward, fell, False))
        return Outcome(after, reward, signal, fell, False)
