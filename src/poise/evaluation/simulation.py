"""A controller and a plant in closed loop. Every kind of controller is judged here."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, cast

import numpy as np

from poise.compile import Floats, Kernel, Vector, inline, put
from poise.domains.balance.task import BalanceTask
from poise.domains.balance.trial import Trial
from poise.envs.balancing import fallen
from poise.errors import PoiseError
from poise.features.features import clipped
from poise.plants.integrators import Motion

MAX_SAMPLES = 10**7
NOISE_SEED = 0  # every controller meets the same noise


class Controller(Protocol):
    def command(self, state: Vector, sums: Vector) -> tuple[float, Vector]:
        """The input for a measured state. `sums` carries a controller's two integrals."""


@dataclass(frozen=True)
class Response:
    trial: Trial
    time: Floats
    states: Floats  # one row a sample, in SI units and radians
    drives: Floats  # the controller's input from each sample to the next
    pushes: Floats
    fell: bool

    @property
    def applied(self) -> Floats:
        """The inputs that reached the plant: all but the last sample's."""
        return self.drives[:-1]


@Kernel
def close_loop(
    motion: Motion,
    controller: Controller,
    limits: Vector,
    drive_limit: float,
    state: Vector,
    lag: float,
    noise: Floats,
    pushes: Floats,
    states: Floats,
    drives: Floats,
) -> tuple[int, bool]:
    """Fill `states` and `drives`, and return the number of samples and whether the plant fell."""
    sums: Vector = (0.0, 0.0)
    for step in range(len(states)):
        for axis in range(len(state)):
            states[step, axis] = state[axis]
        seen = measured(state, states, max(0.0, step - lag)) if lag else state
        for axis in range(noise.shape[1]):
            seen = put(seen, axis, seen[axis] + noise[step, axis])
        drive, sums = controller.command(seen, sums)
        drives[step] = clipped(drive, -drive_limit, drive_limit)
        if fallen(state, limits):
            return step + 1, True
        state = motion.advance(state, drives[step] + pushes[step])
    return len(states), False


@inline
def measured(state: Vector, states: Floats, when: float) -> Vector:
    """The state at an earlier time, counted in samples, and interpolated between them."""
    before, after = int(np.floor(when)), int(np.ceil(when))
    for axis in range(len(state)):
        change = states[after, axis] - states[before, axis]
        state = put(state, axis, states[before, axis] + (when - before) * change)
    return state


class Bench:
    """Runs trials of one controller on one rig."""

    def __init__(self, task: BalanceTask, controller: Controller) -> None:
        self.task, self.controller = task, controller

    @property
    def tuning(self) -> dict[str, Any]:
        return dict(cast(NamedTuple, self.controller)._asdict())

    def run(self, trial: Trial) -> Response:
        task, sample_time = self.task, self.task.rig.sample_time
        if (samples := task.steps_in(trial.duration) + 1) > MAX_SAMPLES:
            raise PoiseError(f"a trial is limited to {MAX_SAMPLES:,} samples")
        time, pushes = np.arange(samples, dtype=np.float64) * sample_time, np.zeros(samples)
        for size, begins, length in trial.pushes:  # a part of a sample gets that part of the push
            overlap = np.minimum(time + sample_time, begins + length) - np.maximum(time, begins)
            pushes += size * np.round(overlap.clip(0) / sample_time, 9)
        noise = np.random.default_rng(NOISE_SEED).normal(
            0, trial.noise, (samples, len(trial.noise))
        )
        states, drives = np.empty((samples, len(trial.start))), np.empty(samples)

        motion = task.altered(trial).rig.motion
        rig = motion, self.controller, task.bounds, task.rig.drive_limit
        start, lag = tuple(map(float, trial.start)), trial.delay / sample_time
        end, fell = close_loop(*rig, start, lag, noise, pushes, states, drives)
        if task.rig.hangs:  # it must be up, for good, by the last quarter
            fell = fell or bool(abs(states[3 * end // 4 : end, 2]).max() > task.rig.limits[2])
        return Response(trial, time[:end], states[:end], drives[:end], pushes[:end], fell)
