"""Whether a seed is known to fall short of what can be had."""

import numpy as np

from poise.domains.finite.solution import Solution
from poise.evaluation.advice.case import Case
from poise.evaluation.advice.reach import SHORT
from poise.evaluation.marking import Marks
from poise.language import tr


def shortfall(case: Case) -> str | None:
    """What was measured, if it does; nothing if it does not; and None if there is no telling."""
    if case.optimum is not None:
        return _beside_optimum(case, case.optimum) if case.optimum.bounded else None
    if case.verdict is not None:
        faults = ", ".join(case.verdict.faults)
        return faults and tr(
            "Seed {seed} fails these tests: {tests}.", seed=case.seed, tests=faults
        )
    if (success := case.score.success) is None:
        return None
    # Poise's own plants and twins can always succeed. Of another environment, that is unknown.
    most = (case.score.success_interval or (success, success))[1]
    if most >= (0.5 if case.task.facts.serial else 1 - SHORT):
        return "" if success >= 1 - SHORT else None
    episodes = tr("{count:,} episodes", count=n) if (n := case.score.episodes) else tr("1 episode")
    return tr(
        "Seed {seed} succeeds in {share:.0%} of {episodes}, and no optimum is known.",
        seed=case.seed,
        share=success,
        episodes=episodes,
    )


def _beside_optimum(case: Case, optimum: Solution) -> str:
    (gain, length, success), own = optimum.score, case.score
    if optimum.task.facts.deterministic:
        worthless = own.success and not success  # the path costs more than its treasure pays
        slack = 1e-9 * abs(gain)  # a longer path is no fault if it earns more, as round a trap
        longer = success and own.length > length and own.returns <= gain + slack
        behind = own.returns < gain - slack or longer
        short = not worthless and (behind or (success and not own.success))
    else:
        short = (own.interval or (0, own.returns))[1] < gain - SHORT * abs(gain)
    starts = np.flatnonzero(optimum.finite.problem.starts)
    if not short or not np.isin(starts, Marks(case.q, optimum).wrong).any():
        return ""
    return tr(
        "Seed {seed} returns {own.returns:.4g} in {own.length:.4g} steps, where the policy that is "
        "optimal at its discount returns {best:.4g} in {length:.4g}.",
        seed=case.seed,
        own=own,
        best=gain,
        length=length,
    )
