"""What no learning can mend: a step limit or a discount that keeps even the optimum short."""

from collections.abc import Iterator

from poise.domains.finite.solution import Limited, Solution
from poise.domains.task import Task
from poise.evaluation.advice.case import Advice, Case
from poise.settings import MAX_EPISODE

SHORT = 0.05  # of the optimum, or of all episodes
DISCOUNTS = (0.99, 0.999, 0.9999)


def out_of_reach(task: Task) -> Advice | None:
    """What there is to say, before any training, if even the best policy mostly fails."""
    if not task.model or not task.model.goal.wins.any():
        return None
    if (best := Limited(task).best_success or 0.0) >= 0.5:
        return None
    who = f"at best {100 * best:.3g}% of episodes" if best else "no episode"
    how = (
        "out of reach" if not best else "all but out of reach" if best < SHORT else "hard to reach"
    )
    said = f"The goal is {how}: {who} can get there within max_steps={task.max_steps}."
    limit, longer = task.max_steps, best
    while longer < 0.95 and limit < min(
        100 * max(task.max_steps, task.facts.states), MAX_EPISODE / 2
    ):
        before, longer = longer, Limited(task.limited(2 * limit)).best_success or 0.0
        if 0 < longer < 1.01 * before:
            longer = before
            break
        limit *= 2
    if longer <= 1.1 * best:
        return Advice(said)
    if (
        task.facts.deterministic
    ):  # the shortest path may not be the best, and any fits the task's own
        limit = max(limit, task.facts.limit)
    return Advice(f"{said} With max_steps={limit}, {100 * longer:.3g}% can.", {"max_steps": limit})


def held_back(case: Case) -> Iterator[Advice]:
    if (optimum := case.optimum) is None or not optimum.bounded:
        return
    best, own = optimum.best_return, max(optimum.score[0], case.score.returns)
    if best - own <= abs(best) * (1e-9 if case.task.facts.deterministic else SHORT):
        return
    for limit in (case.task.max_steps * times for times in (2, 4, 16, 64)):
        if limit > MAX_EPISODE or not case.task.facts.haste:
            break
        gain, length, success = Solution(optimum.task.limited(limit), optimum.discount).score
        if gain >= best and (success or 0) > (optimum.score[2] or 0) + SHORT:
            yield Advice(
                f"The policy that is optimal at discount {optimum.discount:g} needs more time: it "
                f"returns {optimum.score[0]:.4g} within max_steps={case.task.max_steps}, and "
                f"{gain:.4g} in {length:.4g} steps if it may. Try max_steps={limit}.",
                {"max_steps": limit},
            )
            return
    for discount in (d for d in DISCOUNTS if d > optimum.discount):
        if (gain := Solution(optimum.task, discount).score[0]) > (own + best) / 2:
            yield Advice(
                f"The discount looks too little ahead: the policy that is optimal at "
                f"{optimum.discount:g} returns {optimum.score[0]:.4g}, and at {discount:g} it "
                f"returns {gain:.4g}. Try discount={discount:g}.",
                {"discount": discount},
            )
            return
