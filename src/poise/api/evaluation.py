"""`evaluate`: how good a run is, or a classical controller, or a table made elsewhere."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal, overload

import numpy as np
from numpy.typing import ArrayLike

from poise.api.display import Solution
from poise.api.loading import as_run
from poise.api.run import Run
from poise.api.solving import solve
from poise.api.training import gather
from poise.compile import Floats
from poise.control.controllers import CONTROLLERS, LqrSettings
from poise.domains.registry import TaskLike, open_task
from poise.domains.task import Task
from poise.errors import PoiseError
from poise.evaluation.advice.case import Advice, Case
from poise.evaluation.advice.causes import diagnose
from poise.evaluation.marking import Marks
from poise.evaluation.scores import Score, is_exact, trail
from poise.evaluation.sheets.reading import table_from
from poise.evaluation.simulation import Bench
from poise.evaluation.trials import Conditions, Trials, Verdict, reference_verdict
from poise.features.features import Features
from poise.files.reading import PathLike
from poise.settings import Given, Json, refuse_unknown

SURPRISE = "delay of a trial"


@dataclass(frozen=True)
class Evaluation:
    """How well a run did, beside the optimum or LQR. `evaluate` returns it."""

    run: Run
    task: Task  # the run's, unless the evaluation changed it
    scores: list[Score]  # the return, length and success of each seed
    trials: Trials = field(default_factory=lambda: Trials([], Conditions(), []))  # on a plant
    lqr: Verdict | None = None  # LQR's verdict in those trials; from hanging, energy control's

    @property
    def verdicts(self) -> list[Verdict]:
        """For a plant, how each seed did in the trials."""
        return self.trials.verdicts

    @cached_property
    def optimum(self) -> Solution | None:
        """The exact answer at the run's own discount, if the task has one."""
        return self.run.optimum(self.task)

    @cached_property
    def lqr_gain(self) -> Floats | None:
        """The discrete LQR's for the run's own weights, beside a gain that was learned."""
        if not self.run.setup.method.traits.table:
            with suppress(PoiseError):  # the plant has no linear model
                tuning = LqrSettings.pick(self.run.settings)
                return np.array(tuning.controller(self.task.plant_rig()).gain)
        return None

    @cached_property
    def ranking(self) -> list[int]:
        """The seeds' places, best first. The standard trials have no say in it."""
        haste = self.task.facts.haste
        ranks = [(-s.returns, -(s.success or 0), haste * s.length) for s in self.scores]
        if self.task.facts.deterministic:  # a path through many traps still beats none at all
            ranks = [(success, gain, length) for gain, success, length in ranks]
        return sorted(range(len(ranks)), key=ranks.__getitem__)

    @property
    def best(self) -> int:
        """The place of the best seed in the run."""
        return self.ranking[0]

    @cached_property
    def diagnosis(self) -> list[Advice]:
        """What was measured of the seed that did worst, and what to change, if it fell short.

        Training says nothing of how a table should do on another task, or in other trials.
        """
        run, trials = self.run, self.trials
        tasks = [task.settings.in_force() | {"success": None} for task in (self.task, run.task)]
        if tasks[0] != tasks[1] or trials.conditions.in_force() != Conditions().in_force():
            return []
        faults = [len(verdict.faults) for verdict in self.verdicts] or [0] * len(self.scores)
        worst = max(reversed(self.ranking), key=faults.__getitem__)
        case = Case(
            self.task,
            run.settings,
            run.setup.usual,
            run.seeds[worst],
            run.finished,
            q := run.setup.tables(run.q[worst]),
            run.curve(worst),
            self.scores[worst],
            trials.verdicts[worst] if trials else None,
            self.optimum,
        )
        return diagnose(case, lambda: trail(self.task, run.setup.lookup, q, 10**4))

    def path(self, index: int) -> list[int]:
        """The states of one greedy episode of a finite task."""
        states = trail(self.task, *self._lookup(index))
        return [int(state) for state in states[:, 0]]

    def _lookup(self, index: int) -> tuple[Features, Floats]:
        return self.run.setup.lookup, self.run.setup.tables(self.run.q[index])

    def as_dict(self) -> Json:
        """What the command prints with `--json`."""
        run = self.run
        runs: list[Json] = [
            {"seed": seed, "steps": int(steps), "episodes": int(episodes), **result.as_dict()}
            for seed, steps, episodes, result in zip(
                run.seeds, run.steps, run.episodes, self.scores, strict=True
            )
        ]
        for index, verdict in enumerate(self.verdicts):
            runs[index] |= {
                "first_unbroken": run.first_unbroken(index),
                "trials": verdict.as_dict(),
            }
        if run.setup.method.traits.average:
            for entry, estimate in zip(runs, run.average_reward.tolist(), strict=True):
                entry["average_reward"] = estimate
        if rig := run.task.rig:
            for entry, seconds in zip(runs, run.experience.tolist(), strict=True):
                entry["experience"] = seconds
        if (lqr_gain := self.lqr_gain) is not None or not run.setup.method.traits.table:
            for index, entry in enumerate(runs):
                entry |= {"gain": run.gain(index).tolist(), "gains": run.gains(index).tolist()}
        references = {"optimum": self.optimum, "energy" if rig and rig.hangs else "lqr": self.lqr}
        return {
            "settings": run.settings | self.task.settings.in_force(),
            "aids": run.setup.aids,
            "steps": int(run.steps.sum()),
            "seconds": run.seconds,
            "finished": run.finished,
            "exact": is_exact(self.task),
            "runs": runs,
            "diagnosis": self.diagnosis,
            **({} if lqr_gain is None else {"lqr_gain": lqr_gain.tolist()}),
        } | {name: reference.as_dict() for name, reference in references.items() if reference}


@overload
def evaluate(subject: Literal["lqr", "pid", "energy"], **options: object) -> Trials: ...  # type: ignore[overload-overlap]
@overload
def evaluate(subject: Run, **options: object) -> Evaluation: ...
@overload
def evaluate(subject: ArrayLike | PathLike, *, task: TaskLike, **options: object) -> Marks: ...  # type: ignore[overload-overlap]
@overload
def evaluate(subject: PathLike, **options: object) -> Evaluation: ...
def evaluate(  # type: ignore[misc]
    subject: Run | ArrayLike | PathLike,
    *,
    task: TaskLike | None = None,
    trials: bool = True,
    config: PathLike | None = None,
    **settings: object,
) -> Evaluation | Trials | Marks:
    """Judge a run (`Evaluation`), "lqr", "pid" or "energy" (`Trials`), or a Q table for a task
    (`Marks`).

    Settings change the task. For a plant, `start`, `position`, `angle` or `pushes` replace the
    standard trials with your own, and `duration`, `change`, `noise` and `delay` apply to either.
    Each push is `(size, time, length)`, and angles here are in degrees. The controller is not told
    of any of these. The delay that a controller knows of is `rig_delay`, or a config's `delay`.
    """
    surprise = settings.pop("delay", None)
    given = gather(config, settings | {"delay": settings.pop("rig_delay", None)})
    given |= {} if surprise is None else {SURPRISE: surprise}
    if isinstance(subject, Run):
        return evaluate_run(as_run(subject, task), given, trials)
    if isinstance(subject, str) and subject in CONTROLLERS:
        conditions, given = _conditions(given)
        tuned = classical(
            subject, task or ("swingup" if subject == "energy" else "cartpole"), given
        )
        return Trials.of([tuned], conditions, reference_verdict(tuned.task, conditions, given))
    if isinstance(subject, str | Path) and (task is None or Path(subject).suffix == ".npz"):
        if Path(subject).suffix.lower() in (".csv", ".npy", ".tsv", ".txt"):
            raise PoiseError(f"{subject} is a table: say what it is for, with --task")
        return evaluate_run(as_run(subject, task), given, trials)
    if task is None:
        raise PoiseError("evaluate takes a run, lqr, pid, or a table together with its task")
    optimum = solve(task, **given)
    q, named = table_from(subject, optimum.task)
    return Marks(q, optimum, named)


def evaluate_run(run: Run, settings: Given, trials: bool = False) -> Evaluation:
    indices, conditions = range(len(run.seeds)), None
    if trials and run.task.rig:
        conditions, settings = _conditions(settings)
    task = changed_task(run, settings).stage(int(run.steps.max()))
    scores = run.scores(task)
    if conditions is None:
        return Evaluation(run, task, scores)
    if not conditions.trials(task.plant_rig()):
        for name in conditions.model_fields_set:
            raise PoiseError(f"{name} does not apply here: {task.name} has no standard trials")
        return Evaluation(run, task, scores)
    lqr = reference_verdict(task, conditions, run.setup.learner.in_force())
    tried = Trials.of([bench(run, index, task) for index in indices], conditions, lqr)
    return Evaluation(run, task, scores, tried, lqr)


def chosen_seed(run: Run, seed: int | None = None) -> int:
    """The place of this seed, or else of the best."""
    if seed is not None:
        return run.place_of(seed)
    return evaluate_run(run, {}).best if len(run.seeds) > 1 else 0


def _conditions(settings: Given) -> tuple[Conditions, Json]:
    names = {SURPRISE if name == "delay" else name: name for name in Conditions.model_fields}
    own = {names[name]: settings[name] for name in settings.keys() & names}
    return Conditions.pick(own), {name: settings[name] for name in settings.keys() - names}


def changed_task(run: Run, settings: Given) -> Task:
    run.task.require()
    refuse_unknown(settings, run.task.Own, kind="task setting")
    task = run.task.changed(settings)
    if task.facts.states != run.task.facts.states:
        raise PoiseError("those settings change the number of states, so the table does not fit")
    task.goal_states()  # refuses a bad `success`
    return task


def bench(run: Run, index: int, task: Task) -> Bench:
    return Bench(task, run.controller(index, task))


def classical(name: str, task: TaskLike, settings: Given) -> Bench:
    """LQR or PID, designed for the rig with these settings."""
    plant, tuning = open_task(task), CONTROLLERS[name].settings
    plant.plant_rig()
    refuse_unknown(settings, plant.Own, tuning)
    plant = plant.changed(settings)
    return Bench(plant, tuning.pick(settings).controller(plant.plant_rig()))
