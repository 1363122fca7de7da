"""Why a run fell short, and which setting to change."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from poise.compiled import Floats
from poise.engine.curves import Curve
from poise.planning.solution import Limited
from poise.tasks.finite.task import FiniteTask
from poise.tasks.maze.task import Maze
from poise.tasks.task import Task

DIVERGED = 1e15
SPARSE = 0.05  # of a table
SATURATED = 0.2  # of an episode


class Case(NamedTuple):
    """The evidence, from the seed that did worst."""

    task: Task
    settings: Mapping[str, Any]
    q: Floats
    curve: Curve
    success: float
    trail: Floats  # one greedy episode
    spans: list[tuple[float, float]]  # that the table covers on each axis

    @property
    def visited(self) -> float:
        """The share of the entries in use that learning has changed."""
        q = self.q[self.task.live] if isinstance(self.task, FiniteTask) else self.q
        return float(np.mean((q != self.settings.get("initial_value", 0)).any(axis=1)))


def out_of_reach(task: Task) -> str | None:
    """What there is to say, before any training, if even the best policy mostly fails."""
    if not isinstance(task, FiniteTask) or not task.problem.wins.any():
        return None
    if (best := Limited(task).best_success) >= 0.5:
        return None
    limit = f"within max_steps={task.max_steps}. Raise max_steps"
    if not best:
        return f"The goal is out of reach: no episode can get there {limit}."
    also = ", or lower slip" if isinstance(task, Maze) else ""
    chance = f"at best {100 * best:.3g}% of episodes"
    return f"The goal is all but out of reach: {chance} can get there {limit}{also}."


def diagnose(case: Case, short: bool) -> list[str]:
    if not abs(case.q[case.q != -np.inf]).max(initial=0) < DIVERGED:
        levers = (
            name for name in ("step_size", "trace_decay", "discount") if case.settings.get(name)
        )
        return [f"The values diverged. Lower {' or '.join(levers)}."]
    if not short:
        return list(_hardly_visited(case, SPARSE / 5))
    if reach := out_of_reach(case.task):
        return [reach]
    causes = list(_never_found(case)) or [
        *_saturated(case),
        *_hardly_visited(case, SPARSE),
        *_greedy_too_soon(case),
    ]
    return causes or [_no_single_cause(case.settings)]


def _never_found(case: Case) -> Iterator[str]:
    ended, returns = case.curve.ended, case.curve.returns
    seeks = case.task.ending_is_success or (
        isinstance(case.task, FiniteTask) and case.task.problem.wins.any()
    )
    # Where holes end episodes too, it is the returns that show whether a goal was ever met.
    if seeks and not case.success and not (ended.any() and returns.any()):
        helps = ["steps", "initial_value", "epsilon", "max_steps"]
        starts = ", or set random_starts=true" * (case.settings.get("random_starts") is False)
        levers = ", ".join(name for name in helps if name in case.settings or name == "steps")
        yield f"The goal was never found in training. Raise one of {levers}{starts}."


def _saturated(case: Case) -> Iterator[str]:
    for name, values, (low, high) in zip(case.task.axes, case.trail.T, case.spans, strict=False):
        if (share := np.mean((values < low) | (values > high))) > SATURATED:
            yield (
                f"The table is saturated at its edges: {name} is outside {low:g} to {high:g} for "
                f"{share:.0%} of a greedy episode. Widen ranges."
            )


def _hardly_visited(case: Case, threshold: float) -> Iterator[str]:
    if (share := case.visited) < threshold and not case.task.states:
        yield (
            f"The table was hardly visited: learning reached {100 * share:.2g}% of its "
            f"{len(case.q):,} entries. Use fewer bins, or more steps."
        )


def _greedy_too_soon(case: Case) -> Iterator[str]:
    settings = case.settings
    if "epsilon" not in settings or settings["random_first_action"]:
        return
    first, end = settings["epsilon"], settings.get("epsilon_end", settings["epsilon"])
    halfway = {"exponential": (first * end) ** 0.5, "per-visit": 0}.get(
        settings["epsilon_schedule"], first
    )
    if halfway < 0.02:
        constant = settings["epsilon_schedule"] == "constant"
        lever = "a larger epsilon" if constant else "epsilon_schedule=constant"
        yield f"Exploration was gone too early, while better actions were untried. Try {lever}."


def _no_single_cause(settings: Mapping[str, Any]) -> str:
    if settings["preset"] == "textbook":
        return "The textbook preset often falls short. Try a larger budget, or the default preset."
    steady = ", and step_size_schedule=linear" * (
        settings.get("step_size_schedule") == "constant" and settings["step_size"] < 1
    )
    return f"Learning has not settled on the best policy. Try a larger budget{steady}."
