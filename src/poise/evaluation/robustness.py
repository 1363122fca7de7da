"""How much a controller survives."""

from collections.abc import Callable
from functools import partial
from itertools import product

import numpy as np

from poise.compile import Floats
from poise.domains.balance.trial import Trial
from poise.evaluation.simulation import Bench

MAP_POINTS = 25
MAP_SHARE = 0.5  # of a trial's duration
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
    testbed, found = bench.testbed, Margins()
    trials: dict[str, Callable[[float], Trial]] = {
        g.key: partial(testbed.start, g) for g in bench.rig.gauges
    }
    trials["push"] = testbed.push
    for name, sizes in ladders(bench).items():
        found[name], signs = np.nan, (1, -1) if name in trials else (1,)
        for size in sizes.tolist():
            if any(bench.run(trials.get(name, testbed.pole)(sign * size)).fell for sign in signs):
                break
            found[name] = size
    return found


def map_axes(bench: Bench) -> list[Floats]:
    """The first two gauges' sizes on the map of starts."""
    shares, rig = (2 * np.arange(MAP_POINTS) + 1) / MAP_POINTS - 1, bench.rig
    return [shares * (180 if rig.hangs and n else g.limit) for n, g in enumerate(rig.gauges[:2])]


def recoveries(bench: Bench) -> Floats:
    """The second x the first: 1 where the plant, let go from rest, does not fall."""
    sizes, keys = map_axes(bench)[::-1], [gauge.key for gauge in bench.rig.gauges[:2]][::-1]
    starts = (bench.testbed.at(**dict(zip(keys, pair, strict=True))) for pair in product(*sizes))
    duration = MAP_SHARE * bench.rig.duration
    survived = [not bench.run(Trial("start", start, duration=duration)).fell for start in starts]
    return np.array(survived, float).reshape(-1, MAP_POINTS)
