"""Wrappers for what a trial does to a controller. Their arrays have a row for each step."""

import numpy as np

from poise.compile import Context, Floats, Vector, put
from poise.envs.env import Step, Wrapper


class Pushes(Wrapper):
    """An extra input, which the controller's limit does not bound."""

    sizes: Floats

    def step(self, state: Vector, control: float, now: Context) -> Step:
        return self.env.step(state, control + self.sizes[now.age], now)


class Delay(Wrapper):
    """Readings come late, and are interpolated between samples."""

    samples: float
    history: Floats

    def observe(self, state: Vector, now: Context) -> Vector:
        seen, when = self.env.observe(state, now), max(0.0, now.age - self.samples)
        before, after = int(np.floor(when)), int(np.ceil(when))
        for axis in range(len(seen) if self.samples else 0):
            self.history[now.age, axis] = seen[axis]
            change = self.history[after, axis] - self.history[before, axis]
            seen = put(seen, axis, self.history[before, axis] + (when - before) * change)
        return seen


class SensorNoise(Wrapper):
    errors: Floats  # with no columns for none

    def observe(self, state: Vector, now: Context) -> Vector:
        seen = self.env.observe(state, now)
        for axis in range(self.errors.shape[1]):
            seen = put(seen, axis, seen[axis] + self.errors[now.age, axis])
        return seen
