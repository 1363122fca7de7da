"""Experiments on a plant. A trial is in SI units and radians."""

from dataclasses import dataclass, field
from math import radians
from typing import NamedTuple

from poise.compile import Vector
from poise.plants.rig import Rig
from poise.settings import Given

ENDURANCE = 100_000  # steps


class Push(NamedTuple):
    """An extra input, which the controller's limit does not bound."""

    size: float
    time: float = 5.0
    length: float = 0.1


@dataclass(frozen=True)
class Trial:
    name: str
    start: tuple[float, ...]
    pushes: tuple[Push, ...] = ()
    changes: Given = field(default_factory=dict)  # to the plant's settings
    stretch: float = 1.0  # and then the pole is made so many times as long
    duration: float = 20.0
    noise: tuple[float, ...] = ()  # each sensor's standard deviation
    delay: float = 0.0  # between a measurement and the input that answers it


class Testbed(NamedTuple):
    """Makes a rig's trials. Sizes are given in the units that people read."""

    rig: Rig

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
        return Trial(f"push {size:+.3g} {self.rig.input.unit}", start, (Push(size),))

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

    def trials(self) -> list[Trial]:
        return [trial for trials in self.experiments().values() for trial in trials]

    def altered(self, trial: Trial) -> Rig:
        """The rig as a trial has it."""
        rig = self.rig.changed(trial.changes)
        return rig if trial.stretch == 1 else rig.changed(rig.longer(trial.stretch))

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
