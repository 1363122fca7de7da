"""What a run's greedy policies scored on the way. Learning is repeatable, so a run that kept no
checkpoints is learned again, and that counts only if it ends on the very same tables."""

from typing import TYPE_CHECKING

import numpy as np

from poise.api.registry import is_absent
from poise.api.run import Run
from poise.compile import Floats
from poise.domains.task import Task
from poise.evaluation.scores import score

if TYPE_CHECKING:
    from poise.reports.greedy import Greedily

POINTS = 24
MOST_SEEDS = 32
MOST_STEPS = 10**8  # over all seeds, which is some seconds


def greedily(run: Run) -> "Greedily | None":
    from poise.reports.greedy import Greedily

    found = _kept(run) if "checkpoints" in run.settings else _replayed(run)
    if not found:
        return None
    steps, scores = found
    stages = [run.task.stage(int(at)) for at in steps]
    best = {task: _best(run, task) for task in set(stages)}
    return Greedily(steps, scores, np.array([best[task] for task in stages]))


def _best(run: Run, task: Task) -> tuple[float, float]:
    if (optimum := run.optimum(task)) is None or optimum.finite.caveat:
        return np.nan, np.nan
    has_path = task.facts.deterministic and task.facts.haste > 0 and optimum.bounded
    return optimum.best_return, optimum.score[1] if has_path and optimum.score[2] else np.nan


def _scores(run: Run, steps: float, tables: Floats) -> Floats:
    """Seeds x (return, length)."""
    found = score(run.task.stage(int(steps)), run.setup.lookup, tables, run.seeds)
    return np.array([each[:2] for each in found])


def _kept(run: Run) -> tuple[Floats, Floats] | None:
    kept = [run.checkpoints(index) for index in range(min(len(run.seeds), MOST_SEEDS))]
    if not (count := min(len(each.steps) for each in kept)):
        return None
    steps, scores = list[float](), []
    for at in np.unique(np.geomspace(1, count, POINTS).round().astype(int)) - 1:
        steps.append(float(np.mean([each.steps[at] for each in kept])))
        scores.append(_scores(run, steps[-1], np.array([each.q[at] for each in kept])))
    return np.array(steps), np.array(scores).swapaxes(0, 1)


def _until(run: Run, steps: float) -> Run:
    """Learn on to this step, whatever the budget's own unit is."""
    run.process.reach(run.process.limits._replace(steps=int(steps)))
    run.clear_unused()
    return run


def repeats(run: Run) -> bool:
    """Whether its settings are known to give its first seed's table, in this version."""
    if run.steps[0] > MOST_STEPS or not _repeatable(run):
        return False
    again = _until(Run(run.setup, 1, run.seeds[0]), run.steps[0])
    return np.array_equal(again.q[0], run.q[0], equal_nan=True)


def _repeatable(run: Run) -> bool:
    return not (run.changes or run.task.facts.serial or is_absent(run.setup.algo))


def _replayed(run: Run) -> tuple[Floats, Floats] | None:
    total = int(run.steps.max())
    seeds = min(len(run.seeds), MOST_SEEDS, MOST_STEPS // max(total, 1))
    if not (seeds and total and _repeatable(run)):
        return None
    again, last = Run(run.setup, seeds, run.seeds[0]), int(run.steps[:seeds].max())
    steps = np.unique(np.geomspace(min(10, last), last, POINTS).round())
    scores = [_scores(again, at, _until(again, at).tables) for at in steps]
    same = np.array_equal(again.q, run.q[:seeds], equal_nan=True)
    return (steps, np.array(scores).swapaxes(0, 1)) if same else None
