"""A policy as a user gives it: a function or a table, of actions or of their chances."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from poise.compile import Array, Floats
from poise.domains.finite.walk import place
from poise.domains.labels import Numbering, brief
from poise.domains.task import Task
from poise.errors import PoiseError, trying
from poise.planners.policies import as_chances

PolicyLike: TypeAlias = ArrayLike | Mapping[Any, object] | Callable[[Any], object]
RANDOM = "random"  # each legal action alike


def is_random(policy: PolicyLike) -> bool:
    return isinstance(policy, str) and policy == RANDOM


def chances_of(task: Task, policy: PolicyLike) -> Floats:
    """States x actions, for a task with an exact model."""
    finite = task.exact_model()
    legal = finite.problem.model.legal
    if is_random(policy):
        return np.asarray(legal / legal.sum(axis=1, keepdims=True))
    if callable(policy) or isinstance(policy, Mapping):
        ask, rows = asking(task, policy), np.zeros(legal.shape)
        rows[finite.unused, 0] = 1
        for row in finite.live.tolist():
            rows[row] = ask(task.observation((row,)))
        policy = rows
    chances = _table(policy, *legal.shape)
    idle = finite.unused[~legal[finite.unused].all(axis=1)]  # no episode has these states
    chances[idle] = as_chances(legal[idle].argmax(axis=1), legal.shape[1])
    for state, action in np.argwhere((chances > 0) & ~legal)[:1].tolist():
        where = place(task.observation((state,)), task.action(action))
        raise PoiseError(f"the policy takes {where}, where that is illegal")
    return chances


def asking(task: Task, policy: PolicyLike) -> Callable[[object], Floats]:
    """A function from a user's state to each action's chance."""
    actions = Numbering(task.actions)
    if is_random(policy):
        return lambda state: np.full(len(actions), 1 / len(actions))
    if not (callable(policy) or isinstance(policy, Mapping)):
        if not task.facts.states:
            raise PoiseError(
                f"a policy for {task.name} is a function, since its states are continuous"
            )
        table = _table(policy, task.facts.states, len(actions))
        return lambda state: np.asarray(table[int(task.state(state)[0])])
    named = dict(zip(task.action_names(), task.actions, strict=True))
    function = policy if callable(policy) else policy.__getitem__

    def ask(state: object) -> Floats:
        with trying(f"the policy, in state {brief(state)},"):
            return _read(function(state), actions, named)

    return ask


def _read(chosen: Any, actions: Numbering, named: Mapping[str, object]) -> Floats:
    """An action, a dictionary of their chances, or a list of those."""
    chances = np.zeros(len(actions))
    if not isinstance(chosen, Mapping) and actions.find(chosen) is None and np.ndim(chosen) == 1:
        with suppress(TypeError, ValueError):
            chosen = dict(zip(actions.values, np.asarray(chosen, float), strict=True))
    for action, chance in chosen.items() if isinstance(chosen, Mapping) else [(chosen, 1)]:
        if (column := actions.find(action)) is None and isinstance(action, str):
            column = actions.find(named.get(action, action))
        if column is None:
            raise PoiseError(
                f"the policy takes {action!r:.80}, which is no action of this task: those are "
                f"{', '.join(named)[:200]}"
            )
        chances[column] = chance
    if not (chances.min() >= 0 and abs(chances.sum() - 1) < 1e-5):
        raise PoiseError(
            f"the policy's chances {chances.tolist()!r:.80} must be positive, and sum to 1"
        )
    return chances


def _table(policy: object, states: int, actions: int) -> Floats:
    chances: Array = np.empty(0)
    with suppress(ValueError):  # its rows differ in length
        chances = np.asarray(policy)
    if chances.shape == (states,) and chances.dtype.kind in "iu":
        chances = as_chances(chances, actions)
    fits = chances.shape == (states, actions) and chances.dtype.kind in "biuf"
    if fits and not (chances.min() >= 0 and np.allclose(chances.sum(axis=1), 1)):
        raise PoiseError(
            "a policy must take actions that the task has, with chances that are positive and sum "
            "to 1 in each state"
        )
    if not fits:
        raise PoiseError(
            f"a policy is {states} actions below {actions}, or {states} x {actions} chances; or a "
            f'function, a dictionary or "{RANDOM}"'
        )
    return np.array(chances, float)
