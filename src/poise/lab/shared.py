"""What the maze and the pendulum both show of a run."""

from copy import copy

import numpy as np

from poise.api.run import Run
from poise.api.setup import Setup
from poise.settings import shown

SLICE = 0.012  # seconds of work between two looks at what the page wants
POINTS = 300


def curve_of(run: Run, along: str) -> list[list[float]]:
    """The length of the training episodes, as a few hundred points."""
    curve = run.curve()
    x, y = getattr(curve, along), curve.lengths
    if len(x) > POINTS:
        starts = np.unique(np.geomspace(1, len(x), POINTS).astype(int)) - 1
        sizes = np.diff(starts, append=len(x))
        x, y = x[starts + sizes - 1], np.add.reduceat(y, starts) / sizes
    return [x.tolist(), y.round(2).tolist()]


def command_line(run: Run, name: str) -> str:
    """The command that makes this run, if there is one."""
    if run.changes or run.task.source().get("kind") == "plant":
        return ""
    task, setup = copy(run.task), run.setup
    task.settings = task.Own.pick({"format": run.settings.get("format")})
    usual = Setup.from_preset(task, setup.algo, setup.preset, {}).settings
    own = {key: value for key, value in setup.settings.items() if usual.get(key) != value}
    options = f" --seed {run.seeds[0]}" * bool(run.seeds[0])
    options += "".join(f" --set {key}={shown(value, digits=15)}" for key, value in own.items())
    return f"poise train {name} --algo {setup.algo} --preset {setup.preset}{options}"
