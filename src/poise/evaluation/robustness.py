"""How much a controller survives."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from poise.compile import Floats
from poise.control.controllers import model_of
from poise.domains.balance.trial import Trial
from poise.evaluation.simulation import Bench
from poise.plants.rig import Gauge, Rig

MAP_POINTS = 25
MAP_SHARE = 0.5  # of a trial's duration
RUNGS, GROWTH = 60, 1.2  # of the search for the map's height
Margins = dict[str, float]


def ladders(bench: Bench) -> dict[str, Floats]:
    """By each gauge's key, "push", and perhaps factors on the pole's length."""
    rig, rungs = bench.rig, np.arange(1, 61) / 60
    sizes = {gauge.key: rungs[:-1] * gauge.limit for gauge in rig.gauges}
    sizes["push"] = rungs * 2.5 * bench.testbed.hardest_push
    return sizes | (
        {"shortest_pole": 16**-rungs, "longest_pole": 16**rungs} if rig.longer(2) else {}
    )


def margins(bench: Bench) -> Margins:
    """The largest of each ladder of trials that is survived, with all below it, on both sides."""
    testbed, found, gauges = bench.testbed, Margins(), {g.key: g for g in bench.rig.gauges}
    for name, sizes in ladders(bench).items():
        tried = sizes if name.endswith("pole") else np.outer(sizes, (1, -1)).ravel()
        if name in gauges:
            trials = [testbed.start(gauges[name], size) for size in tried.tolist()]
            responses = bench.runs(trials[0], (trial.start for trial in trials))
        else:
            responses = map(
                bench.run, map(testbed.push if name == "push" else testbed.pole, tried.tolist())
            )
        survived = len(list(takewhile(lambda response: not response.fell, responses)))
        found[name] = float([np.nan, *sizes][survived * len(sizes) // len(tried)])
    return found


class StartMap(NamedTuple):
    """Starts in the plane of one coordinate and its rate, in SI units and radians."""

    gauge: Gauge
    rates: tuple[int, ...]  # an axis for each of the gauge's
    reach: float
    rate_reach: float

    @classmethod
    def around(cls, benches: Sequence[Bench]) -> "StartMap | None":
        """Just so tall that no controller recovers from its top or its bottom row."""
        rig = benches[0].rig
        if not (found := _plane(rig)):
            return None
        reach = (180 if rig.hangs else found[0].limit) / found[0].quantity.per_si
        plane = cls(*found, reach, 0.0)
        for rung in range(RUNGS):
            plane = plane._replace(rate_reach=reach / rig.duration * GROWTH**rung)
            if not any(any(plane.recovers(bench, plane.axes[1][[0, -1]])) for bench in benches):
                break
        return plane

    @property
    def axes(self) -> tuple[Floats, Floats]:
        """The middles of its cells."""
        shares = (2 * np.arange(MAP_POINTS) + 1) / MAP_POINTS - 1
        return shares * self.reach, shares * self.rate_reach

    def recovers(self, bench: Bench, rates: Floats) -> Iterator[bool]:
        """From each start in these rows."""
        starts = np.zeros((len(rates), MAP_POINTS, len(bench.rig.axes)))
        starts[..., self.gauge.axes], starts[..., self.rates] = (
            self.axes[0][:, None],
            rates[:, None, None],
        )
        trial = Trial("start", bench.task.origin, duration=MAP_SHARE * bench.rig.duration)
        return (not each.fell for each in bench.runs(trial, map(tuple, np.vstack([*starts]))))

    def recoveries(self, bench: Bench) -> Floats:
        """Rates x sizes: 1 where the plant does not fall."""
        return np.fromiter(self.recovers(bench, self.axes[1]), float).reshape(MAP_POINTS, -1)


def _plane(rig: Rig) -> tuple[Gauge, tuple[int, ...]] | None:
    """The poles' lean and spin; or the first limited state, and the one that moves it most."""
    if rig.angles:
        return rig.gauges[-1], tuple(axis + 1 for axis in rig.angles)
    (axis,) = (gauge := rig.gauges[0]).axes
    pulls = abs(model_of(rig).a[axis]) * (np.arange(len(rig.axes)) != axis)
    return (gauge, (int(pulls.argmax()),)) if pulls.any() else None
