"""The inputs to play while a log is recorded."""

from typing import NamedTuple

import numpy as np

from poise.compile import Integers
from poise.files.sheets import csv_bytes, has_heading
from poise.files.writing import Kind
from poise.plants.rig import Rig

SECONDS, HOLD = 20, 0.08
SEQUENCE = Kind("a shaking sequence", ".csv", lambda path: has_heading(path, r"time \(s\),shake.*"))


class Shaking(NamedTuple):
    """Inputs of many sizes tell a dead zone from friction, and sudden ones show a delay."""

    levels: Integers  # hundredths of the limit
    hold: int  # samples
    spring: float  # the input to subtract for a unit of position, and of velocity
    damping: float
    within: float  # the position past which only those two act
    seconds: int = SECONDS

    @classmethod
    def of(cls, rig: Rig) -> "Shaking":
        hold, spring = rig.steps_in(HOLD), 0.8 * rig.input_limit / rig.limits[0]
        levels = np.random.default_rng(0).integers(-50, 51, -(-rig.steps_in(SECONDS) // hold))
        return cls(levels, hold, spring, 0.12 * spring, rig.limits[0] / 4)

    def as_csv(self, rig: Rig) -> bytes:
        inputs = (self.levels * rig.input_limit / 100).repeat(self.hold).round(9)
        times = (np.arange(len(inputs)) * rig.sample_time).round(9)
        heading = ["time (s)", f"shake ({rig.control.unit})"]
        return csv_bytes([heading, *zip(times.tolist(), inputs.tolist(), strict=True)])
