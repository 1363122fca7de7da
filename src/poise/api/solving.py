"""`solve`: the exact answer to a finite task, and the exact worth of any policy."""

import numpy as np
from numpy.typing import ArrayLike

from poise.api.display import Solution
from poise.api.training import gather
from poise.compile import Floats
from poise.domains.finite.solution import METHODS
from poise.domains.registry import TaskLike, open_task
from poise.domains.task import Task
from poise.errors import PoiseError
from poise.evaluation.sheets.key import key_suffix, write_key
from poise.files.reading import PathLike
from poise.files.writing import Guard
from poise.planners import policies
from poise.settings import Given, Settings, refuse_unknown, setting


class Objective(Settings):
    discount: float | None = setting(None, "unless set, the task's usual one", ge=0, le=1)


def solve(
    task: TaskLike,
    *,
    method: str = METHODS[0],
    policy: ArrayLike | None = None,
    out: PathLike | None = None,
    force: bool = False,
    config: PathLike | None = None,
    **settings: object,
) -> Solution:
    """Find the optimal values and policy. The settings are the task's, and `discount`.

    Policy iteration can begin from a `policy`. `out` writes the Q table, as .csv or .npy.
    """
    finite, discount = _posed(task, gather(config, settings))
    guard = Guard(force, (finite.path, config))
    if out is not None:
        key_suffix(out)
    if policy is not None and method != "policy-iteration":
        raise PoiseError("policy does not apply here: it needs method=policy-iteration")
    first = None if policy is None else _chances(finite, policy).argmax(axis=1)
    solution = Solution(finite, discount, method, first)
    solution.check()
    if out is not None:
        write_key(out, solution.q, finite.action_names(), guard)
    return solution


def policy_values(
    task: TaskLike, policy: ArrayLike, *, config: PathLike | None = None, **settings: object
) -> Floats:
    """Each state's exact value under a policy of actions, or of each action's chance."""
    finite, discount = _posed(task, gather(config, settings))
    graph, ends = Solution(finite, discount).graph, finite.exact_model().problem.ends
    return policies.policy_values(graph, ends, _chances(finite, policy), discount)


def _posed(task: TaskLike, settings: Given) -> tuple[Task, float]:
    finite = open_task(task)
    refuse_unknown(settings, finite.Own, Objective)
    finite, discount = finite.changed(settings), Objective.pick(settings).discount
    finite.check()
    finite = finite.changed(finite.pinned())
    usual = finite.exact_model().usual_discount
    return finite, usual if discount is None else discount


def _chances(task: Task, policy: ArrayLike) -> Floats:
    (states, actions), chances = task.exact_model().problem.ends.shape, np.asarray(policy)
    if chances.shape == (states,) and chances.dtype.kind in "iu":
        chances = policies.as_chances(chances, actions)
    fits = chances.shape == (states, actions) and chances.dtype.kind in "biuf"
    if not (fits and chances.min() >= 0 and np.allclose(chances.sum(axis=1), 1)):
        raise PoiseError(
            f"a policy is {states} actions below {actions}, or {states} x {actions} chances"
        )
    return np.asarray(chances, float)
