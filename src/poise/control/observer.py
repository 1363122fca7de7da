"""The design of the observer, from a rig's linear model and what it says of its hardware."""

from functools import lru_cache
from math import ceil, pi
from typing import NamedTuple

import numpy as np
import scipy.linalg

from poise.compile import Floats, Integers, Memory, Vector, part
from poise.control.controllers import model_of
from poise.control.linear import Linear
from poise.engine.rollout import Policy
from poise.envs.observer import Observer
from poise.errors import PoiseError
from poise.plants.rig import Rig

# What the model may miss, by the root of a second: the input, and each rate that it moves, as
# shares of its limit; the drift of an unknown input, likewise; and the drift of an angle's offset.
JOLT, RATE, DRIFT, CREEP = 0.003, 0.006, 0.03, 3e-4
RELIEF = 0.9  # of the dry friction. Making up for too much would shake the cart.
WHOLE = 32_000  # the largest number in 16 bits, nearly
FINEST = 1e-4  # no reading is trusted beyond this share of its limit


def turns_of(rig: Rig) -> Vector:
    return tuple(2 * pi * (rig.hangs and axis == 2) for axis in rig.outputs)


def observer_for(rig: Rig, memory: Memory) -> Observer:
    expected, gain, onward = _design(rig)
    sensors = np.array(rig.outputs), rig.hardware.offsets, turns_of(rig)
    arrays = memory.floats("estimate", expected.shape[1]), memory.scratch(len(gain))
    limit, friction = rig.input_limit, RELIEF * rig.hardware.dry_friction
    drive = rig.hardware.dead_zone, friction, limit, WHOLE / (limit + friction)
    return Observer(*sensors, expected, gain, onward, *drive, *arrays)


def whole_weights(weights: Floats) -> tuple[Integers, Floats]:
    """Of the past inputs in each reading, and their unit. Their sum of products fits 32 bits."""
    units = abs(weights).max(axis=1).clip(1e-30) / (2 * WHOLE // max(weights.shape[1], 2))
    return np.rint(weights / units[:, None]).astype(int), units


def _extended(rig: Rig) -> tuple[Linear, Floats, Floats]:
    """The model with an unknown input and each angle's offset; its readings; and its noise."""
    a, b, *_ = model_of(rig)
    axes, limit = len(b), rig.input_limit
    angles = [n for n, axis in enumerate(rig.outputs) if axis in rig.angles]
    size = axes + 1 + len(angles)
    rates, read = np.zeros((size, size)), np.eye(size)[list(rig.outputs)]
    rates[:axes, :axes], rates[:axes, axes], pushed = a, b, np.r_[b, np.zeros(size - axes)]
    jolt = JOLT * limit + 0.05 * rig.hardware.dry_friction
    spreads = np.r_[RATE * limit * abs(b), DRIFT * limit, [CREEP] * len(angles)]
    if rig.hangs:  # no linear model holds all the way round, so the pole's torque is the unknown
        rates[:axes, 2], rates[3], pushed[3] = 0, np.eye(size)[-1], 0
        spreads[3], spreads[-1] = a[3, 2] / 10, 5 * a[3, 2]
    else:
        read[angles, axes + 1 + np.arange(len(angles))] = 1
    return Linear(rates, pushed), read, np.diag(spreads**2) + jolt**2 * np.outer(pushed, pushed)


@lru_cache(maxsize=16)
def _design(rig: Rig) -> tuple[Floats, Floats, Floats]:
    """A motor's lag counts as so much more delay."""
    (model, read, noise), hardware, time = _extended(rig), rig.hardware, rig.sample_time
    step, late = model.sampled(time), hardware.lateness
    floors = FINEST * np.array(rig.limits)[list(rig.outputs)]
    errors = np.diag(np.square(hardware.resolutions) / 12 + np.square(hardware.noise) + floors**2)
    try:
        spread = scipy.linalg.solve_discrete_are(step.a.T, read.T, noise * time, errors)
    except ValueError:
        names = ", ".join(rig.axes[axis] for axis in rig.outputs)
        raise PoiseError(f"no observer can tell this plant's state from {names}") from None
    gain = spread @ read.T @ np.linalg.inv(read @ spread @ read.T + errors)

    # A reading is of the state so much earlier: run the model back, through the inputs since.
    back = model.sampled(-late).a
    if abs(back).max() > 1e6:
        raise PoiseError("the delay is too long for this plant's fastest mode")
    spans = np.minimum(time * np.arange(max(1, ceil(late / time - 1e-9)) + 1), late)
    inputs = np.diff([model.sampled(span).b for span in spans], axis=0)
    weights, units = whole_weights(-read @ back @ inputs.T)
    expected = np.hstack([read @ back, weights * units[:, None]])
    return expected, model.sampled(late).a @ gain, np.column_stack([step.a, step.b])


@part
class Observing(NamedTuple):
    """A controller behind an observer, which takes the first reading to be at rest."""

    controller: Policy
    observer: Observer
    begun: Floats

    def act(self, reading: Vector, integrals: Vector) -> tuple[float, Vector]:
        if not self.begun[0]:
            self.begun[0] = 1.0
            self.observer.begin_at_rest(reading)
        self.observer.correct(reading)
        wanted, integrals = self.controller.act(self.observer.estimate(reading), integrals)
        return self.observer.drive(wanted), integrals


def observing(controller: Policy, rig: Rig) -> Observing:
    return Observing(controller, observer_for(rig, Memory(1)), np.zeros(1))
