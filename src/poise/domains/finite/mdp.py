"""A Markov decision process from a user's arrays."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from poise.compile import Floats
from poise.domains.finite.task import Tabulated
from poise.domains.task import Task
from poise.envs.tabular import SLACK, Outcomes
from poise.errors import PoiseError
from poise.planners.model import DecisionProcess, Endings, Model


class MDP(Tabulated):
    """`transitions[action]` is a dense or sparse matrix, and `rewards[state][action]` is expected.

    `start` is a state, or each state's chance. A state that no action leaves, and that pays
    nothing, is terminal: arriving there ends the episode. `success` names the states that count
    as one, as a set or as a function of the state.
    """

    name = "mdp"

    def __init__(
        self, transitions: Any, rewards: Any, start: ArrayLike = 0, **settings: object
    ) -> None:
        Task.__init__(self, **settings)
        try:
            rewards = np.array(rewards, float, order="C")
            matrix = _interleaved(transitions, rewards.shape)
        except PoiseError:
            raise
        except (TypeError, ValueError):
            raise PoiseError(
                "transitions and rewards must be rectangular arrays of numbers"
            ) from None
        if not np.isfinite(rewards).all():
            raise PoiseError("a reward is not a finite number")
        states, actions = rewards.shape

        own = np.arange(states).repeat(actions)
        stays = (np.diff(matrix.indptr) == 1) & (matrix.indices[matrix.indptr[:-1]] == own)
        terminal = (stays.reshape(rewards.shape) & (rewards == 0)).all(axis=1)
        last = np.flatnonzero(terminal[matrix.indices])
        slots = np.searchsorted(matrix.indptr, last, "right") - 1
        endings = Endings(slots, matrix.indices[last].astype(int), matrix.data[last])
        matrix.data[last] = 0
        matrix.eliminate_zeros()
        model = Model(
            matrix.indptr.astype(int), matrix.indices.astype(np.uint32), matrix.data, rewards
        )
        self.problem = DecisionProcess.of(model, _start_chances(start, states), endings)
        self.live = np.flatnonzero(self.problem.reachable() & ~terminal)
        self.goal_states()  # refuses a bad `success` now

    @cached_property
    def outcomes(self) -> Outcomes:
        """Each row of the model, and then its endings. Solving never needs these."""
        (first, targets, chances, rewards), starts, _, endings = self.problem
        places = first[endings.slots + 1]
        first = first + np.r_[0, np.bincount(endings.slots, minlength=rewards.size).cumsum()]
        return Outcomes(
            first,
            np.insert(targets.astype(int), places, endings.targets),
            np.insert(chances, places, endings.chances),
            rewards.ravel().repeat(np.diff(first)),
            np.insert(np.zeros(len(targets), int), places, 1),
            starts,
        )


def _interleaved(transitions: Any, shape: tuple[int, ...]) -> Any:
    """One sparse matrix, with a row for each slot that sums to exactly 1."""
    from scipy import sparse

    if len(shape) != 2 or 0 in shape or len(transitions) != shape[1]:
        raise PoiseError(
            f"rewards must be states x actions, for {len(transitions)} actions, not {shape}"
        )
    states, actions = shape
    matrices = [
        sparse.csr_array(m if hasattr(m, "tocsr") else np.array(m, float)) for m in transitions
    ]
    if any(matrix.shape != (states, states) for matrix in matrices):
        raise PoiseError(
            f"each action's transitions must be {states} x {states}, as rewards has it"
        )
    order = np.arange(states * actions).reshape(actions, states).T.ravel()
    matrix = sparse.vstack(matrices, format="csr", dtype=float)[order]
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    sums: Floats = matrix.sum(axis=1)
    if matrix.data.min(initial=0) < 0:
        raise PoiseError("a transition has a negative chance")
    for slot in np.flatnonzero(~(abs(sums - 1) < SLACK))[:1]:
        state, action = divmod(slot, actions)
        raise PoiseError(
            f"the chances of action {action} in state {state} sum to {sums[slot]:g}, not 1"
        )
    matrix.data /= sums.repeat(np.diff(matrix.indptr))
    return matrix


def _start_chances(start: ArrayLike, states: int) -> Floats:
    chances = np.asarray(start)
    if chances.ndim == 0 and chances.dtype.kind in "iu":
        chances = np.arange(states) == start
    fits = chances.shape == (states,) and chances.dtype.kind in "biuf"
    if not (fits and chances.min() >= 0 and abs(chances.sum() - 1) < SLACK):
        raise PoiseError(f"start must be a state below {states}, or a chance for each state")
    return np.asarray(chances / chances.sum(), float)
