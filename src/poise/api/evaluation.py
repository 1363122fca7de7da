"""`evaluate`: how good a run's greedy policies are."""

from dataclasses import dataclass
from typing import Any

from poise.api.run import Run, as_run
from poise.api.training import gather
from poise.engine.workers import share_out
from poise.errors import unknown
from poise.evaluation.policy import TableController
from poise.evaluation.scores import Score, score, trail
from poise.evaluation.trials import Verdict, judge
from poise.files import PathLike
from poise.tasks.balance.task import BalanceTask
from poise.tasks.task import Task


@dataclass(frozen=True)
class Evaluation:
    run: Run
    task: Task  # the run's, unless the evaluation changed it
    scores: list[Score]  # one for each seed
    verdicts: list[Verdict]  # the same, where the task has standard trials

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
        for row, verdict in zip(runs, self.verdicts, strict=False):
            row["trials"] = verdict.as_dict()
        return {
            "settings": run.settings | self.task.settings.in_force(),
            "aids": run.setup.aids,
            "steps": int(run.steps.sum()),
            "seconds": run.seconds,
            "finished": run.finished,
            "runs": runs,
        }


def evaluate(
    run: Run | PathLike, *, trials: bool = True, config: PathLike | None = None, **settings: Any
) -> Evaluation:
    """Score every seed, and put a plant through its trials. Settings change the task."""
    run = as_run(run)
    task = changed_task(run, gather(config, settings))
    indices = range(len(run.seeds))
    scores = score(task, run.setup.coaching, [run.greedy(index) for index in indices])
    verdicts = []
    if trials and isinstance(task, BalanceTask) and task.trials():
        verdicts = share_out(lambda index, _: judge(task, controller(run, index, task)), indices)
    return Evaluation(run, task, scores, verdicts)


def changed_task(run: Run, settings: dict[str, Any]) -> Task:
    own = run.task.Own.model_fields
    for name in settings.keys() - own.keys():
        raise unknown("task setting", name, own)
    return run.task.changed(settings)


def controller(run: Run, index: int, task: BalanceTask) -> TableController:
    return TableController(run.greedy(index), task.drives(run.setup.coaching))
