"""`report`: one page on one or more runs."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from poise.api.analysis import analyze
from poise.api.evaluation import Evaluation, bench, classical, evaluate_run
from poise.api.history import histories
from poise.api.loading import as_run, paths_of
from poise.api.replaying import greedily
from poise.api.run import Run
from poise.control.controllers import CONTROLLERS
from poise.domains.balance.testbeds import testbed_of
from poise.domains.registry import TaskLike
from poise.domains.task import Task
from poise.errors import PoiseError
from poise.evaluation.comparison import Entrant, Findings, examine
from poise.files.reading import PathLike
from poise.files.writing import Guard
from poise.language import joined, tr
from poise.reports.destination import Destination, Formats, nowhere
from poise.settings import Given, Json

if TYPE_CHECKING:
    from poise.reports.document import Report
    from poise.reports.learning import Learned
    from poise.reports.methods.section import Described

APART = {"max_steps", "start_spread", "success"}


def report(
    *runs: Run | PathLike,
    out: PathLike | None = None,
    to: Formats = (),
    language: str = "en",
    force: bool = False,
    task: TaskLike | None = None,
) -> "Report":
    """Compare runs of one task. With `out`, write the page, its figures and its data.

    `to` adds "docx" for Word or "tex" for LaTeX, and `language` is "en" or "zh". `task` is your
    own environment or problem again, for run files that do not hold it.
    """
    from poise.reports.charts import composing
    from poise.reports.formats.publishing import publish

    if out is None:
        nowhere(to)
    place = None if out is None else Destination.beside(out, to, Guard(force, paths_of(*runs)))
    with composing(language):
        page = _report(_named(runs, task))
    if place:
        publish(page, place)
    return page


def _report(named: Mapping[str, Run]) -> "Report":
    from poise.reports.comparison import comparison
    from poise.reports.document import Item, Table, Text
    from poise.reports.learning import overview
    from poise.reports.pendulum.chapter import chapter
    from poise.reports.progress import progress

    first, *others = named.values()
    if any(_identity(run) != _identity(first) for run in others):
        raise PoiseError("a report compares runs of one task, and these differ in their map or rig")
    task, title = first.task, tr("Runs on {task}", task=tr(first.task.name))
    experiments, findings = task.rig and testbed_of(task.rig).experiments(), []
    found = {k: evaluate_run(run, {}) for k, run in named.items() if others or not experiments}
    if task.rig and experiments:
        entrants = [entrant_of(name, run) for name, run in named.items()]
        entrants.append(classical_entrant("energy" if task.rig.hangs else "lqr", task, {}))
        findings, learners = (
            examine(entrants, experiments, {}),
            {k: described(r) for k, r in named.items()},
        )
        page = chapter(title, analyze(task), findings, learners)
    else:
        page = overview(title, {name: _learned(each) for name, each in found.items()})
    compared: list[Item] = comparison(_measures(found, findings)) if others else []
    if len(limits := {run.task.max_steps for run in named.values()}) > 1:
        steps = joined(f"{limit:,}" for limit in sorted(limits))
        said = tr("These runs are scored within different limits: {steps} steps.", steps=steps)
        rows = [[name, run.task.max_steps] for name, run in named.items()]
        compared.insert(0, Text(said, Table("limits", [tr("run"), "max_steps"], rows)))
    kept = {name: run.measures() for name, run in named.items() if "checkpoints" in run.settings}
    page.sections["Summary"] += histories(named)
    summary, *rest = page.sections.items()
    sections = [summary, ("Comparison", compared), ("Checkpoints", progress(kept)), *rest]
    page.sections = {name: items for name, items in sections if items}
    return page


def described(run: Run) -> "Described":
    from poise.reports.methods.section import Described

    return Described(run.task, run.setup.method, run.settings, run.setup.features)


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
    return Entrant(tr(CONTROLLERS[kind].title), [tuned], tuned.tuning)


def _named(runs: tuple[Run | PathLike, ...], task: TaskLike | None) -> dict[str, Run]:
    if not runs:
        raise PoiseError("a report needs at least one run")
    loaded = [as_run(run, task) for run in runs]
    for run in loaded:
        run.task.require()
    taken = [tr(controller.title) for controller in CONTROLLERS.values()]
    names = [run.setup.method.name if isinstance(run, Run) else Path(run).stem for run in runs]
    return {
        name if names.count(name) == 1 and name not in taken else f"{name} ({number})": run
        for number, (name, run) in enumerate(zip(names, loaded, strict=True), 1)
    }


def _measures(
    found: Mapping[str, Evaluation], findings: list[Findings]
) -> dict[str, tuple[Json, int]]:
    """What to compare runs by. Where good runs all have the same return, the second tells."""
    first = next(iter(found.values()))
    returns = {name: np.array(e.scores, float)[:, 0] for name, e in found.items()}
    measures = {tr("return"): (returns, 1)}
    if findings:
        gauge, settled = first.task.plant_rig().gauges[0], {}
        for (name, scores), each in zip(returns.items(), findings, strict=False):
            rests = np.array([verdict.rest(gauge.key) for verdict in each.verdicts], float)
            # A fall counts as the limit, and all seeds of a planner share one table.
            settled[name] = np.resize(np.nan_to_num(rests, nan=gauge.limit), len(scores))
        measures[tr("final RMS {name}", name=tr(gauge.quantity.name))] = settled, -1
    elif first.task.facts.deterministic and first.task.facts.haste > 0:
        lengths = {  # an early end in a hole is no short path
            name: np.array([s.length if s.success else e.task.max_steps for s in e.scores], float)
            for name, e in found.items()
        }
        measures[tr("steps to the goal, or the limit")] = lengths, -1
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
        greedily(run),
        described(run),
    )
