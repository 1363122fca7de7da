"""A table of outcomes from nested dictionaries, as Gymnasium's `P` has them."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np

from poise.compile import Floats
from poise.domains.finite.walk import Rules, Walk
from poise.domains.labels import Labels, brief, is_hashable
from poise.envs.tabular import SLACK, Outcomes
from poise.errors import PoiseError


def from_dictionary(table: Any, start: object) -> tuple[Outcomes, Labels | None]:
    """`table[state][action]` lists `(probability, next_state, reward, terminated)`.

    A state that has no actions is terminal. There are no labels if all count from 0.
    """
    try:
        rows = {state: _keyed(row) for state, row in _keyed(table).items()}
    except TypeError:
        rows = {}
    if not (rows := {state: row for state, row in rows.items() if row}):
        raise PoiseError("an MDP needs transitions and rewards, or else a table P[state][action]")

    def outcomes(state: Hashable, action: Hashable) -> Any:
        for outcome in rows[state][action]:
            whole = isinstance(outcome, tuple | list) and len(outcome) == 4
            last = whole and is_hashable(outcome[1]) and outcome[1] not in rows
            yield (*outcome[:3], True) if last else outcome

    walk = Walk(Rules(rows.__getitem__, outcomes, "P"))
    for state in rows:
        walk.include(state)
    states = list(_keyed(table))
    if start is None or (is_hashable(start) and start in rows):
        starts = [(1.0, next(iter(rows)) if start is None else start)]
    elif isinstance(start, list | np.ndarray):
        chances = zip(start_chances(start, len(states)).tolist(), states, strict=True)
        starts = [(chance, state) for chance, state in chances if chance]
    else:
        raise PoiseError(f"the start {brief(start)} is no state that has an action")
    if not all(state in rows for _, state in starts):
        raise PoiseError("a start has no action")
    actions = list(dict.fromkeys(action for row in rows.values() for action in row))
    found, labels = walk.table(starts, () if all(type(a) is int for a in actions) else actions)
    return found, None if all(n.values == list(range(len(n))) for n in labels) else labels


def _keyed(items: Any) -> dict[Any, Any]:
    return dict(items) if isinstance(items, Mapping) else dict(enumerate(items))


def start_chances(start: object, states: int) -> Floats:
    chances = np.asarray(0 if start is None else start)
    if chances.ndim == 0 and chances.dtype.kind in "iu":
        chances = np.arange(states) == chances
    fits = chances.shape == (states,) and chances.dtype.kind in "biuf"
    if not (fits and chances.min() >= 0 and abs(chances.sum() - 1) < SLACK):
        raise PoiseError(f"start must be a state below {states}, or a chance for each state")
    return np.asarray(chances / chances.sum(), float)
