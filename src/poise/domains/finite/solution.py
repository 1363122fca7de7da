"""The exact answer to a finite task."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from poise.compile import Array, Flags, Floats, Integers
from poise.domains.task import Task
from poise.errors import PoiseError, unknown
from poise.planners import horizon, policies
from poise.planners.graph import Graph, graph_of, heading
from poise.planners.model import Finite
from poise.planners.policies import TIE, UnboundedError, finite
from poise.planners.relative_iteration import relative_iteration
from poise.planners.sweeps import Iterate, policy_steps, value_sweeps
from poise.planners.value_iteration import FINEST, tolerance_of, value_iteration
from poise.settings import Json

METHODS = ("value-iteration", "policy-iteration")
LARGE = 2000  # states, past which a linear solve may take long
SMALL = 100  # and up to which any method is quick
ACCURACY = 1e-9
NEAR = 1e-6  # of each value, where a history ends
MOST_ITERATIONS, MOST_NUMBERS = 10**6, 2 * 10**7
NUDGE = 1e-12  # of a value: it shows in a spreadsheet's 15 digits


class Stage(NamedTuple):
    """Arrays, or dictionaries where states are a user's."""

    values: Any
    policy: Any


@dataclass(frozen=True)
class Limited:
    """The most that any policy can expect within the task's step limit."""

    task: Task

    @cached_property
    def finite(self) -> Finite:
        return self.task.exact_model()

    @cached_property
    def graph(self) -> Graph:
        return graph_of(self.finite.problem.model)

    @cached_property
    def best_return(self) -> float:
        """The best expected undiscounted return within the step limit."""
        return self._best(self.finite.problem.model.rewards, np.zeros(self.task.facts.states))

    @cached_property
    def best_success(self) -> float | None:
        goal = self.finite.goal
        return min(1.0, self._best(goal.wins, goal.states)) if goal.defined else None

    def _best(self, rewards: Floats, last: Floats) -> float:
        values = horizon.best_within(self.graph, rewards, self.task.max_steps, last)
        starts = self.finite.problem.starts
        return float(starts[starts > 0] @ finite(values[starts > 0]))


@dataclass(frozen=True)
class Solution(Limited):
    """The optimal values at one discount. The rest is worked out when it is first asked for."""

    discount: float
    method: str = METHODS[0]
    first_policy: Floats | None = None  # each action's chance
    iterations: int | None = None  # stop after so many sweeps, or improvements

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise unknown("method", self.method, METHODS)

    @property
    def accuracy(self) -> float:
        """Of each value, relative to the size of its terms."""
        return 1e-6 if self.task.facts.states > LARGE and self._random else ACCURACY

    @cached_property
    def _random(self) -> bool:
        chances = self.finite.problem.model.chances
        return bool(len(chances) and (chances[0] < 1 or chances.min() < 1))

    @cached_property
    def v(self) -> Floats:
        if self.iterations is not None:
            return self._iterate.values
        model, _, ends, _ = self.finite.problem
        finest = tolerance_of(ACCURACY, self.discount)
        if self.method == METHODS[0] and finest > FINEST and len(ends) > SMALL and self._random:
            values = relative_iteration(model, ends, self.discount, finest)
            if values is not None:
                return values
        problem = self.graph, ends, self.discount
        if self.method == "policy-iteration":
            first = None if self.first_policy is None else self.first_policy.argmax(axis=1)
            return policies.policy_iteration(*problem, first)
        states, tolerance = self.task.facts.states, tolerance_of(self.accuracy, self.discount)
        quick = states <= LARGE and not self.task.facts.deterministic  # to finish by a linear solve
        updates = 10**4 * states + (0 if quick else 10**10)
        start = policies.lower_bound(*problem)
        values, settled = value_iteration(*problem, start, tolerance, updates)
        # So near a discount of 1, a sweep that changes little proves little.
        if settled and not (quick and tolerance == FINEST):
            return values
        greedy = policies.action_values(self.graph.model, np.nan_to_num(values), self.discount)
        return policies.policy_iteration(*problem, greedy.argmax(axis=1))

    def iterates(self) -> Iterator[Iterate]:
        """The start, and then each sweep or improvement, until the values have settled."""
        if self.method == METHODS[0]:
            found = value_sweeps(self.finite.problem.model, self.discount)
        else:
            found = policy_steps(
                self.graph, self.finite.problem.ends, self.discount, self.first_policy
            )
        if self.iterations is not None:
            yield from islice(found, self.iterations + 1)
            return
        for iterate in found:
            yield iterate
            if self.method == METHODS[0] and np.allclose(iterate.values, self.v, NEAR, 0):
                return

    @cached_property
    def _iterate(self) -> Iterate:
        return policies.last(self.iterates())

    @cached_property
    def history(self) -> list[Stage]:
        """Item k has the values and the policy after k sweeps or improvements."""
        most = min(MOST_ITERATIONS, MOST_NUMBERS // self.task.facts.states)
        if len(found := list(islice(self.iterates(), most + 2))) > most + 1:
            raise PoiseError(
                f"a history of this task holds up to {most:,} iterations: ask for fewer"
            )
        return [Stage(self.by_state(values), self._named(policy)) for values, policy in found]

    def check(self) -> None:
        """Work the values out now, so that a task that has none is refused now."""
        _ = self.v

    @cached_property
    def bounded(self) -> bool:
        """Whether there are values. A run may have a discount of 1 where there are none."""
        try:
            self.check()
        except UnboundedError:
            return False
        return True

    @cached_property
    def residual(self) -> float:
        """Bellman's: the most that one more sweep would change a value, relative to its terms."""
        best = np.arange(self.task.facts.states), self._backups.argmax(axis=1)
        terms = np.maximum(self._margins(0.5)[best], horizon.TINY)  # halves cannot overflow
        return float(np.max(abs(self._backups[best] - self.v) / 2 / terms))

    @property
    def solves_bellman(self) -> bool:
        return self.residual <= 10 * tolerance_of(self.accuracy, self.discount)

    @property
    def exact(self) -> bool:
        """Whether the values satisfy Bellman's equation, for the task just as it is."""
        return not self.finite.caveat and (not self.bounded or self.solves_bellman)

    def best_actions(self, slack: float = TIE) -> Flags:
        """States x actions: those whose value is the best, to this share of their terms."""
        margins, best = self._margins(slack), self._backups.argmax(axis=1)[:, None]
        bar = np.take_along_axis(self._backups - margins, best, axis=1)
        return np.asarray(self._backups + margins >= bar)

    @cached_property
    def to_goal(self) -> Flags:
        """Those of the best actions that make most directly for a goal, where any does."""
        return heading(
            self.graph, self.best_actions(), self.finite.goal.wins, self.finite.problem.ends
        )

    @cached_property
    def direct(self) -> Flags:
        """Those; else those that make for an ending, or a loop as good as it looks; else all."""
        if self.iterations is not None:  # values that are not yet right know of no goal
            return self.best_actions()
        ends, direct = self.finite.problem.ends, self.to_goal
        if direct.any(axis=1).all():
            return direct
        best, rests = self.best_actions(), policies.restful(self.graph, ends)
        arrivals = np.maximum(ends, rests & (self.v == 0)[:, None])
        for fallback in (heading(self.graph, best, arrivals, arrivals), best):
            direct = np.where(direct.any(axis=1, keepdims=True), direct, fallback)
        return direct

    @cached_property
    def choices(self) -> Integers:
        """The number of each state's action."""
        if self.iterations is not None and self.method != METHODS[0]:
            return self._iterate.policy
        return np.asarray(self.direct.argmax(axis=1))

    @cached_property
    def table(self) -> Floats:
        """States x actions, such that the greedy policy is `choices`.

        Undiscounted, walking into a wall is worth as much as walking on, yet never arrives. So an
        action that ties with the best, and is less direct, is set a hair lower.
        """
        best = self._backups.max(axis=1, keepdims=True)
        lower = best - np.maximum(NUDGE * abs(best), horizon.TINY)
        return np.asarray(np.where(self.direct, best, np.minimum(self._backups, lower)))

    # These three are arrays where states are numbers, and dictionaries where they are a user's.
    @cached_property
    def values(self) -> Any:
        """Each state's optimal value."""
        return self.by_state(self.v)

    @cached_property
    def policy(self) -> Any:
        """Each state's best action."""
        return self._named(self.choices)

    def _named(self, policy: Integers) -> Any:
        if self.task.labels is None:
            return policy
        return self.by_state(list(map(self.task.action, policy.tolist())))

    @cached_property
    def q(self) -> Any:
        """The value of each action in each state."""
        labels = self.task.labels
        return labels.table(self.table, self.finite.live) if labels else self.table

    def by_state(self, items: Array | Sequence[object]) -> Any:
        if self.task.labels is None:
            return items
        states, listed = self.task.labels.states.values, getattr(items, "tolist", lambda: items)()
        return {states[row]: listed[row] for row in self.finite.live.tolist()}

    @property
    def value(self) -> float:
        """The start's discounted value."""
        return float(self.finite.problem.starts @ self.v)

    @property
    def average_reward(self) -> float:
        """The most that a step can pay in the long run, in a task that never ends."""
        raise PoiseError("this solution is for a discount: solve with average=True")

    @cached_property
    def score(self) -> tuple[float, float, float | None]:
        """The policy's expected return, length and success within the step limit."""
        problem, goal = self.finite.problem, self.finite.goal
        found = horizon.expectations(problem, goal, self.choices[None], self.task.max_steps)
        gain, length, success = finite(found[0]).tolist()
        return gain, length, success if goal.defined else None

    def as_dict(self) -> Json:
        """What the command prints with `--json`."""
        gain, length, success = self.score if self.bounded else (None, None, None)
        return {
            "settings": self.task.settings.in_force()
            | {"max_steps": self.task.max_steps, "discount": self.discount, "method": self.method}
            | ({} if self.iterations is None else {"iterations": self.iterations}),
            "states": len(self.finite.live),
            "return": self.best_return,
            "length": length,
            "value": self.value if self.bounded else None,
            "policy_return": gain,
            "success": success,
            "exact": self.exact,
            "residual": self.residual if self.bounded else None,
        } | ({"solved": self.finite.caveat} if self.finite.caveat else {})

    @cached_property
    def _backups(self) -> Floats:
        return policies.action_values(self.finite.problem.model, self.v, self.discount)

    def _margins(self, share: float) -> Floats:
        return policies.margins(self.finite.problem.model, self.v, self.discount, share)
