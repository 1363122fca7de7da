"""`report`: one page on one or more runs."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from poise.api.analysis import analyze
from poise.api.evaluation import Evaluation, bench, classical, evaluate_run
from poise.api.loading import as_run, paths_of
from poise.api.run import Run
from poise.control.controllers import CONTROLLERS
from poise.domains.balance.testbeds import testbed_of
from poise.domains.registry import TaskLike
from poise.domains.task import Task
from poise.errors import PoiseError
from poise.evaluation.comparison import Entrant, examine
from poise.files.reading import PathLike
from poise.files.writing import Guard
from poise.settings import Given, Json

if TYPE_CHECKING:
    from poise.reports.learning import Learned
    from poise.reports.page import Report

APART = {"max_steps", "start_spread", "success"}


def report(
    *runs: Run | PathLike,
    out: PathLike | None = None,
    force: bool = False,
    task: TaskLike | None = None,
) -> "Report":
    """Compare runs of one task. With `out`, write the page, its figures and its data.

    `task` is your own environment or problem again, for run files that do not hold it.
    """
    from poise.reports.comparison import comparison
    from poise.reports.learning import overview
    from poise.reports.ownership import PAGE, files_of
    from poise.reports.page import Text
    from poise.reports.pendulum.chapter import chapter
    from poise.reports.progress import progress

    guard = Guard(force, paths_of(*runs))
    path = None if out is None else guard.target(out, PAGE)
    named = _named(runs, task)
    found = {name: evaluate_run(run, {}, trials=len(named) > 1) for name, run in named.items()}
    task = next(iter(named.values())).task
    if any(_identity(run) != _identity(next(iter(named.values()))) for run in named.values()):
        raise PoiseError("a report compares runs of one task, and these differ in their map or rig")
    if task.rig and (experiments := testbed_of(task.rig).experiments()):
        entrants = [entrant_of(name, run) for name, run in named.items()]
        entrants.append(classical_entrant("energy" if task.rig.hangs else "lqr", task, {}))
        findings = [examine(entrant, experiments) for entrant in entrants]
        page = chapter(f"Runs on {task.name}", analyze(task), findings)
    else:
        page = overview(
            f"Runs on {task.name}", {name: _learned(each) for name, each in found.items()}
        )
    kept = {name: run.measures() for name, run in named.items() if "checkpoints" in run.settings}
    if plots := progress(kept):
        summary, *rest = page.sections.items()
        page.sections = dict([summary, ("Checkpoints", plots), *rest])
    if len(named) > 1:
        summary, *rest = page.sections.items()
        items = comparison(_measures(found))
        if len(limits := {run.task.max_steps for run in named.values()}) > 1:
            steps = " and ".join(f"{limit:,}" for limit in sorted(limits))
            items.insert(0, Text(f"These runs are scored within different limits: {steps} steps."))
        page.sections = dict([summary, ("Comparison", items), *rest])
    if path:
        page.write_in(files_of(path), path, guard)
    return page


def entrant_of(name: str, run: Run) -> Entrant:
    plans = run.setup.method.traits.model == "given"  # without chance, and without the plant
    indices, hold = range(1 if plans else len(run.seeds)), run.settings.get("hold", 1)
    return Entrant(
        name,
        [bench(run, index, run.task) for index in indices],
        _method(run),
        run.setup.aids,
        experience=0.0 if plans else float(run.steps.mean()) * hold,
        seconds=run.seconds,
        curves=[] if plans else [run.curve(index).stretched(hold) for index in indices],
        gains=[] if run.setup.method.traits.table else [run.gains(index) for index in indices],
        lqr_gain=Evaluation(run, run.task, []).lqr_gain,
    )


def classical_entrant(kind: str, task: Task, settings: Given) -> Entrant:
    tuned = classical(kind, task, settings)
    return Entrant(CONTROLLERS[kind].title, [tuned], tuned.tuning)


def _named(runs: tuple[Run | PathLike, ...], task: TaskLike | None) -> dict[str, Run]:
    if not runs:
        raise PoiseError("a report needs at least one run")
    loaded = [as_run(run, task) for run in runs]
    for run in loaded:
        run.task.require()
    names = [run.setup.method.name if isinstance(run, Run) else Path(run).stem for run in runs]
    return {
        name if names.count(name) == 1 and name != "LQR" else f"{name} ({number})": run
        for number, (name, run) in enumerate(zip(names, loaded, strict=True), 1)
    }


def _measures(found: Mapping[str, Evaluation]) -> dict[str, tuple[Json, int]]:
    """What to compare runs by. Where good runs all have the same return, the second tells."""
    first = next(iter(found.values()))
    measures = {"return": ({name: np.array(e.scores, float)[:, 0] for name, e in found.items()}, 1)}
    if first.verdicts:
        gauge = first.task.plant_rig().gauges[0]
        rests = {
            k: np.array([v.rest(gauge.key) for v in e.verdicts], float) for k, e in found.items()
        }
        settled = {k: np.nan_to_num(v, nan=gauge.limit) for k, v in rests.items()}  # for a fall
        measures[f"final RMS {gauge.quantity.name}"] = settled, -1
    elif first.task.facts.deterministic and first.task.facts.haste > 0:
        lengths = {  # an early end in a hole is no short path
            name: np.array([s.length if s.success else e.task.max_steps for s in e.scores], float)
            for name, e in found.items()
        }
        measures["steps to the goal"] = lengths, -1
    return measures


def _identity(run: Run) -> tuple[Json, Json]:
    """What must agree for scores to be comparable. Presets may differ in starts and limits."""
    settings = run.task.settings.in_force()
    shared = {name: settings[name] for name in settings.keys() - APART}
    source = run.task.with_basis(None).plain_source() | (
        {"states": None} if run.task.facts.serial else {}
    )
    return shared, source | ({"name": None} if source.get("kind") == "map" else {})


def _method(run: Run) -> Json:
    names = {name: run.settings[name] for name in ("algo", "preset", "seeds", "seed", "max_steps")}
    own = run.task.settings.in_force()
    return names | {
        name: value for name, value in run.setup.plain_settings.items() if name not in own
    }


def _learned(evaluation: Evaluation) -> "Learned":
    from poise.reports.learning import Learned

    run = evaluation.run
    return Learned(
        evaluation.task,
        _method(run),
        run.setup.aids,
        float(run.steps.mean()),
        evaluation.scores,
        [run.curve(index) for index in range(len(run.seeds))],
        run.table(evaluation.best),
        evaluation.path(evaluation.best)
        if run.task.facts.deterministic and run.task.facts.states
        else [],
        evaluation.optimum,
        evaluation.diagnosis,
    )
