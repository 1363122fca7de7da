"""`solve`: the exact answer to a finite task, and the exact worth of any policy."""

from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from poise.api.display import Solution
from poise.api.training import posed
from poise.compile import Floats
from poise.domains.finite.solution import METHODS
from poise.domains.finite.walk import place
from poise.domains.labels import Numbering
from poise.domains.registry import TaskLike
from poise.domains.task import Task
from poise.errors import PoiseError, trying
from poise.evaluation.sheets.key import key_suffix, write_key
from poise.files.reading import PathLike
from poise.files.writing import Guard
from poise.planners import policies
from poise.settings import Given, Settings, refuse_unknown, setting

PolicyLike: TypeAlias = ArrayLike | Mapping[Any, object] | Callable[[Any], object]


class Objective(Settings):
    discount: float | None = setting(None, "unless set, the task's usual one", ge=0, le=1)


def solve(
    task: TaskLike,
    *,
    method: str = METHODS[0],
    policy: PolicyLike | None = None,
    out: PathLike | None = None,
    force: bool = False,
    config: PathLike | None = None,
    **settings: object,
) -> Solution:
    """Find the optimal values and policy. The settings are the task's, and `discount`.

    Policy iteration can begin from a `policy`. `out` writes the Q table, as .csv or .npy.
    """
    finite, discount = _objective(*posed(task, config, settings))
    guard = Guard(force, (finite.path, config))
    if out is not None:
        key_suffix(out)
    if policy is not None and method != "policy-iteration":
        raise PoiseError("policy does not apply here: it needs method=policy-iteration")
    first = None if policy is None else _chances(finite, policy).argmax(axis=1)
    solution = Solution(finite, discount, method, first)
    solution.check()
    if out is not None:
        write_key(out, solution.table, finite, guard)
    return solution


def policy_values(
    task: TaskLike, policy: PolicyLike, *, config: PathLike | None = None, **settings: object
) -> Any:
    """Each state's exact value under a policy of actions, or of each action's chance.

    Where states are a user's own, the policy is a dictionary or a function, and so are the values.
    """
    finite, discount = _objective(*posed(task, config, settings))
    solution = Solution(finite, discount)
    ends, chances = solution.finite.problem.ends, _chances(finite, policy)
    return solution.by_state(policies.policy_values(solution.graph, ends, chances, discount))


def _objective(finite: Task, settings: Given) -> tuple[Task, float]:
    refuse_unknown(settings, finite.Own, Objective)
    finite, discount = finite.changed(settings), Objective.pick(settings).discount
    finite.exact_model()
    finite.check()
    finite = finite.changed(finite.pinned())
    usual = finite.exact_model().usual_discount
    return finite, usual if discount is None else discount


def _chances(task: Task, policy: PolicyLike) -> Floats:
    finite = task.exact_model()
    states, actions = finite.problem.ends.shape
    if callable(policy) or isinstance(policy, Mapping):
        policy = _tabulated(task, policy if callable(policy) else policy.__getitem__)
    chances = np.asarray(policy)
    if chances.shape == (states,) and chances.dtype.kind in "iu":
        chances = policies.as_chances(chances, actions)
    fits = chances.shape == (states, actions) and chances.dtype.kind in "biuf"
    if not (fits and chances.min() >= 0 and np.allclose(chances.sum(axis=1), 1)):
        raise PoiseError(
            f"a policy is {states} actions below {actions}, or {states} x {actions} chances"
        )
    chances, legal = np.array(chances, float), finite.problem.model.legal
    idle = finite.unused[~legal[finite.unused].all(axis=1)]  # no episode has these states
    chances[idle] = policies.as_chances(legal[idle].argmax(axis=1), actions)
    for state, action in np.argwhere((chances > 0) & ~legal)[:1].tolist():
        where = place(task.observation((state,)), task.action(action))
        raise PoiseError(f"the policy takes {where}, where that is illegal")
    return chances


def _tabulated(task: Task, policy: Callable[[Any], object]) -> Floats:
    """It gives an action, or a dictionary of their chances."""
    finite, actions = task.exact_model(), Numbering(task.actions)
    chances = np.zeros(finite.problem.ends.shape)
    chances[finite.unused, 0] = 1
    for row in finite.live.tolist():
        with trying(f"the policy, in state {task.entry_name(row)},"):
            chosen = policy(task.observation((row,)))
        for action, chance in chosen.items() if isinstance(chosen, Mapping) else [(chosen, 1)]:
            if (column := actions.find(action)) is None:
                raise PoiseError(f"the policy takes {action!r}, which is no action of this task")
            chances[row, column] = chance
    return chances
