"""A planner on a board, sweep by sweep."""

from time import perf_counter

import numpy as np

from poise.compile import Floats, Integers
from poise.domains.finite.solution import METHODS, Solution
from poise.domains.task import Task
from poise.lab.maze.panels import Panel
from poise.lab.maze.world import World
from poise.language import tr
from poise.planners.policies import action_values
from poise.settings import Json


def planners() -> dict[str, str]:
    return dict(zip(METHODS, (tr("Value iteration"), tr("Policy iteration")), strict=True))


class Planning(Panel):
    def __init__(self, task: Task, discount: float, method: str) -> None:
        self.world, self.method, self.sweeps = World(task, discount), method, 0
        actions = len(task.actions)
        random = np.full((task.facts.states, actions), 1 / actions)
        solution = Solution(task, discount, method, None if method == METHODS[0] else random)
        solution.check()
        self._iterates = solution.iterates()
        self.iterate, self._next = next(self._iterates), next(self._iterates, None)

    @property
    def settings(self) -> Json:
        task = self.world.task
        own = {"max_steps": task.max_steps, "discount": self.world.optimum.discount}
        return task.settings.in_force() | own

    @property
    def clock(self) -> int:
        return self.sweeps

    @property
    def done(self) -> bool:  # type: ignore[override]
        return self._next is None

    @property
    def hides_ties(self) -> bool:
        return not self.done

    def advance(self, steps: int, seconds: float, spelled_out: bool) -> None:
        goal, deadline = self.sweeps + steps, perf_counter() + seconds
        while self._next and self.sweeps < goal and (spelled_out or perf_counter() < deadline):
            self.iterate, self._next = self._next, next(self._iterates, None)
            self.sweeps += 1

    def moved_to(self, task: Task) -> "Planning":
        task = task.changed(self.world.task.given() | task.given())
        return Planning(task, self.world.optimum.discount, self.method)

    def table(self) -> tuple[Floats, Floats, Integers]:
        optimum, (values, policy) = self.world.optimum, self.iterate
        if self.done:  # undiscounted, all actions may tie, and then only some ever arrive
            policy = optimum.choices
        return action_values(optimum.finite.problem.model, values, optimum.discount), values, policy

    def details(self) -> Json:
        if self.method == METHODS[0]:
            count = tr("sweep {count:,}", count=self.sweeps)
            rule = tr(
                "Each sweep sets V(s) to the best action's mean of reward + discount "
                "\N{MULTIPLICATION SIGN} V(s')."
            )
        else:
            count = tr("improvement {count:,}", count=self.sweeps)
            rule = tr("Each improvement takes the greedy policy, and works out its exact values.")
        move = tr("The values have settled.") * self.done
        if self.method != METHODS[0] and not self.sweeps:
            move = tr("These are the values of the random policy.")
        return {"count": count, "steps": self.sweeps, "rule": rule, "move": move, "formula": ""}
