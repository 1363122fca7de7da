"""The figures of one response, in the units that people read."""

from typing import NamedTuple

import numpy as np

from poise.compile import Flags, Floats, Integers
from poise.evaluation.simulation import Response
from poise.plants.rig import Rig


class Swing(NamedTuple):
    """How one coordinate moved."""

    settling_time: float | None  # from the last disturbance until it stays in its band, if ever
    overshoot: float  # past zero, on the way back from its start or its first large swing
    peak: float
    rms: float
    final_rms: float | None  # over the last quarter of a standard trial; None after a fall


class Measures(NamedTuple):
    trial: str
    fell_at: float | None  # seconds
    swings: dict[str, Swing]  # by each gauge's key
    effort: float  # the input's RMS
    final_effort: float | None
    usual: bool  # whether the pole had its own length
    squares: Floats  # the sum over the samples of each axis's, and then of the input's

    @property
    def position(self) -> Swing:
        return self.swings["position"]

    @property
    def angle(self) -> Swing:
        return self.swings["angle"]

    @property
    def settled(self) -> bool:
        return all(swing.settling_time is not None for swing in self.swings.values())

    def as_dict(self) -> dict[str, object]:
        facts = {k: v for k, v in self._asdict().items() if k not in ("swings", "squares")}
        return facts | {key: swing._asdict() for key, swing in self.swings.items()}


def measure(rig: Rig, response: Response) -> Measures:
    last = response.time > response.time[-1] - rig.duration / 4 + 1e-9
    swings = {
        g.key: _swing(
            response, g.read(response.states), g.band, last, rig.hangs and g.key == "angle"
        )
        for g in rig.gauges
    }
    trial, applied = response.trial, response.applied
    fell_at, final = (
        (float(response.time[-1]), None) if response.fell else (None, _rms(applied[last[1:]]))
    )
    squares = np.append((response.states[:-1] ** 2).sum(axis=0), applied @ applied)
    return Measures(trial.name, fell_at, swings, _rms(applied), final, trial.stretch == 1, squares)


def _swing(response: Response, values: Floats, band: float, last: Flags, hangs: bool) -> Swing:
    sizes = abs(values)
    outside = np.flatnonzero(sizes > band)
    settling_time = None if response.fell else _settling_time(response, outside)
    first = outside[0] if len(outside) else sizes.argmax()
    if hangs:  # a pass through the bottom is no overshoot, so count from its last rise
        first = np.flatnonzero(sizes > 90).max(initial=first)
    overshoot = max(0.0, float(np.max(-np.sign(values[first]) * values[first:])))
    final = None if response.fell else _rms(values[last])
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
