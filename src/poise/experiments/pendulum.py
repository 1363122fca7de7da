"""The pendulum study: learners and classical controllers on one rig, as a thesis chapter."""

from collections.abc import Callable, Container
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from poise.api.analysis import analyze
from poise.api.keeping import Keeper
from poise.api.registry import DEFAULT, METHODS
from poise.api.reporting import classical_entrant, described, entrant_of
from poise.api.run import Run
from poise.api.setup import Setup
from poise.control.controllers import CONTROLLERS, LqrSettings
from poise.domains.balance.testbeds import testbed_of
from poise.domains.balance.trial import Trial
from poise.domains.registry import open_task
from poise.domains.task import Task
from poise.errors import PoiseError, unknown
from poise.evaluation.comparison import Checkpoint, Entrant, checkpoint, examine
from poise.evaluation.trials import Number
from poise.experiments.folder import Folder
from poise.language import tr
from poise.plants.pendulum import Pendulum
from poise.plants.rig import Rig
from poise.settings import Given, Json, Settings, setting

if TYPE_CHECKING:
    from poise.reports.document import Report

SEEDS = 8
Progress = Callable[[float | None, str], None]
USUAL = ("sarsa", "q-learning", "q-iteration", "learned-model", "lspi", "actor-critic")
# Shares of the budget at which the greedy policies are tried.
CHECKPOINTS = (0.0002, 0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0)
EPISODE_CHECKPOINTS = (0.2, 0.4, 0.6, 0.8, 1.0)
CURVES: Json = {"min_length": 1, "max_length": 6}


class Plan(Settings):
    plant: Any = setting("cartpole", "the plant")
    learners: tuple[str, ...] | None = setting(None, "who takes part", min_length=1)
    angles: tuple[Number, ...] | None = setting(None, "initial angles", "degrees", **CURVES)
    positions: tuple[Number, ...] | None = setting(
        None, "initial positions", "m or degrees", **CURVES
    )
    pushes: tuple[Number, ...] | None = setting(None, "pushes of 0.1 s", "N or V", **CURVES)
    vary: str | None = setting(None, "the plant setting to change, in place of the pole's length")
    values: tuple[Number, ...] | None = setting(None, "its values, or the pole's factors", **CURVES)

    def experiments(self, rig: Rig) -> dict[str, list[Trial]]:
        testbed = testbed_of(rig)
        experiments, first = testbed.experiments(), testbed.trials()[0]
        trials: dict[str, Callable[[float], Trial]] = {
            g.key: partial(testbed.start, g) for g in rig.gauges
        }
        trials |= {"push": testbed.push, "pole": testbed.pole}
        poles = None if self.vary else self.values
        sizes = {
            "angle": self.angles,
            "position": self.positions,
            "push": self.pushes,
            "pole": poles,
        }
        for name in filter(sizes.__getitem__, sizes):
            if name not in trials:
                raise PoiseError(f"{name}s does not apply here: this plant is no pendulum")
            experiments[name] = [trials[name](size) for size in sizes[name] or ()]
        if self.vary is not None:
            if self.vary not in rig.changeable:
                raise unknown("plant setting", self.vary, rig.changeable)
            if not self.values:
                raise PoiseError(f"vary needs values: which {self.vary} should be tried?")
            experiments.pop("pole", None)
            experiments[self.vary] = [
                replace(
                    testbed.pole(1) if "angle" in trials else first,
                    name=f"{self.vary} {value:g}",
                    changes={self.vary: value},
                )
                for value in self.values
            ]
        for series in experiments.values():
            for planned in series:
                testbed.altered(planned)  # refuses an impossible plant before any work is done
        return experiments


def pendulum(
    settings: Given,
    count: int | None,
    seed: int,
    jobs: int,
    folder: Folder | None,
    tell: Progress,
) -> "Report":
    from poise.reports.pendulum.chapter import chapter

    seeds = range(seed, seed + (count or SEEDS))
    plan = Plan.pick(settings)
    task = open_task(plan.plant).changed(settings)
    if not testbed_of(task.plant_rig()).trials():
        raise PoiseError(f"{task.name} has no standard trials to study")
    task.check()
    experiments = plan.experiments(task.plant_rig())
    others = {
        name: settings[name] for name in settings.keys() - {*Plan.model_fields, *task.given()}
    }
    analysis = analyze(task, **(weights := _among(others, LqrSettings.model_fields)))
    contenders = _contenders(plan, task, others, seeds)
    keepers = {
        name: Keeper(run, folder.path / "runs" / f"{name}.npz", folder.guard.force)
        for name, run in contenders.items()
        if folder and isinstance(run, Run)
    }

    entrants, parts = [], len(contenders) + 3  # testing and drawing take about three
    for number, (name, contender) in enumerate(contenders.items()):

        def report(share: float, name: str = name, number: int = number) -> None:
            tell((number + share) / parts, f"training {name}")

        if isinstance(contender, Run):
            with keepers[name].learning() if folder else nullcontext():
                contender = _train(_title(name), contender, jobs, report)
        entrants.append(contender)
    findings = examine(entrants, experiments, weights, jobs, lambda: tell(1 - 3 / parts, "testing"))
    tell(1 - 1 / parts, "drawing")
    learners = {_title(k): described(run) for k, run in contenders.items() if isinstance(run, Run)}
    what = tr("an inverted pendulum") if isinstance(task.rig, Pendulum) else task.name
    title = (
        tr("Swinging up {what}", what=what)
        if analysis.rig.hangs
        else tr("Balancing {what}", what=what)
    )
    return chapter(title, analysis, findings, learners)


def _contenders(plan: Plan, task: Task, settings: Given, seeds: range) -> dict[str, Run | Entrant]:
    """Each takes the settings that it has, but the textbook preset stays as it is."""
    contenders: dict[str, Run | Entrant] = {}
    used: set[str] = set()
    known = {*Plan.model_fields, *task.Own.model_fields}
    for name in plan.learners or _fit_for(task.plant_rig()):
        if name in CONTROLLERS:
            names = list(CONTROLLERS[name].settings.model_fields)
            contenders[name] = classical_entrant(name, task, _among(settings, names))
        elif name == "textbook":
            names = []
            setup = Setup.from_preset(task, DEFAULT, "textbook", {})
            contenders[name] = Run(setup, len(seeds), seeds[0])
        elif name in METHODS:
            groups = Setup.from_preset(task, name, "default", {}).groups.values()
            names = [
                setting
                for group in groups
                for setting in type(group).model_fields
                if setting not in METHODS[name].ignores
            ]
            setup = Setup.from_preset(task, name, "default", _among(settings, names))
            contenders[name] = Run(setup, len(seeds), seeds[0])
        else:
            raise unknown("learner", name, [*METHODS, *CONTROLLERS, "textbook"])
        used |= settings.keys() & names
        known |= {*names}
    for name in settings.keys() - used:
        raise unknown("setting", name, known, "neither the rig nor any chosen learner has it")
    return contenders


def _train(name: str, run: Run, jobs: int | None, report: Callable[[float], None]) -> Entrant:
    checkpoints: list[Checkpoint] = []
    for share in (
        EPISODE_CHECKPOINTS
        if run.settings.get("steps", 0) < 10_000 and run.setup.method.traits.model != "given"
        else CHECKPOINTS
    ):
        run.learn(jobs, lambda: report(run.progress or 0), until=share)
        steps = float(run.steps.mean()) * run.settings.get("hold", 1)
        if not checkpoints or steps > checkpoints[-1].steps:
            checkpoints.append(checkpoint(entrant_of(name, run).benches, steps))
    return replace(entrant_of(name, run), checkpoints=checkpoints)


def _among(settings: Given, names: Container[str]) -> Json:
    return {name: value for name, value in settings.items() if name in names}


def _title(name: str) -> str:
    known = METHODS.get(name) or CONTROLLERS.get(name)
    return tr(known.title if known else name.title())


def _fit_for(rig: Rig) -> list[str]:
    """Nothing linear swings a pole up, and PID holds only one."""
    if not isinstance(rig, Pendulum):
        return ["lspi", "lqr"]
    unfit = ("lspi", "lqr", "pid") if rig.hangs else ("energy", *["pid"] * (rig.poles > 1))
    return [name for name in (*USUAL, *CONTROLLERS, "textbook") if name not in unfit]
