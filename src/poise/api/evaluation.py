"""`evaluate`: how good a run is, or a classical controller, or a table made elsewhere."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal, overload

from numpy.typing import ArrayLike

from poise.api.display import Solution
from poise.api.loading import as_run
from poise.api.run import Run
from poise.api.solving import solve
from poise.api.training import gather
from poise.compile import Floats
from poise.control.controllers import CONTROLLERS
from poise.domains.registry import TaskLike, open_task
from poise.domains.task import Task
from poise.engine.rollout import TableController
from poise.errors import PoiseError
from poise.evaluation.advice.case import Advice, Case
from poise.evaluation.advice.causes import diagnose
from poise.evaluation.marking import Marks
from poise.evaluation.scores import Score, is_exact, trail
from poise.evaluation.sheets.reading import table_from
from poise.evaluation.simulation import Bench
from poise.evaluation.trials import Conditions, Trials, Verdict, lqr_verdict
from poise.features.features import Features
from poise.files.reading import PathLike
from poise.settings import Given, Json, refuse_unknown


@dataclass(frozen=True)
class Evaluation:
    run: Run
    task: Task  # the run's, unless the evaluation changed it
    scores: list[Score]  # one for each seed
    trials: Trials = field(default_factory=lambda: Trials([], Conditions(), []))  # of a plant
    lqr: Verdict | None = None  # in the same trials

    @property
    def verdicts(self) -> list[Verdict]:
        return self.trials.verdicts

    @cached_property
    def optimum(self) -> Solution | None:
        """The exact answer at the run's own discount, if the task has one."""
        return self.run.optimum(self.task)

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
        references = {"optimum": self.optimum, "lqr": self.lqr}
        return {
            "settings": run.settings | self.task.settings.in_force(),
            "aids": run.setup.aids,
            "steps": int(run.steps.sum()),
            "seconds": run.seconds,
            "finished": run.finished,
            "exact": is_exact(self.task),
            "runs": runs,
            "diagnosis": self.diagnosis,
        } | {name: reference.as_dict() for name, reference in references.items() if reference}


@overload
def evaluate(subject: Literal["lqr", "pid"], **options: object) -> Trials: ...  # type: ignore[overload-overlap]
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
    """Judge a run (`Evaluation`), "lqr" or "pid" (`Trials`), or a Q table for a task (`Marks`).

    Settings change the task. For a plant, `start`, `position`, `angle` or `pushes` replace the
    standard trials with your own, and `duration`, `change`, `noise` and `delay` apply to either.
    """
    given = gather(config, settings)
    if isinstance(subject, Run):
        return evaluate_run(as_run(subject, task), given, trials)
    if isinstance(subject, str) and subject in CONTROLLERS:
        conditions, given = _conditions(given)
        return Trials.of([classical(subject, task or "cartpole", given)], conditions)
    if isinstance(subject, str | Path) and (task is None or Path(subject).suffix == ".npz"):
        if Path(subject).suffix.lower() in (".csv", ".npy", ".tsv", ".txt"):
            raise PoiseError(f"{subject} is a table: say what it is for, with --task")
        return evaluate_run(as_run(subject, task), given, trials)
    if task is None:
        raise PoiseError("evaluate takes a run, lqr, pid, or a table together with its task")
    optimum = solve(task, config=config, **settings)  # type: ignore[arg-type]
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
    lqr = lqr_verdict(task, conditions)
    tried = Trials.of([bench(run, index, task) for index in indices], conditions, lqr)
    return Evaluation(run, task, scores, tried, lqr)


def chosen_seed(run: Run, seed: int | None = None) -> int:
    """The place of this seed, or else of the best."""
    if seed is not None:
        return run.place_of(seed)
    return evaluate_run(run, {}).best if len(run.seeds) > 1 else 0


def _conditions(settings: Given) -> tuple[Conditions, Json]:
    others = settings.keys() - Conditions.model_fields.keys()
    return Conditions.pick(settings), {name: settings[name] for name in others}


def changed_task(run: Run, settings: Given) -> Task:
    run.task.require()
    refuse_unknown(settings, run.task.Own, kind="task setting")
    task = run.task.changed(settings)
    if task.facts.states != run.task.facts.states:
        raise PoiseError("those settings change the number of states, so the table does not fit")
    task.goal_states()  # refuses a bad `success`
    return task


def bench(run: Run, index: int, task: Task) -> Bench:
    return Bench(task, TableController(run.greedy(index), task.levels))


def classical(name: str, task: TaskLike, settings: Given) -> Bench:
    """LQR or PID, designed for the rig with these settings."""
    plant, (tuning, _) = open_task(task), CONTROLLERS[name]
    plant.plant_rig()
    refuse_unknown(settings, plant.Own, tuning)
    plant = plant.changed(settings)
    return Bench(plant, tuning.pick(settings).controller(plant.plant_rig()))
