"""A table's greedy policy."""

from collections.abc import Callable
from typing import Any, NamedTuple

from poise.agents.values import Values
from poise.compile import Kernel, Vector, part, pick
from poise.domains.task import Task
from poise.features.features import Table


@part
class Greedy(NamedTuple):
    table: Table
    q: Values
    row: int

    def action(self, state: Vector) -> int:
        """The best action. A tie goes to the lowest."""
        values = self.q.at(self.row, self.table.locate(state))
        best, most = 0, values[0]
        for action in range(1, len(values)):
            if values[action] > most:
                best, most = action, values[action]
        return best


@part
class TableController(NamedTuple):
    policy: Greedy
    drives: Vector

    def command(self, state: Vector, sums: Vector) -> tuple[float, Vector]:
        return pick(self.drives, self.policy.action(state)), sums


@Kernel
def decide(policy: Greedy, state: Vector) -> int:
    return policy.action(state)


def as_function(policy: Greedy, task: Task, actions: tuple[Any, ...]) -> Callable[[Any], Any]:
    compiled = decide.compiled_for(policy, task.origin)
    return lambda observation: actions[compiled(policy, task.state(observation))]
