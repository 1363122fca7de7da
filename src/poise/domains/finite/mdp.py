"""A Markov decision process from a user's arrays."""

from functools import cached_property
from typing import Any

import numpy as np

from poise.compile import Flags, Floats
from poise.domains.finite.dictionary import from_dictionary, start_chances
from poise.domains.finite.task import Tabulated
from poise.domains.task import Task
from poise.envs.tabular import SLACK, Outcomes
from poise.errors import PoiseError
from poise.planners.model import DecisionProcess, Endings, Model


class MDP(Tabulated):
    """A Markov decision process from arrays.

    `transitions[action]` is a dense or sparse matrix; or `transitions` is Gymnasium's `P`.

    `rewards` is by `[state]`, `[state][action]` or `[action][state][next]`, and -inf marks an
    illegal action. `start` is a state, or each state's chance. A state that no action leaves, and
    that pays nothing, is terminal: arriving there ends the episode. `success` names the states that
    count as one, as a set or as a function of the state.
    """

    name = "mdp"

    def __init__(
        self, transitions: Any, rewards: Any = None, start: object = None, **settings: object
    ) -> None:
        if rewards is None:
            outcomes, labels = from_dictionary(transitions, start)
            super().__init__(outcomes, self.name, labels=labels)
        else:
            self._from_arrays(transitions, rewards, start)
        Task.__init__(self, **settings)
        self.goal_states()  # refuses a bad `success` now

    def _from_arrays(self, transitions: Any, rewards: Any, start: object) -> None:
        try:
            matrix = _interleaved(transitions, "transitions")
            rewards, self._paid = _expected(rewards, matrix)
        except PoiseError:
            raise
        except (TypeError, ValueError, LookupError):
            raise PoiseError(
                "transitions and rewards must be rectangular arrays of numbers"
            ) from None
        (states, actions), legal = rewards.shape, rewards != -np.inf
        if not np.isfinite(rewards[legal]).all():
            raise PoiseError("a reward is not a finite number")
        for state in np.flatnonzero(~legal.any(axis=1))[:1]:
            raise PoiseError(f"state {state} has no legal action: all its rewards are -inf")
        _normalise(matrix, legal)

        firsts = matrix.indices[matrix.indptr[:-1].clip(max=matrix.nnz - 1)]
        stays = (np.diff(matrix.indptr) == 1) & (firsts == np.arange(states).repeat(actions))
        terminal = (stays.reshape(rewards.shape) & (rewards == 0) | ~legal).all(axis=1)
        last = np.flatnonzero(terminal[matrix.indices])
        slots = np.searchsorted(matrix.indptr, last, "right") - 1
        endings = Endings(slots, matrix.indices[last].astype(int), matrix.data[last])
        matrix.data[last] = 0
        matrix.eliminate_zeros()
        model = Model(
            matrix.indptr.astype(int), matrix.indices.astype(np.uint32), matrix.data, rewards
        )
        self.problem = DecisionProcess.of(model, start_chances(start, states), endings)
        self.live = np.flatnonzero(self.problem.reachable() & ~terminal)

    @cached_property
    def _outcomes(self) -> Outcomes:  # type: ignore[override]
        """Each row of the model, and then its endings. Solving never needs these."""
        (first, targets, chances, rewards), starts, _, endings = self.problem
        barred = np.flatnonzero(rewards == -np.inf)
        illegal = barred, barred // rewards.shape[1], np.ones(len(barred))
        slots, last, odds = map(np.concatenate, zip(endings, illegal, strict=True))
        slots, last, odds = (part[slots.argsort(kind="stable")] for part in (slots, last, odds))
        places, ended = first[slots + 1], np.zeros(len(targets), int)
        first = first + np.r_[0, np.bincount(slots, minlength=rewards.size).cumsum()]
        reached = np.insert(targets.astype(int), places, last)
        paid = rewards.ravel().repeat(np.diff(first))
        if self._paid is not None:
            own = self._paid[np.arange(rewards.size).repeat(np.diff(first)), reached]
            paid = np.where(paid == -np.inf, paid, own)
        chances, ended = np.insert(chances, places, odds), np.insert(ended, places, 1)
        return Outcomes(first, reached, chances, paid, ended, starts)


def _interleaved(matrices: Any, name: str) -> Any:
    """One sparse matrix, with a row for each slot."""
    from scipy import sparse

    each = [sparse.csr_array(m if hasattr(m, "tocsr") else np.array(m, float)) for m in matrices]
    states, actions = each[0].shape[0], len(each)
    if not states or any(matrix.shape != (states, states) for matrix in each):
        raise PoiseError(f"{name} must be [action][state][next]: a square matrix for each action")
    order = np.arange(states * actions).reshape(actions, states).T.ravel()
    matrix = sparse.vstack(each, format="csr", dtype=float)[order]
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    return matrix


def _expected(rewards: Any, matrix: Any) -> tuple[Floats, Any]:
    """States x actions; and the matrix of each transition's own, if they have any."""
    states, actions = matrix.shape[1], matrix.shape[0] // matrix.shape[1]
    if np.ndim(rewards[0]) == 2:
        paid = _interleaved(rewards, "rewards")
        if paid.shape == matrix.shape:
            slots = np.arange(states * actions).repeat(np.diff(matrix.indptr))
            paying = matrix.data * paid[slots, matrix.indices]
            sums = np.bincount(slots, paying, states * actions).astype(float)
            sums[(np.diff(matrix.indptr) == 0) & (paid.sum(axis=1) == -np.inf)] = -np.inf
            return sums.reshape(states, actions), paid
    elif (table := np.array(rewards, float, order="C")).shape in ((states,), (states, actions)):
        return (table if table.ndim == 2 else table[:, None].repeat(actions, axis=1)), None
    raise PoiseError(
        f"for {states} states and {actions} actions, rewards must be {states} numbers, "
        f"{states} x {actions}, or {actions} x {states} x {states}"
    )


def _normalise(matrix: Any, legal: Flags) -> None:
    """Make each legal row sum to exactly 1, and empty the others."""
    if not legal.all():
        matrix.data[~legal.ravel().repeat(np.diff(matrix.indptr))] = 0
        matrix.eliminate_zeros()
    sums: Floats = matrix.sum(axis=1)
    if matrix.data.min(initial=0) < 0:
        raise PoiseError("a transition has a negative chance")
    for slot in np.flatnonzero(~(abs(sums - 1) < SLACK) & legal.ravel())[:1]:
        state, action = divmod(slot, legal.shape[1])
        raise PoiseError(
            f"the chances of action {action} in state {state} sum to {sums[slot]:g}, not 1"
        )
    matrix.data /= sums.repeat(np.diff(matrix.indptr))
