"""`solve`: the exact answer to a finite task, and the exact worth of any policy."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from poise.api.display import Solution
from poise.api.training import gather
from poise.compile import Floats
from poise.domains.finite.solution import METHODS
from poise.domains.finite.task import FiniteTask
from poise.domains.registry import open_finite
from poise.errors import PoiseError
from poise.evaluation.sheets.key import key_suffix, write_key
from poise.files.reading import PathLike
from poise.files.writing import Guard
from poise.planners import policies
from poise.settings import Settings, refuse_unknown, setting


class Objective(Settings):
    discount: float | None = setting(None, "unless set, the task's usual one", ge=0, le=1)


def solve(
    task: Any,
    *,
    method: str = METHODS[0],
    policy: Any = None,
    out: PathLike | None = None,
    force: bool = False,
    config: PathLike | None = None,
    **settings: Any,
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
        write_key(out, solution.q, finite.action_names(None), guard)
    return solution


def policy_values(
    task: Any, policy: Any, *, config: PathLike | None = None, **settings: Any
) -> Floats:
    """Each state's exact value under a policy of actions, or of each action's chance."""
    finite, discount = _posed(task, gather(config, settings))
    graph, ends = Solution(finite, discount).graph, finite.problem.ends
    return policies.policy_values(graph, ends, _chances(finite, policy), discount)


def _posed(task: Any, settings: Mapping[str, Any]) -> tuple[FiniteTask, float]:
    finite = open_finite(task)
    refuse_unknown(settings, finite.Own, Objective)
    finite, discount = finite.changed(settings), Objective.pick(settings).discount
    finite.check()
    return finite.changed(finite.pinned()), finite.usual_discount if discount is None else discount


def _chances(task: FiniteTask, policy: Any) -> Floats:
    (states, actions), chances = task.problem.ends.shape, np.asarray(policy)
    if chances.shape == (states,) and chances.dtype.kind in "iu":
        chances = policies.as_chances(chances, actions)
    fits = chances.shape == (states, actions) and chances.dtype.kind in "biuf"
    if not (fits and chances.min() >= 0 and np.allclose(chances.sum(axis=1), 1)):
        raise PoiseError(
            f"a policy is {states} actions below {actions}, or {states} x {actions} chances"
        )
    return np.asarray(chances, float)
