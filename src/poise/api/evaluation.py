"""`evaluate`: how good a run's greedy policies are, or a classical controller is."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from poise.api.run import Run, as_run
from poise.api.training import gather
from poise.control.controllers import CONTROLLERS
from poise.engine.workers import share_out
from poise.errors import PoiseError
from poise.evaluation.policy import TableController
from poise.evaluation.scores import Score, score, trail
from poise.evaluation.simulation import Bench, Response
from poise.evaluation.trials import Conditions, Verdict, judge
from poise.files import PathLike
from poise.settings import refuse_unknown
from poise.tasks.balance.task import BalanceTask
from poise.tasks.registry import open_plant
from poise.tasks.task import Task


@dataclass(frozen=True)
class Trials:
    """Some controllers, such as a run's seeds, and how they did on a plant."""

    benches: list[Bench]
    conditions: Conditions
    verdicts: list[Verdict]

    @classmethod
    def of(cls, benches: list[Bench], conditions: Conditions) -> "Trials":
        return cls(benches, conditions, share_out(lambda b, _: judge(b, conditions), benches))

    def responses(self, index: int = 0) -> list[Response]:
        """One controller's time series, for each trial."""
        bench = self.benches[index]
        return [bench.run(trial) for trial in self.conditions.trials(bench.task)]

    def as_dict(self) -> dict[str, Any]:
        bench = self.benches[0]
        return {
            "settings": bench.task.settings.in_force(),
            "conditions": self.conditions.in_force(),
            "controller": bench.tuning,
            "runs": [{"trials": verdict.as_dict()} for verdict in self.verdicts],
        }


@dataclass(frozen=True)
class Evaluation:
    run: Run
    task: Task  # the run's, unless the evaluation changed it
    scores: list[Score]  # one for each seed
    trials: Trials | None  # of a plant
    lqr: Verdict | None  # in the same trials

    @property
    def verdicts(self) -> list[Verdict]:
        return self.trials.verdicts if self.trials else []

    @property
    def best(self) -> int:
        """The place of the seed that scores best. The standard trials have no say in it."""
        sign = -1 if self.task.ending_is_success else 1
        ranks = [(s.success, s.returns, sign * s.length) for s in self.scores]
        return ranks.index(max(ranks))

    def path(self, index: int) -> list[int]:
        """The states of a seed's greedy episode in a maze."""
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
        return {
            "settings": run.settings | self.task.settings.in_force(),
            "aids": run.setup.aids,
            "steps": int(run.steps.sum()),
            "seconds": run.seconds,
            "finished": run.finished,
            "runs": runs,
        } | ({"lqr": self.lqr.as_dict()} if self.lqr else {})


def evaluate(
    run: Run | PathLike,
    *,
    task: Any = None,
    trials: bool = True,
    config: PathLike | None = None,
    **settings: Any,
) -> Any:
    """Score a run's seeds, for an `Evaluation`; or try "lqr" or "pid", for `Trials`.

    Settings change the task. For a plant, `start`, `position`, `angle` or `pushes` replace the
    standard trials with your own, and `duration`, `change`, `noise` and `delay` apply to either.
    """
    settings = gather(config, settings)
    conditions = Conditions.pick(settings)
    settings = {name: settings[name] for name in settings.keys() - Conditions.model_fields.keys()}
    if run in CONTROLLERS:
        return Trials.of([classical(str(run), task or "cartpole", settings)], conditions)
    if task is not None:
        raise PoiseError("task does not apply here: a run file holds its own")
    return evaluate_run(as_run(run), settings, conditions if trials else None)


def evaluate_run(
    run: Run, settings: Mapping[str, Any], conditions: Conditions | None
) -> Evaluation:
    task, indices = changed_task(run, settings), range(len(run.seeds))
    tried = lqr = None
    if conditions is not None and isinstance(task, BalanceTask) and conditions.trials(task):
        tried = Trials.of([bench(run, index, task) for index in indices], conditions)
        lqr = judge(classical("lqr", task, {}), conditions)
    elif conditions is not None and (given := conditions.model_fields_set):
        raise PoiseError(f"{min(given)} does not apply here: {task.name} has no standard trials")
    scores = score(task, run.setup.coaching, [run.greedy(index) for index in indices])
    return Evaluation(run, task, scores, tried, lqr)


def changed_task(run: Run, settings: Mapping[str, Any]) -> Task:
    refuse_unknown(settings, run.task.Own, kind="task setting")
    return run.task.changed(settings)


def bench(run: Run, index: int, task: BalanceTask) -> Bench:
    return Bench(task, TableController(run.greedy(index), task.drives(run.setup.coaching)))


def classical(name: str, task: Any, settings: Mapping[str, Any]) -> Bench:
    """LQR or PID, designed for the rig with these settings."""
    plant, (tuning, _) = open_plant(task), CONTROLLERS[name]
    refuse_unknown(settings, plant.Own, tuning)
    plant = plant.changed(settings)
    return Bench(plant, tuning.pick(settings).controller(plant))
