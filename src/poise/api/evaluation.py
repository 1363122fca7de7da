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
from poise.errors import PoiseError
from poise.evaluation.diagnosis import Case, diagnose
from poise.evaluation.marking import Marks, table_from
from poise.evaluation.policy import TableController
from poise.evaluation.scores import Score, is_exact, score, trail
from poise.evaluation.simulation import Bench
from poise.evaluation.trials import Conditions, Trials, Verdict, judge
from poise.files.reading import PathLike
from poise.settings import refuse_unknown
from poise.tasks.balance.task import BalanceTask
from poise.tasks.finite.task import FiniteTask
from poise.tasks.registry import open_plant
from poise.tasks.task import Task

SHORT = 0.05  # of the optimum, or of all episodes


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
        """The exact answer, if the task has one."""
        task = self.task
        return Solution(task, task.usual_discount) if isinstance(task, FiniteTask) else None

    @cached_property
    def ranking(self) -> list[int]:
        """The seeds' places, best first. The standard trials have no say in it."""
        ranks = [(-s.returns, -s.success, self.task.haste * s.length) for s in self.scores]
        if self.task.deterministic:  # a path through many traps still beats none at all
            ranks = [(success, gain, length) for gain, success, length in ranks]
        return sorted(range(len(ranks)), key=ranks.__getitem__)

    @property
    def best(self) -> int:
        return self.ranking[0]

    @cached_property
    def diagnosis(self) -> list[str]:
        """The likely causes, and what to change, if some seed fell short."""
        run, worst = self.run, self.ranking[-1]
        spans = run.setup.layout.spans() if "ranges" in run.settings else []
        states = trail(self.task, run.setup.coaching, run.greedy(worst), 10**4)
        evidence = run.q[worst], run.curve(worst), self.scores[worst].success, states, spans
        return diagnose(Case(self.task, run.settings, *evidence), self._short(self.scores[worst]))

    def _short(self, worst: Score) -> bool:
        if self.optimum is None:
            chancy = self.task.ending_is_success is None and bool(self.task.states)  # as in cards
            failing = not worst.success if chancy else worst.success < 1 - SHORT
            return failing or not all(verdict.passed for verdict in self.verdicts)
        gain, length, success = self.optimum.score
        if self.task.deterministic:
            if worst.success and not success:  # the path costs more than its treasure pays
                return False
            return not success or worst.returns < gain - 1e-9 or worst.length > length
        out_of_reach = success < 0.5 and bool(self.optimum.task.problem.wins.any())
        return out_of_reach or worst.returns < gain - SHORT * abs(gain)

    def path(self, index: int) -> list[int]:
        """The states of one greedy episode of a finite task."""
        states = trail(self.task, self.run.setup.coaching, self.run.greedy(index))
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
        if named and Path(subject).suffix.lower() in (".csv", ".npy"):
            raise PoiseError(f"{subject} is a table: say what it is for, with --task")
        return evaluate_run(as_run(subject, task), settings, trials)
    optimum = solve(task, **settings)
    return Marks(table_from(subject, optimum.task.states, optimum.task.action_names(None)), optimum)


def evaluate_run(run: Run, settings: Mapping[str, Any], trials: bool = False) -> Evaluation:
    indices, conditions = range(len(run.seeds)), None
    if trials and isinstance(run.task, BalanceTask):
        conditions, settings = _conditions(settings)
    task = changed_task(run, settings)
    scores = score(task, run.setup.coaching, run.greedies())
    if conditions is None or not isinstance(task, BalanceTask):
        return Evaluation(run, task, scores)
    if not conditions.trials(task):
        for name in conditions.model_fields_set:
            raise PoiseError(f"{name} does not apply here: {task.name} has no standard trials")
        return Evaluation(run, task, scores)
    tried = Trials.of([bench(run, index, task) for index in indices], conditions)
    try:
        lqr = None if task.rig.hangs else judge(classical("lqr", task, {}), conditions)
    except PoiseError:  # a rig that no LQR can hold
        lqr = None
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
    return task


def bench(run: Run, index: int, task: BalanceTask) -> Bench:
    return Bench(task, TableController(run.greedy(index), task.drives(run.setup.coaching)))


def classical(name: str, task: Any, settings: Mapping[str, Any]) -> Bench:
    """LQR or PID, designed for the rig with these settings."""
    plant, (tuning, _) = open_plant(task), CONTROLLERS[name]
    refuse_unknown(settings, plant.Own, tuning)
    plant = plant.changed(settings)
    return Bench(plant, tuning.pick(settings).controller(plant))
