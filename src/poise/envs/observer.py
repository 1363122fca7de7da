"""The observer at work: from readings to the state, and from a wanted input to a command."""

import numpy as np

from poise.compile import Context, Floats, Integers, Part, Vector, put, replaced
from poise.compile.numbers import clipped
from poise.envs.env import Env, Step, Wrapper
from poise.envs.hardware import DeadZone, Late, Sensors, shifted_in, within_half

# Neither correction jumps at zero, which would turn noise into chatter.
SLIDING, STEEP = 0.02, 10.0  # m/s, and a slope


class Observer(Part):
    """A steady Kalman filter. Its estimate is of the moment when the next input will act, so a
    controller sees a plant with no delay. The C export prints these same matrices."""

    axes: Integers  # that are read
    offsets: Vector
    turns: Vector
    expected: Floats  # readings x known
    gain: Floats  # estimate x readings
    onward: Floats  # estimate x (estimate, newest input)
    dead_zone: float
    friction: float  # the dry friction that it makes up for
    limit: float
    per_input: float  # a board keeps past inputs as whole numbers, so this does too
    known: Floats  # the estimate, and then the inputs that are on their way, newest first
    room: Floats

    def begin(self, state: Vector) -> None:
        for place in range(len(self.known)):
            self.known[place] = state[place] if place < len(state) else 0.0

    def begin_at_rest(self, reading: Vector) -> None:
        for place in range(len(self.known)):
            self.known[place] = 0.0
        for sensor in range(len(self.axes)):
            self.known[self.axes[sensor]] = reading[self.axes[sensor]] - self.offsets[sensor]

    def correct(self, reading: Vector) -> None:
        for sensor in range(len(self.axes)):
            surprise = reading[self.axes[sensor]] - self.offsets[sensor]
            for place in range(len(self.known)):
                surprise -= self.expected[sensor, place] * self.known[place]
            self.room[sensor] = within_half(surprise, self.turns[sensor])
        for sensor in range(len(self.axes)):
            for place in range(len(self.gain)):
                self.known[place] += self.gain[place, sensor] * self.room[sensor]
        for sensor in range(len(self.axes)):
            axis = self.axes[sensor]
            self.known[axis] = within_half(self.known[axis], self.turns[sensor])

    def estimate(self, example: Vector) -> Vector:
        for axis in range(len(example)):
            example = put(example, axis, float(self.known[axis]))
        return example

    def drive(self, wanted: float) -> float:
        """The command that makes up for dry friction and the dead zone. Time then moves on."""
        most, speed = self.limit - self.dead_zone, self.known[1] * (1 / SLIDING)
        relief = self.friction * clipped(speed, -1.0, 1.0)
        force = clipped(wanted + relief, -most, most)
        self.advance(force - relief)
        return force + clipped(STEEP * force, -self.dead_zone, self.dead_zone)

    def advance(self, control: float) -> None:
        size = len(self.onward)
        shifted_in(self.known, size, control)
        for row in range(size):
            self.room[row] = 0.0
            for place in range(size + 1):
                self.room[row] += self.onward[row, place] * self.known[place]
        for row in range(size):
            self.known[row] = self.room[row]
        self.known[size] = np.trunc(control * self.per_input) / self.per_input


class Observed(Wrapper):
    """An episode may start anywhere and at any speed, so the observer is told where."""

    observer: Observer

    def reset(self, now: Context) -> Vector:
        state = self.env.reset(now)
        self.observer.begin(state)
        return state

    def step(self, state: Vector, control: float, now: Context) -> Step:
        step = self.env.step(state, self.observer.drive(control), now)
        self.observer.correct(self.env.observe(step.state, now))
        return step

    def observe(self, state: Vector, now: Context) -> Vector:
        return self.observer.estimate(state)


def memoryless(env: Env, compensated: bool = False) -> Env:
    """What a planner can step from any state. It leaves the rest to the observer."""
    if not isinstance(env, Wrapper):
        return env
    inner = memoryless(env.env, compensated or isinstance(env, Observed))
    gone = isinstance(env, Observed | Sensors | Late) or (compensated and isinstance(env, DeadZone))
    return inner if gone else replaced(env, env=inner)
