"""A controller as it runs on a board: readings in, a command out, and guards for the motor."""

from math import inf

import numpy as np
from numpy.typing import ArrayLike

from poise.compile import Floats, Memory, Vector
from poise.control.controllers import Saturated
from poise.control.observer import observer_for
from poise.engine.rollout import Policy
from poise.errors import PoiseError
from poise.plants.rig import Rig

NEAR_THE_END = 0.95  # of the track


def guards(rig: Rig) -> tuple[Floats, Floats]:
    """For each reading: the size within which it starts, and that past which it stops."""
    stops = np.array([rig.bounds[axis] for axis in rig.outputs])
    starts = stops / 2
    if rig.angles:
        starts[0] = stops[0] = NEAR_THE_END * stops[0]
    return starts, stops


class Firmware:
    """`reset` and `step` do what `poise_reset` and `poise_step` do in an exported header."""

    def __init__(self, controller: Policy, rig: Rig) -> None:
        self.controller, self.rig = Saturated(controller, rig.input_limit), rig
        self.observer = observer_for(rig, Memory(1))
        self.reset()

    def reset(self) -> None:
        self.running = self.stopped = False
        self.integrals: Vector = (0.0, 0.0)

    def step(self, measured: ArrayLike) -> float:
        """Call it once a sample with what the sensors read, in SI units and radians."""
        rig, observer, (starts, stops) = self.rig, self.observer, guards(self.rig)
        if (values := np.asarray(measured, float)).shape != stops.shape:
            raise PoiseError(f"a step takes {', '.join(rig.axes[axis] for axis in rig.outputs)}")
        state = np.zeros(len(rig.axes))
        state[list(rig.outputs)] = values
        reading, sizes = tuple(state.tolist()), abs(values - observer.offsets)
        if not (sizes < inf).all():
            observer.advance(0.0)
            return 0.0
        if not self.running and (sizes < starts).all():
            self.running = True
            observer.begin_at_rest(reading)
        self.stopped |= self.running and bool((sizes > stops).any())
        if self.stopped or not self.running:
            return 0.0
        observer.correct(reading)
        wanted, self.integrals = self.controller.act(observer.estimate(reading), self.integrals)
        return float(observer.drive(wanted))
