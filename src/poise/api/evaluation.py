"""`evaluate`: how good a run is, or a classical controller, or a table made elsewhere."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from poise.api.display import Solution
from poise.api.loading import as_run
from poise.api.run import Run
from poise.api.solving import solve
from poise.api.training import gather
from poise.control.controllers import CONTROLLERS
from poise.domains.balance.task import BalanceTask
from poise.domains.finite.task import FiniteTask
from poise.domains.registry import open_plant
from poise.domains.task import Task
from poise.errors import PoiseError
from poise.evaluation.advice.case import Advice, Case
from poise.evaluation.advice.causes import diagnose
from poise.evaluation.marking import Marks
from poise.evaluation.policy import TableController
from poise.evaluation.scores import Score, is_exact, trail
from poise.evaluation.sheets.reading import table_from
from poise.evaluation.simulation import Bench
from poise.evaluation.trials import Conditions, Trials, Verdict, lqr_verdict
from poise.files.reading import PathLike
from poise.settings import refuse_unknown


@dataclass(frozen=True)
class Evaluation:
    run: Run
    task: Task  # the run's, unless the evaluation changed it
    scores: list[Score]  # one for each seed
    trials: Trials | None = None  # of a plant
    lqr: Verdict | None = None  # in the same trials

    @property
    def verdicts(self) -> list[Verdict]:
        return self.trials.verdicts if self.trials else []

    @cached_property
    def optimum(self) -> Solution | None:
        """The exact answer at the run's own discount, if the task has one."""
        task = self.task
        return (
            Solution(task, self.run.settings["discount"]) if isinstance(task, FiniteTask) else None
        )

    @cached_property
    def ranking(self) -> list[int]:
        """The seeds' places, best first. The standard trials have no say in it."""
        haste = self.task.haste
        ranks = [(-s.returns, -(s.success or 0), haste * s.length) for s in self.scores]
        if self.task.deterministic:  # a path through many traps still beats none at all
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
        if tasks[0] != tasks[1] or (
            trials and trials.conditions.in_force() != Conditions().in_force()
        ):
            return []
        faults = [len(verdict.faults) for verdict in self.verdicts] or [0] * len(self.scores)
        worst = max(reversed(self.ranking), key=faults.__getitem__)
        case = Case(
            self.task,
            run.settings,
            run.setup.usual,
            run.seeds[worst],
            run.finished,
            run.q[worst],
            run.curve(worst),
            self.scores[worst],
            trials.verdicts[worst] if trials else None,
            self.optimum,
        )
        return diagnose(
            case, lambda: trail(self.task, run.setup.aid_settings, run.greedy(worst), 10**4)
        )

    def path(self, index: int) -> list[int]:
        """The states of one greedy episode of a finite task."""
        states = trail(self.task, self.run.setup.aid_settings, self.run.greedy(index))
        return [int(state) for state in states[:, 0]]

    def as_dict(self) -> dict[str, Any]:
        run = self.run
        runs: list[dict[str, Any]] = [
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


def evaluate(
    subject: Any,
    *,
    task: Any = None,
    trials: bool = True,
    config: PathLike | None = None,
    **settings: Any,
) -> Any:
    """Judge a run (`Evaluation`), "lqr" or "pid" (`Trials`), or a Q table for a task (`Marks`).

    Settings change the task. For a plant, `start`, `position`, `angle` or `pushes` replace the
    standard trials with your own, and `duration`, `change`, `noise` and `delay` apply to either.
    """
    settings, named = gather(config, settings), isinstance(subject, str | Path)
    if named and subject in CONTROLLERS:
        conditions, settings = _conditions(settings)
        return Trials.of([classical(subject, task or "cartpole", settings)], conditions)
    if isinstance(subject, Run) or (named and (task is None or Path(subject).suffix == ".npz")):
        if named and Path(subject).suffix.lower() in (".csv", ".npy", ".tsv", ".txt"):
            raise PoiseError(f"{subject} is a table: say what it is for, with --task")
        return evaluate_run(as_run(subject, task), settings, trials)
    if task is None:
        raise PoiseError("evaluate takes a run, lqr, pid, or a table together with its task")
    optimum = solve(task, **settings)
    q, named = table_from(subject, optimum.task)
    return Marks(q, optimum, named)


def evaluate_run(run: Run, settings: Mapping[str, Any], trials: bool = False) -> Evaluation:
    indices, conditions = range(len(run.seeds)), None
    if trials and isinstance(run.task, BalanceTask):
        conditions, settings = _conditions(settings)
    task = changed_task(run, settings)
    scores = run.scores(task)
    if conditions is None or not isinstance(task, BalanceTask):
        return Evaluation(run, task, scores)
    if not conditions.trials(task):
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


def _conditions(settings: Mapping[str, Any]) -> tuple[Conditions, dict[str, Any]]:
    others = settings.keys() - Conditions.model_fields.keys()
    return Conditions.pick(settings), {name: settings[name] for name in others}


def changed_task(run: Run, settings: Mapping[str, Any]) -> Task:
    run.task.require()
    refuse_unknown(settings, run.task.Own, kind="task setting")
    task = run.task.changed(settings)
    if task.states != run.task.states:
        raise PoiseError("those settings change the number of states, so the table does not fit")
    task.goal_states()  # refuses a bad `success`
    return task


def bench(run: Run, index: int, task: BalanceTask) -> Bench:
    return Bench(task, TableController(run.greedy(index), task.drives(run.setup.aid_settings)))


def classical(name: str, task: Any, settings: Mapping[str, Any]) -> Bench:
    """LQR or PID, designed for the rig with these settings."""
    plant, (tuning, _) = open_plant(task), CONTROLLERS[name]
    refuse_unknown(settings, plant.Own, tuning)
    plant = plant.changed(settings)
    return Bench(plant, tuning.pick(settings).controller(plant))
