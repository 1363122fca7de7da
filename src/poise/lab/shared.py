"""What the maze and the pendulum both show of a run."""

from collections.abc import Callable
from copy import copy

import numpy as np

from poise.agents.agent import Traits
from poise.api.registry import METHODS
from poise.api.run import Run
from poise.api.setup import Setup
from poise.settings import shown

SLICE = 0.012  # seconds of work between two looks at what the page wants
POINTS = 300


def learners(suits: Callable[[Traits], bool]) -> dict[str, str]:
    """The titles of those to choose from, by name."""
    return {
        name: method.title
        for name, method in METHODS.items()
        if suits(traits := method.traits)
        and traits.table
        and not (traits.model or traits.average or traits.episodic)
    }


def curve_of(run: Run, along: str) -> list[list[float]]:
    """The mean length of the training episodes, as a few hundred points."""
    curve = run.curve()
    x = getattr(curve, along)
    if len(x) > POINTS:  # as the page spaces them: episodes evenly, and steps by their logarithm
        spaced = np.linspace if along == "episodes" else np.geomspace
        x = np.unique(spaced(x[0], x[-1], POINTS + 1)[1:].round())
    return [x.tolist(), curve.means("lengths", along, x).round(2).tolist()]


def command_line(run: Run, name: str) -> str:
    """The command that makes this run, if there is one."""
    if run.changes or run.task.source().get("kind") == "plant":
        return ""
    task, setup = copy(run.task), run.setup
    task.settings = task.Own.pick({"format": run.settings.get("format")})
    usual = Setup.from_preset(task, setup.method.name, setup.preset, {}).settings
    own = {key: value for key, value in setup.settings.items() if usual.get(key) != value}
    options = f" --seed {run.seeds[0]}" * bool(run.seeds[0])
    options += "".join(f" --set {key}={shown(value, digits=15)}" for key, value in own.items())
    return f"poise train {name} --algo {setup.method.name} --preset {setup.preset}{options}"
