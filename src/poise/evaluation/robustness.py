"""How much a controller survives."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from poise.compile import Floats
from poise.domains.balance.trial import Trial
from poise.evaluation.simulation import Bench

POLES = "longest_pole", "shortest_pole"
MAP_POINTS = 25
MAP_DURATION = 10.0  # seconds


class RecoveryLimits(NamedTuple):
    """The largest of a ladder of trials that is survived, with all below it, on both sides."""

    angle: float  # degrees
    position: float
    push: float
    longest_pole: float  # times the usual length
    shortest_pole: float


def ladders(bench: Bench) -> dict[str, Floats]:
    rig, rungs = bench.rig, np.arange(1, 61) / 60
    hardest_push = 2.5 * max(map(abs, rig.sizes.pushes), default=12) * rig.strength
    return {
        "angle": rungs[:-1] * rig.angle_limit,
        "position": rungs[:-1] * rig.reach,
        "push": rungs * hardest_push,
        "longest_pole": 16**rungs,
        "shortest_pole": 16**-rungs,
    }


def margins(bench: Bench) -> RecoveryLimits:
    testbed, sizes = bench.testbed, ladders(bench)

    def climb(name: str, trial: Callable[[float], Trial], signs: tuple[int, ...]) -> float:
        survived = np.nan
        for size in sizes[name].tolist():
            if any(bench.run(trial(sign * size)).fell for sign in signs):
                break
            survived = size
        return survived

    return RecoveryLimits(
        climb("angle", testbed.lean, (1, -1)),
        climb("position", testbed.offset, (1, -1)),
        climb("push", testbed.push, (1, -1)),
        *(climb(name, testbed.pole, (1,)) if bench.rig.longer(2) else np.nan for name in POLES),
    )


def map_axes(bench: Bench) -> tuple[Floats, Floats]:
    """The positions, and the angles in degrees, of the map of starts."""
    shares = (2 * np.arange(MAP_POINTS) + 1) / MAP_POINTS - 1
    rig = bench.rig
    steepest = 180 if rig.hangs else rig.angle_limit
    return shares * rig.reach, shares * steepest


def recoveries(bench: Bench) -> Floats:
    """Angles x positions: 1 where the plant, let go from rest, does not fall."""
    trial, (positions, angles) = Trial("start", (), duration=MAP_DURATION), map_axes(bench)
    starts = (bench.testbed.at_rest(position, angle) for angle in angles for position in positions)
    survived = [not bench.run(replace(trial, start=start)).fell for start in starts]
    return np.array(survived, float).reshape(len(angles), len(positions))
