"""The figures of one response, in metres and degrees."""

from functools import partial
from typing import NamedTuple

import numpy as np

from poise.compile import Floats, Integers
from poise.evaluation.simulation import Response
from poise.plants.rig import Rig

FINAL = 5.0  # seconds


class Swing(NamedTuple):
    """How one coordinate moved."""

    settling_time: float | None  # from the last disturbance until it stays in its band, if ever
    overshoot: float  # past zero, on the way back from its start or its first large swing
    peak: float
    rms: float
    final_rms: float | None  # over the last 5 s; None after a fall


class Measures(NamedTuple):
    trial: str
    fell_at: float | None  # seconds
    position: Swing
    angle: Swing
    effort: float  # the input's RMS
    usual: bool  # whether the pole had its own length

    @property
    def settled(self) -> bool:
        return None not in (self.position.settling_time, self.angle.settling_time)

    def as_dict(self) -> dict[str, object]:
        return self._asdict() | {"position": self.position._asdict(), "angle": self.angle._asdict()}


def bands(rig: Rig) -> tuple[float, float]:
    """Within which the position and the angle have settled."""
    return rig.reach / 12, rig.angle_limit / (1 if rig.hangs else 6)


def readings(rig: Rig, response: Response) -> tuple[Floats, Floats]:
    """The position, and the angle of the pole that leans most."""
    angles = response.states[:, 2::2]
    worst = angles[np.arange(len(angles)), abs(angles).argmax(axis=1)]
    return response.states[:, 0] * rig.position.per_si, np.degrees(worst)


def measure(rig: Rig, response: Response) -> Measures:
    position, angle = map(partial(_swing, response), readings(rig, response), bands(rig))
    fell_at = float(response.time[-1]) if response.fell else None
    trial, effort = response.trial, _rms(response.applied)
    return Measures(trial.name, fell_at, position, angle, effort, trial.stretch == 1)


def _swing(response: Response, values: Floats, band: float) -> Swing:
    time, sizes = response.time, abs(values)
    outside = np.flatnonzero(sizes > band)
    settling_time = None if response.fell else _settling_time(response, outside)
    first = outside[0] if len(outside) else sizes.argmax()
    overshoot = max(0.0, float(np.max(-np.sign(values[first]) * values[first:])))
    final = None if response.fell else _rms(values[time > time[-1] - FINAL + 1e-9])
    return Swing(settling_time, overshoot, float(sizes.max()), _rms(values), final)


def _settling_time(response: Response, outside: Integers) -> float | None:
    """A steady swing passes through the band too. To count as settled, the last stay in it lasts
    a quarter of the time since the disturbance, and longer than any stay before it."""
    time, disturbed = response.time, max((p.time for p in response.trial.pushes), default=0.0)
    if not len(leaving := time[outside][time[outside] >= disturbed]):
        return 0.0
    stay = time[-1] - leaving[-1]
    if stay <= max((time[-1] - disturbed) / 4, np.diff(leaving).max(initial=0)):
        return None
    return float(time[outside[-1] + 1] - disturbed)


def _rms(values: Floats) -> float:
    return float(np.sqrt(np.mean(values**2))) if len(values) else 0.0
