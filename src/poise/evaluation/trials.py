"""The standard trials and the endurance test."""

from math import degrees
from typing import Any, NamedTuple

from poise.evaluation.simulation import Controller, simulate
from poise.tasks.balance.task import BalanceTask


class Verdict(NamedTuple):
    trials: int
    falls: tuple[str, ...]  # the names of the trials
    position: float | None  # the worst settled RMS on the unchanged plant; None after a fall
    angle: float | None  # in degrees
    endurance: int  # steps
    endured: bool

    @property
    def passed(self) -> bool:
        return not self.falls

    def as_dict(self) -> dict[str, Any]:
        return {"passed": self.passed, **self._asdict()}


def judge(task: BalanceTask, controller: Controller) -> Verdict:
    responses = [simulate(task, controller, trial) for trial in task.trials()]
    nominal = [response for response in responses if not response.trial.changes]
    position = angle = None
    if not any(response.fell for response in nominal):
        positions, angles = zip(*(response.settles_to() for response in nominal), strict=True)
        position, angle = max(positions), degrees(max(angles))
    falls = tuple(response.trial.name for response in responses if response.fell)
    long_run = simulate(task, controller, task.endurance())
    return Verdict(
        len(responses), falls, position, angle, len(long_run.time) - 1, not long_run.fell
    )
