"""Experiments on a plant. A trial is in SI units and radians."""

from dataclasses import dataclass, field
from typing import NamedTuple

from poise.compile import Vector
from poise.errors import PoiseError
from poise.plants.rig import Gauge, Rig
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


@dataclass(frozen=True)
class Testbed:
    """Makes a rig's trials. Sizes are given in the units that people read."""

    rig: Rig

    def experiments(self) -> dict[str, list[Trial]]:
        """The standard trials, by what they vary."""
        raise NotImplementedError

    def endurance(self) -> Trial:
        raise NotImplementedError

    def show(self) -> Trial:
        """The trial that animations play."""
        raise NotImplementedError

    @property
    def hardest_push(self) -> float:
        """Of the standard trials."""
        raise NotImplementedError

    def at(self, **sizes: float) -> Vector:
        """At rest, with these gauges at these sizes."""
        state = [0.0] * len(self.rig.axes)
        for gauge in self.rig.gauges:
            for axis in gauge.axes:
                state[axis] = sizes.get(gauge.key, 0.0) / gauge.quantity.per_si
        return tuple(state)

    def start(self, gauge: Gauge, size: float) -> Trial:
        name = f"{gauge.quantity.name} {gauge.quantity.written(size, '+.3g')}"
        return Trial(name, self.at(**{gauge.key: size}), duration=self.rig.duration)

    def push(self, size: float) -> Trial:
        name, duration = f"push {self.rig.control.written(size, '+.3g')}", self.rig.duration
        return Trial(
            name, self.at(), (Push(size, duration / 4, duration / 200),), duration=duration
        )

    def pole(self, times: float) -> Trial:
        raise PoiseError("this plant has no pole of a known length")

    def trials(self) -> list[Trial]:
        return [trial for trials in self.experiments().values() for trial in trials]

    def altered(self, trial: Trial) -> Rig:
        """The rig as a trial has it."""
        rig = self.rig.changed(trial.changes)
        return rig if trial.stretch == 1 else rig.changed(rig.longer(trial.stretch))
