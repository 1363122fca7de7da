"""A controller and a plant in closed loop. Every kind of controller is judged here."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from poise.compiled import Floats, Kernel, Vector
from poise.plants.integrators import Motion
from poise.tables.table import clipped
from poise.tasks.balance.dynamics import fallen
from poise.tasks.balance.task import BalanceTask
from poise.tasks.balance.trial import Trial

SETTLED_OVER = 5.0  # the last seconds of a trial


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

    def settles_to(self) -> tuple[float, float]:
        """The RMS position and angle at the end."""
        last = self.states[self.time > self.time[-1] - SETTLED_OVER + 1e-9]
        rms = np.sqrt(np.mean(last**2, axis=0))
        return float(rms[0]), float(rms[2])


@Kernel
def close_loop(
    motion: Motion,
    controller: Controller,
    limits: Vector,
    drive_limit: float,
    state: Vector,
    pushes: Floats,
    states: Floats,
    drives: Floats,
) -> tuple[int, bool]:
    """Fill `states` and `drives`, and return the number of samples and whether the plant fell."""
    sums: Vector = (0.0, 0.0)
    for step in range(len(states)):
        for axis in range(len(state)):
            states[step, axis] = state[axis]
        drive, sums = controller.command(state, sums)
        drives[step] = clipped(drive, -drive_limit, drive_limit)
        if fallen(state, limits):
            return step + 1, True
        state = motion.advance(state, drives[step] + pushes[step])
    return len(states), False


def simulate(task: BalanceTask, controller: Controller, trial: Trial) -> Response:
    sample_time = task.rig.sample_time
    time = np.arange(task.steps_in(trial.duration) + 1) * sample_time
    pushes = np.zeros(len(time))
    for size, begins, length in trial.pushes:  # a part of a sample gets that part of the push
        overlap = np.minimum(time + sample_time, begins + length) - np.maximum(time, begins)
        pushes += size * np.round(overlap.clip(0) / sample_time, 9)
    states, drives = np.empty((len(time), len(trial.start))), np.empty(len(time))
    motion, start = task.changed(trial.changes).motion, tuple(map(float, trial.start))
    samples, fell = close_loop(
        motion, controller, task.limits, task.drive_limit, start, pushes, states, drives
    )
    return Response(
        trial, time[:samples], states[:samples], drives[:samples], pushes[:samples], fell
    )
