"""`solve`: the exact answer to a finite task, and the exact worth of any policy."""

from itertools import islice
from typing import Any

from poise.api.display import AverageSolution, Solution
from poise.api.training import posed
from poise.domains.finite.solution import METHODS, MOST_ITERATIONS
from poise.domains.policies import PolicyLike, chances_of
from poise.domains.registry import TaskLike
from poise.domains.task import Task
from poise.errors import PoiseError, whole_number
from poise.evaluation.sheets.key import key_suffix, write_key
from poise.files.reading import PathLike
from poise.files.writing import Guard
from poise.planners import policies
from poise.planners.sweeps import value_sweeps
from poise.settings import Given, Objective, refuse_unknown


def solve(
    task: TaskLike,
    *,
    method: str = METHODS[0],
    policy: PolicyLike | None = None,
    iterations: int | None = None,
    average: bool = False,
    out: PathLike | None = None,
    force: bool = False,
    config: PathLike | None = None,
    **settings: object,
) -> Solution:
    """Find the optimal values and policy. The settings are the task's, and `discount`.

    Policy iteration can begin from a `policy`. `out` writes the Q table, as .csv or .npy.
    `iterations` stops after so many synchronous sweeps from zero, or so many improvements.
    `average` seeks the best average reward of a task that never ends.
    """
    opened, given = posed(task, config, settings)
    finite, discount = objective(opened, given)
    if average and (method != METHODS[0] or iterations is not None or "discount" in given):
        raise PoiseError("an average reward takes no discount, method or iterations")
    guard = Guard(force, (finite.path, config))
    if out is not None:
        key_suffix(out)
    if policy is not None and method != "policy-iteration":
        raise PoiseError("policy does not apply here: it needs method=policy-iteration")
    first = None if policy is None else chances_of(finite, policy)
    solution = Solution(finite, discount, method, first, _count(iterations))
    if average:
        solution = AverageSolution(finite, 1.0)
    solution.check()
    if out is not None:
        write_key(out, solution.table, finite, guard)
    return solution


def policy_values(
    task: TaskLike,
    policy: PolicyLike,
    *,
    iterations: int | None = None,
    config: PathLike | None = None,
    **settings: object,
) -> Any:
    """Each state's exact value under a policy of actions, or of each action's chance.

    Where states are a user's own, the policy is a dictionary or a function, and so are the values.
    `iterations` gives the values after so many synchronous sweeps from zero.
    """
    finite, discount = objective(*posed(task, config, settings))
    solution = Solution(finite, discount)
    ends, chances = solution.finite.problem.ends, chances_of(finite, policy)
    if (count := _count(iterations)) is not None:
        sweeps = value_sweeps(solution.finite.problem.model, discount, chances)
        return solution.by_state(policies.last(islice(sweeps, count + 1)).values)
    return solution.by_state(policies.policy_values(solution.graph, ends, chances, discount))


def _count(iterations: int | None) -> int | None:
    return (
        None if iterations is None else whole_number("iterations", iterations, 0, MOST_ITERATIONS)
    )


def objective(finite: Task, settings: Given) -> tuple[Task, float]:
    refuse_unknown(settings, finite.Own, Objective)
    finite, discount = finite.changed(settings), Objective.pick(settings).discount
    finite.exact_model()
    finite.check()
    finite = finite.changed(finite.pinned())
    usual = finite.exact_model().usual_discount
    return finite, usual if discount is None else discount
