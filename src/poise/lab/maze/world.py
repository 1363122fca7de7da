"""A task as it stands, with its optimum, and what a policy makes of it."""

from functools import cached_property

import numpy as np

from poise.compile import Integers
from poise.domains.finite.solution import Solution
from poise.domains.task import Task
from poise.evaluation.scores import Score
from poise.lab.maze.grid import Grid
from poise.language import tr


class World:
    def __init__(self, task: Task, discount: float) -> None:
        self.task, self.grid, self.optimum = task, Grid.of(task), Solution(task, discount)
        self.live, self.outcomes = task.exact_model().live, task.outcomes
        starts = np.flatnonzero(self.outcomes.starts)
        self.start = int(starts[0]) if len(starts) == 1 else None
        self.certain = self.start is not None and bool(np.isin(self.outcomes.chances, (0, 1)).all())

    @cached_property
    def blocked(self) -> bool:
        board = self.task.board
        return bool(board and not board.layout.reachable[board.layout.goals].any())

    @cached_property
    def best(self) -> tuple[float, float, float | None] | None:
        """The return, length and success of the policy that is optimal at the discount."""
        return self.optimum.score if self.optimum.bounded and not self.blocked else None

    def path(self, policy: Integers) -> list[int]:
        """The cells that it passes, until it ends or loops; none where chance has a say."""
        outcomes, states = self.outcomes, dict[int, None]()
        state = self.start if self.certain else None
        while state is not None and state not in states and len(states) <= self.task.max_steps:
            states[state], slot = None, state * len(self.task.actions) + policy[state]
            first, last = outcomes.first[slot : slot + 2]
            outcome = first + outcomes.chances[first:last].argmax()
            state = int(outcomes.targets[outcome])
            if outcomes.endings[outcome] and len(states) <= self.task.max_steps:
                states[state] = None
        return list(self.grid.cells[list(states)].tolist())

    def about(self) -> str:
        """The optimum, in words."""
        if self.blocked:
            return tr("There is no way through to a treasure.")
        discount = self.optimum.discount
        if self.best is None:
            return tr("At discount {discount:g} the values have no bound.", discount=discount)
        if self.best[2] == 0:
            return tr(
                "At discount {discount:g}, the optimal policy gets no treasure within {limit:,} "
                "steps.",
                discount=discount,
                limit=self.task.max_steps,
            )
        best = _result(*self.best)
        if self.optimum.finite.caveat:
            return tr("If traps never vanished, the optimum would be {best}.", best=best)
        return tr("The optimum is {best}, at discount {discount:g}.", best=best, discount=discount)

    def verdict(self, greedy: Score) -> str:
        if greedy.success == 0:
            return tr("The greedy policy misses the treasure.")
        result, best = _result(*greedy), self.best
        if greedy.interval:
            return tr("The greedy policy takes about {result}.", result=result)
        if best and np.allclose(greedy[:2], best[:2], rtol=1e-9, atol=0):
            return tr("The greedy policy is optimal: {result}.", result=result)
        return tr("The greedy policy takes {result}.", result=result)


def _result(gain: float, length: float, success: float | None) -> str:
    said = tr("{length:.4g} steps, return {gain:.4g}", length=length, gain=gain)
    if success is None or success > 0.9995:
        return said
    return tr("{result}, success {share:.3g}%", result=said, share=100 * success)
