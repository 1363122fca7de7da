"""What the maze and the pendulum share."""

from collections.abc import Callable, Container
from math import ceil
from time import perf_counter
from typing import NamedTuple

import numpy as np

from poise.agents.agent import Traits
from poise.api.registry import METHODS, Algo
from poise.api.run import Run
from poise.domains.registry import open_task
from poise.domains.task import Task
from poise.engine.process import Stepper
from poise.errors import PoiseError
from poise.lab.setups import OPENED
from poise.language import tr

SLICE = 0.012  # seconds of work between two looks at what the page wants
POINTS = 300


class Opened(NamedTuple):
    """The run that the lab was started with."""

    run: Run
    repeats: bool  # its settings give its table


def learners(suits: Callable[[Traits], bool], opened: Opened | None) -> dict[str, str]:
    """The titles of those to choose from, by name."""
    methods = [
        method
        for method in METHODS.values()
        if suits(traits := method.traits)
        and not (traits.model or traits.average or traits.episodic)
    ]
    methods += [opened.run.setup.method] if opened else []
    return {method.name: tr(method.title) for method in methods}


def advance(run: Run, stepper: Stepper, steps: float, seconds: float = SLICE) -> None:
    """So many steps, or as many as fit. A step may take a nanosecond or a millisecond."""
    goal, deadline, ticks = run.steps[0] + steps, perf_counter() + seconds, 16
    while run.steps[0] < goal and not stepper.done and perf_counter() < deadline:
        stepper.advance(ceil(min(ticks, goal - run.steps[0])))
        ticks *= 2


def curve_of(run: Run, along: str, quantity: str = "lengths") -> list[list[float]]:
    """The training episodes' means, as a few hundred points."""
    curve = run.curve()
    if not (len(curve.steps) and curve.steps[-1]):
        return [[], []]
    x = getattr(curve, along)
    if len(x) > POINTS:  # as the page spaces them: episodes evenly, and steps by their logarithm
        spaced = np.linspace if along == "episodes" else np.geomspace
        x = np.unique(spaced(x[0], x[-1], POINTS + 1)[1:].round())
    return [x.tolist(), curve.means(quantity, along, x).round(3).tolist()]


def built_in(task: Task, names: Container[str]) -> str:
    """Its name, if that gives the very same task."""
    same = task.name in names and open_task(task.name).plain_source() == task.plain_source()
    return task.name if same else OPENED


def task_named(name: str, names: Container[str], opened: Opened | None) -> Task:
    """A name from a page or a link must never reach the file system."""
    if name == OPENED and opened:
        return opened.run.task
    if name not in names:
        raise PoiseError(tr("the lab has no task {name}", name=name))
    return open_task(name)


def algo_named(name: str, names: Container[str], opened: Opened | None) -> Algo:
    if opened and name == opened.run.setup.method.name:
        return opened.run.setup.algo
    if name not in names:
        raise PoiseError(tr("the lab has no learner {name}", name=name))
    return name
