"""The figures of one response, in metres and degrees."""

from typing import NamedTuple

import numpy as np

from poise.compiled import Floats
from poise.evaluation.simulation import Response
from poise.tasks.balance.task import BalanceTask

BANDS = 1 / 12, 1 / 6  # of the limits: 0.2 m and 2 degrees on the standard rig
FINAL = 5.0  # seconds


class Swing(NamedTuple):
    """How one coordinate moved."""

    settling_time: float | None  # from the last disturbance until it stays in its band
    overshoot: float  # past zero, on the way back from its start or its first large swing
    peak: float
    rms: float
    final_rms: float  # over the last 5 s


class Measures(NamedTuple):
    trial: str
    fell_at: float | None  # seconds
    position: Swing
    angle: Swing
    effort: float  # the input's RMS

    def as_dict(self) -> dict[str, object]:
        return self._asdict() | {"position": self.position._asdict(), "angle": self.angle._asdict()}


def measure(task: BalanceTask, response: Response) -> Measures:
    position, angle = response.states[:, 0], np.degrees(response.states[:, 2])
    return Measures(
        response.trial.name,
        float(response.time[-1]) if response.fell else None,
        _swing(response, position, BANDS[0] * task.limits[0]),
        _swing(response, angle, BANDS[1] * np.degrees(task.limits[2])),
        _rms(response.drives),
    )


def _swing(response: Response, values: Floats, band: float) -> Swing:
    time, sizes = response.time, abs(values)
    outside = np.flatnonzero(sizes > band)
    disturbed = max((push.time for push in response.trial.pushes), default=0.0)
    settling_time = None
    if not response.fell and sizes[-1] <= band:
        settling_time = max(0.0, float(time[outside[-1] + 1] - disturbed)) if len(outside) else 0.0
    first = outside[0] if len(outside) else sizes.argmax()
    overshoot = max(0.0, float(np.max(-np.sign(values[first]) * values[first:])))
    final = values[time > time[-1] - FINAL + 1e-9]
    return Swing(settling_time, overshoot, float(sizes.max()), _rms(values), _rms(final))


def _rms(values: Floats) -> float:
    return float(np.sqrt(np.mean(values**2)))
