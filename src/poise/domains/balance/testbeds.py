"""The standard trials of a pendulum, and of any other plant."""

from dataclasses import dataclass, replace
from functools import lru_cache
from math import radians

import numpy as np

from poise.compile import Vector
from poise.control.controllers import LqrSettings, model_of
from poise.domains.balance.trial import ENDURANCE, Push, Testbed, Trial
from poise.errors import PoiseError
from poise.plants.pendulum import Pendulum
from poise.plants.rig import Gauge, Rig

MARGIN = 0.8  # of what takes LQR to a limit, on the linear model


def testbed_of(rig: Rig) -> Testbed:
    return PendulumTestbed(rig) if isinstance(rig, Pendulum) else PlantTestbed(rig)


@dataclass(frozen=True)
class PendulumTestbed(Testbed):
    rig: Pendulum

    @property
    def hardest_push(self) -> float:
        return max(map(abs, self.rig.sizes.pushes), default=12) * self.rig.strength

    def start(self, gauge: Gauge, size: float) -> Trial:
        return self.offset(size) if gauge.key == "position" else self.lean(size)

    def at_rest(self, position: float = 0.0, degrees: float | Vector = 0.0) -> Vector:
        angles = degrees if isinstance(degrees, tuple) else (degrees,) * self.rig.poles
        poles = (value for angle in angles for value in (radians(angle), 0.0))
        return position / self.rig.position.per_si, 0.0, *poles

    def lean(self, degrees: float | Vector) -> Trial:
        angles = degrees if isinstance(degrees, tuple) else (degrees,)
        return Trial(f"angle {' '.join(f'{a:+.3g}' for a in angles)} deg", self.at_rest(0, degrees))

    def offset(self, position: float) -> Trial:
        name, unit, _ = self.rig.position
        start = self.at_rest(position, 180 if self.rig.hangs else 0.5 * self.rig.scale[2])
        return Trial(f"{name} {position:+.3g} {unit}", start)

    def push(self, size: float) -> Trial:
        start = self.at_rest(0, 0.5 * self.rig.scale[2])
        return Trial(f"push {size:+.3g} {self.rig.control.unit}", start, (Push(size),))

    def pole(self, times: float) -> Trial:
        return Trial(f"pole x {times:g}", self.at_rest(0, 5 * self.rig.scale[2]), stretch=times)

    def experiments(self) -> dict[str, list[Trial]]:
        """The standard trials, by what they vary."""
        rig, (along, _, lean, *_) = self.rig, self.rig.scale
        angles = (
            tuple(a * lean for a in s) if isinstance(s, tuple) else s * lean
            for s in rig.sizes.angles
        )
        experiments = {
            "angle": [self.lean(size) for size in angles],
            "position": [self.offset(size * along) for size in rig.sizes.positions],
            "push": [self.push(size * rig.strength) for size in rig.sizes.pushes],
            "pole": [self.pole(times) for times in rig.sizes.poles if rig.longer(times)],
        }
        return {name: trials for name, trials in experiments.items() if trials and rig.has_trials}

    def endurance(self) -> Trial:
        start = self.at_rest(0, self.rig.scale[2])
        return Trial("endurance", start, duration=ENDURANCE * self.rig.sample_time)

    def show(self) -> Trial:
        """The trial that animations play."""
        rig, sizes = self.rig, self.rig.sizes
        if rig.hangs:
            return Trial("show", self.at_rest(0, 180), duration=10)
        lean = 0.8 * max(angle for angle in sizes.angles if not isinstance(angle, tuple))
        start = self.at_rest(min(sizes.positions) * rig.scale[0] / 1.5, lean * rig.scale[2])
        return Trial("show", start, (Push(min(sizes.pushes) * rig.strength),), duration=10)


class PlantTestbed(Testbed):
    """Each limited state starts off its zero, by up to half its limit, and the input gets a push.
    All are small enough that LQR should stay within every limit, so they are a fair test."""

    @property
    def hardest_push(self) -> float:
        return _sizes(self.rig)[-1]

    def experiments(self) -> dict[str, list[Trial]]:
        *sizes, push = _sizes(self.rig)
        starts = {
            gauge.key: [self.start(gauge, share * size) for share in (-1, -0.5, 0.5, 1)]
            for gauge, size in zip(self.rig.gauges, sizes, strict=True)
        }
        return starts | {"push": [self.push(share * push) for share in (0.5, -1)]}

    def endurance(self) -> Trial:
        first = self.start(self.rig.gauges[0], _sizes(self.rig)[0] / 5)
        return replace(first, name="endurance", duration=ENDURANCE * self.rig.sample_time)

    def show(self) -> Trial:
        start = self.start(self.rig.gauges[0], _sizes(self.rig)[0]).start
        pushed = self.push(-self.hardest_push)
        return replace(pushed, name="show", start=start, duration=self.rig.duration / 2)


@lru_cache(maxsize=16)
def _sizes(rig: Rig) -> Vector:
    """Of each gauge's largest start, and then of the push."""
    try:
        model = model_of(rig).sampled(rig.sample_time)
        gain, axes = np.array(LqrSettings().controller(rig).gain), [g.axes[0] for g in rig.gauges]
    except PoiseError:  # there is no LQR to size them by
        return *(gauge.limit / 10 for gauge in rig.gauges), rig.input_limit / 10
    states, pushed = np.eye(len(gain))[:, [*axes, 0]], np.eye(len(axes) + 1)[-1]
    states[:, -1] = 0
    limits, worst = np.array([*rig.limits, rig.input_limit])[:, None], np.zeros(len(pushed))
    for step in range(min(rig.steps_in(rig.duration), 20_000)):
        inputs = -gain @ states
        worst = np.maximum(worst, (abs(np.vstack([states, inputs])) / limits).max(axis=0))
        pushing = pushed * (step < rig.steps_in(rig.duration / 200))
        states = model.a @ states + np.outer(model.b, inputs + pushing)
    sizes = np.minimum(MARGIN / worst.clip(1e-300), limits[[*axes, -1], 0] / 2)
    return tuple(float(f"{size:.2g}") for size in sizes)
