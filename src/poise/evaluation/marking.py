"""Marking a Q table against the optimum."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from poise.compile import Flags, Floats, Integers
from poise.domains.finite.solution import Solution
from poise.evaluation.scores import Score, score
from poise.features.features import States
from poise.planners.graph import UNREACHED, depths
from poise.planners.policies import TIE, as_chances, endless
from poise.settings import Json

DISCOUNTS = 0.9, 0.99, 1.0, 0.95, 0.998
SMALL = 10**6  # a model of this size is solved again in a moment


@dataclass(frozen=True)
class Marks:
    """How a Q table that was made elsewhere compares with the optimum.

    The table's greedy action is its first best one. States that never occur are not marked.
    """

    q: Floats
    optimum: Solution  # the exact answer that the table is marked against
    named: bool = False  # whether headings said which column is which action

    @cached_property
    def score(self) -> Score:
        """The return, length and success of the table's greedy policy."""
        return score(self.optimum.task, States(len(self.q)), self.q[None])[0]

    @cached_property
    def mistakes(self) -> Integers:
        """The states whose own action is at fault."""
        optimum, taken = self.optimum, self._taken
        faulty: Flags = ~np.asarray((taken & self._right).any(axis=1))
        if optimum.discount == 1:  # each step of a loop may be as good as any, yet never arrive
            _, stuck = endless(optimum.graph, optimum.finite.problem.ends, taken, optimum.v != 0)
            spoiled = depths(optimum.graph, faulty, taken)[0] != UNREACHED
            faulty |= stuck & ~spoiled & ~(taken & optimum.direct).any(axis=1)
        return np.compress(faulty[optimum.finite.live], optimum.finite.live)

    @cached_property
    def wrong(self) -> Integers:
        """The states from which following the table is not optimal: it can lead to a mistake."""
        live, faulty = self.optimum.finite.live, np.isin(np.arange(len(self.q)), self.mistakes)
        if self.optimum.discount == 0:
            return self.mistakes
        return np.compress(depths(self.optimum.graph, faulty, self._taken)[0][live] >= 0, live)

    @cached_property
    def reordered(self) -> "tuple[list[int], Marks] | None":
        """Which action each column would be, and the marks then, if those are far better."""
        live = self.optimum.finite.live
        if (
            self.named
            or self.optimum.finite.legal is not None
            or len(self.mistakes) <= len(live) / 4
        ):
            return None
        from scipy.optimize import linear_sum_assignment

        decided = live[np.ptp(self.q[live].clip(-1e300, 1e300), axis=1) > 0]
        fits = self._taken[decided].T.astype(int) @ self._right[decided]
        actions = linear_sum_assignment(fits, maximize=True)[1]
        other = Marks(self.q[:, actions.argsort()].copy(), self.optimum, named=True)
        better = other.score.returns > self.score.returns
        far = len(other.mistakes) <= len(self.mistakes) / 2 and better
        return (actions.tolist(), other) if far else None

    @cached_property
    def fitting_discount(self) -> float | None:
        """Another usual discount at which the table has no mistake, if it has some at this one."""
        optimum = self.optimum
        if len(self.mistakes) and optimum.finite.problem.model.size <= SMALL:
            for discount in (each for each in DISCOUNTS if each != optimum.discount):
                other = Solution(optimum.task, discount)
                if other.bounded and not len(Marks(self.q, other).mistakes):
                    return discount
        return None

    @property
    def diagnosis(self) -> list[str]:
        """Advice, if the table seems to be for another discount, or its columns out of order."""
        if discount := self.fitting_discount:
            return [
                f"At discount {discount:g}, every action of the table is right. If it was learned "
                f"at that one, mark it with discount={discount:g}."
            ]
        if self.reordered is None:
            return []
        (actions, other), names = self.reordered, self.optimum.finite.action_names
        return [
            f"The columns may be in another order. Read as {', '.join(names[a] for a in actions)}, "
            f"the table has return {other.score.returns:.6g} and {len(other.mistakes):,} wrong "
            "actions. If that is meant, give it those headings."
        ]

    def as_dict(self) -> Json:
        """What the command prints with `--json`."""
        facts = {"wrong": self.wrong.tolist(), "mistakes": self.mistakes.tolist()}
        facts |= self.score.as_dict() | {"diagnosis": self.diagnosis}
        return facts | {"runs": [self.score.as_dict()], "optimum": self.optimum.as_dict()}

    @cached_property
    def _taken(self) -> Flags:
        return as_chances(self.q.argmax(axis=1), self.q.shape[1]) > 0

    @cached_property
    def _right(self) -> Flags:
        optimum = self.optimum
        doubt = 2 * optimum.residual / max(1 - optimum.discount, 1e-6)
        best = optimum.best_actions(TIE + min(doubt, optimum.accuracy))
        if not optimum.task.facts.deterministic:
            return best
        # Of the paths through a maze that pay the same, only the shortest are best.
        return np.where(optimum.to_goal.any(axis=1, keepdims=True), optimum.to_goal, best)
