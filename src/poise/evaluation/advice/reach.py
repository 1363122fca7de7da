"""What no learning can mend: a step limit or a discount that keeps even the optimum short."""

from collections.abc import Iterator

from poise.domains.finite.solution import Limited, Solution
from poise.domains.task import Task
from poise.evaluation.advice.case import Advice, Case
from poise.language import paragraph, tr
from poise.settings import MAX_EPISODE

SHORT = 0.05  # of the optimum, or of all episodes
DISCOUNTS = (0.99, 0.999, 0.9999)


def out_of_reach(task: Task) -> Advice | None:
    """What there is to say, before any training, if even the best policy mostly fails."""
    if not task.model or not task.model.goal.wins.any():
        return None
    if (best := Limited(task).best_success or 0.0) >= 0.5:
        return None
    who = tr("at best {share:.3g}% of episodes", share=100 * best) if best else tr("no episode")
    how = tr("all but out of reach") if best < SHORT else tr("hard to reach")
    said = tr(
        "The goal is {how}: {who} can get there within max_steps={limit}.",
        how=how if best else tr("out of reach"),
        who=who,
        limit=task.max_steps,
    )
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
    remedy = tr("With max_steps={limit}, {share:.3g}% can.", limit=limit, share=100 * longer)
    return Advice(paragraph(said, remedy), {"max_steps": limit})


def held_back(case: Case) -> Iterator[Advice]:
    if (optimum := case.optimum) is None or not optimum.bounded:
        return
    best, own = optimum.best_return, max(optimum.score[0], case.score.returns)
    if best - own <= abs(best) * (1e-9 if case.task.facts.deterministic else SHORT):
        return
    facts = {"discount": optimum.discount, "now": optimum.score[0]}
    for limit in (case.task.max_steps * times for times in (2, 4, 16, 64)):
        if limit > MAX_EPISODE or not case.task.facts.haste:
            break
        gain, length, success = Solution(optimum.task.limited(limit), optimum.discount).score
        if gain >= best and (success or 0) > (optimum.score[2] or 0) + SHORT:
            said = tr(
                "The policy that is optimal at discount {discount:g} needs more time: it returns "
                "{now:.4g} within max_steps={short}, and {then:.4g} in {length:.4g} steps if it "
                "may. Try max_steps={limit}.",
                **facts,
                short=case.task.max_steps,
                then=gain,
                length=length,
                limit=limit,
            )
            yield Advice(said, {"max_steps": limit})
            return
    for discount in (d for d in DISCOUNTS if d > optimum.discount):
        if (gain := Solution(optimum.task, discount).score[0]) > (own + best) / 2:
            said = tr(
                "The discount looks too little ahead: the policy that is optimal at {discount:g} "
                "returns {now:.4g}, and at {higher:g} it returns {then:.4g}. Try "
                "discount={higher:g}.",
                **facts,
                higher=discount,
                then=gain,
            )
            yield Advice(said, {"discount": discount})
            return
