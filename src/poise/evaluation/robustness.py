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
    task, rungs = bench.task, np.arange(1, 61) / 60
    hardest_push = 2.5 * max(map(abs, task.rig.sizes.pushes), default=12) * task.rig.strength
    return {
        "angle": rungs[:-1] * task.rig.angle_limit,
        "position": rungs[:-1] * task.rig.reach,
        "push": rungs * hardest_push,
        "longest_pole": 16**rungs,
        "shortest_pole": 16**-rungs,
    }


def margins(bench: Bench) -> RecoveryLimits:
    task, sizes = bench.task, ladders(bench)

    def climb(name: str, trial: Callable[[float], Trial], signs: tuple[int, ...]) -> float:
        survived = np.nan
        for size in sizes[name].tolist():
            if any(bench.run(trial(sign * size)).fell for sign in signs):
                break
            survived = size
        return survived

    return RecoveryLimits(
        climb("angle", task.protocol.lean, (1, -1)),
        climb("position", task.protocol.offset, (1, -1)),
        climb("push", task.protocol.push, (1, -1)),
        *(
            climb(name, task.protocol.pole, (1,)) if task.rig.longer(2) else np.nan
            for name in POLES
        ),
    )


def map_axes(bench: Bench) -> tuple[Floats, Floats]:
    """The positions, and the angles in degrees, of the map of starts."""
    shares = (2 * np.arange(MAP_POINTS) + 1) / MAP_POINTS - 1
    rig = bench.task.rig
    steepest = 180 if rig.hangs else rig.angle_limit
    return shares * rig.reach, shares * steepest


def recoveries(bench: Bench) -> Floats:
    """Angles x positions: 1 where the plant, let go from rest, does not fall."""
    trial, (positions, angles) = Trial("start", (), duration=MAP_DURATION), map_axes(bench)
    starts = (
        bench.task.protocol.at_rest(position, angle) for angle in angles for position in positions
    )
    survived = [not bench.run(replace(trial, start=start)).fell for start in starts]
    return np.array(survived, float).reshape(len(angles), len(positions))
