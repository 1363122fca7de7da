"""The exact answer to a finite task."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from poise.compiled import Floats, Integers
from poise.errors import unknown
from poise.planning import horizon, policies
from poise.planning.graph import UNREACHED, Graph, graph_of, heading
from poise.planning.value_iteration import value_iteration
from poise.tasks.finite.task import FiniteTask

METHODS = ("value-iteration", "policy-iteration")
LARGE = 2000  # states


@dataclass(frozen=True)
class Limited:
    """The most that any policy can expect within the task's step limit."""

    task: FiniteTask

    @cached_property
    def graph(self) -> Graph:
        return graph_of(self.task.problem.model)

    @cached_property
    def best_return(self) -> float:
        return self._best(self.task.problem.model.rewards)

    @cached_property
    def best_success(self) -> float:
        return min(1.0, self._best(self.task.problem.wins))

    def _best(self, rewards: Floats) -> float:
        values = horizon.best_within(self.graph, rewards, self.task.max_steps)
        return float(self.task.problem.starts @ values)


@dataclass(frozen=True)
class Solution(Limited):
    """The optimal values at one discount. The rest is worked out when it is first asked for."""

    discount: float
    method: str = METHODS[0]
    first_policy: Integers | None = None

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise unknown("method", self.method, METHODS)

    @property
    def accuracy(self) -> float:
        """Of each value, relative to its size."""
        return 1e-6 if self.task.states > LARGE and not self.task.deterministic else 1e-9

    @cached_property
    def values(self) -> Floats:
        problem = self.graph, self.task.problem.ends, self.discount
        if self.method == "policy-iteration":
            return policies.policy_iteration(*problem, self.first_policy)
        return value_iteration(*problem, policies.lower_bound(*problem), self.accuracy)

    def check(self) -> None:
        """Work the values out now, so that a task that has none is refused now."""
        _ = self.values

    @cached_property
    def q(self) -> Floats:
        """States x actions."""
        return policies.action_values(self.graph.model, self.values, self.discount)

    @cached_property
    def policy(self) -> Integers:
        """Each state's action. Of equally good ones, it takes one that makes for a goal."""
        best, (_, _, ends, wins) = policies.best_actions(self.q), self.task.problem
        policy = heading(self.graph, best, wins, ends)
        if UNREACHED in policy:  # else any ending, or a loop that is as good as it looks
            rests = policies.restful(self.graph, ends) & (self.values == 0)[:, None]
            arrivals = np.maximum(ends, rests)
            policy = np.where(
                policy == UNREACHED, heading(self.graph, best, arrivals, arrivals), policy
            )
        return np.where(policy == UNREACHED, best.argmax(axis=1), policy)

    @property
    def value(self) -> float:
        """The start's discounted value."""
        return float(self.task.problem.starts @ self.values)

    @cached_property
    def score(self) -> tuple[float, float, float]:
        """The policy's expected return, length and success within the step limit."""
        found = horizon.expectations(self.task.problem, self.policy[None], self.task.max_steps)
        gain, length, success = found[0].tolist()
        return gain, length, success

    def as_dict(self) -> dict[str, Any]:
        gain, length, success = self.score
        return {
            "settings": self.task.settings.in_force()
            | {"max_steps": self.task.max_steps, "discount": self.discount, "method": self.method},
            "return": self.best_return,
            "length": length,
            "value": self.value,
            "policy_return": gain,
            "success": success,
            "exact": not self.task.caveat,
        } | ({"solved": self.task.caveat} if self.task.caveat else {})
