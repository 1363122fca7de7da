"""Keeping a plant inside its limits, and the shaped reward that teaches it."""

from math import sqrt

from poise.compile import Context, Vector, inline
from poise.compile.tuples import item
from poise.envs.env import Env, Step, Wrapper
from poise.envs.wrappers import Box, point_in
from poise.plants.integrators import Motion


@inline
def fallen(state: Vector, limits: Vector) -> bool:
    inside = True
    for axis in range(len(state)):
        inside &= abs(state[axis]) <= limits[axis]
    return not inside


@inline
def lean(state: Vector, lookahead: float) -> float:
    """How far the poles lean, together, so many seconds from now."""
    total = 0.0
    for axis in range(2, len(state), 2):
        total += abs(state[axis] + lookahead * state[axis + 1])
    return total


class Balancing(Env):
    """An action is the control input: a force or a voltage."""

    motion: Motion
    limits: Vector
    starts: Box
    upright: float = 0.0  # the angle within which a step pays
    step_reward: float = 0.0
    fall_reward: float = -1.0

    def reset(self, now: Context) -> Vector:
        return point_in(self.starts, now)

    def step(self, state: Vector, control: float, now: Context) -> Step:
        after = self.motion.advance(state, control)
        fell = fallen(after, self.limits)
        angle = item(after, min(2, len(after) - 1))  # only a pendulum pays for a step
        reward = self.step_reward if abs(angle) <= self.upright else 0.0
        reward = self.fall_reward if fell else reward
        return Step(after, reward, reward, fell, False)


class Shaping(Wrapper):
    """A fall pays -1, and any other step a small cost. A potential (Ng, Harada and Russell,
    1999) brings the news forward without changing which policy is best."""

    per_position: float  # one over each limit
    per_angle: float
    per_control: float
    position_cost: float
    angle_cost: float
    control_cost: float
    depth: float
    position_lookahead: float
    angle_lookahead: float
    discount: float

    def step(self, state: Vector, control: float, now: Context) -> Step:
        after, reward, _, fell, truncated = self.env.step(state, control, now)
        cost = (
            self.position_cost * sqrt(abs(after[0]) * self.per_position)
            + self.angle_cost * self.per_angle * lean(after, 0.0)
            + self.control_cost * self.per_control * abs(control)
        )
        payment = self.discount * self.potential(after) - cost
        shaped = (-1.0 if fell else payment) - self.potential(state)
        return Step(after, reward, shaped, fell, truncated)

    def potential(self, state: Vector) -> float:
        position = state[0] + self.position_lookahead * state[1]
        angle = lean(state, self.angle_lookahead)
        return -self.depth * (abs(position) * self.per_position + angle * self.per_angle)


class StateCosts(Wrapper):
    """The same for any plant: a fall pays -1, and any other step a cost for each coordinate."""

    costs: Vector  # for a unit of each
    control_cost: float

    def step(self, state: Vector, control: float, now: Context) -> Step:
        after, reward, _, fell, truncated = self.env.step(state, control, now)
        cost = self.control_cost * abs(control)
        for axis in range(len(after)):
            cost += self.costs[axis] * abs(after[axis])
        return Step(after, reward, -1.0 if fell else -cost, fell, truncated)
