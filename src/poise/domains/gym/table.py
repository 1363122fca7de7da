"""An environment's `P` table, and whether it really describes the environment."""

from collections import Counter
from math import log
from typing import Any

import numpy as np
from gymnasium.envs.registration import find_highest_version
from gymnasium.envs.toy_text import TaxiEnv

from poise.domains.gym import sharing
from poise.envs.tabular import Outcomes
from poise.errors import PoiseError

TAXI = f"Taxi-v{find_highest_version(None, 'Taxi')}"  # each Gymnasium has only its latest
PROBE_STEPS = 200_000
PROBE_TRIES = 200  # of each action in each state that can be reached


def read_table(env: Any) -> Outcomes | None:
    try:
        states, actions = int(env.observation_space.n), int(env.action_space.n)
        masks = [_mask(env, state, actions) for state in range(states)]
        rows = [
            env.P[state][action] if masks[state][action] else [(1, state, -np.inf, True)]
            for state in range(states)
            for action in range(actions)
        ]
        chances, targets, rewards, ended = np.array([o for row in rows for o in row], float).T
        first, starts = np.cumsum([0, *map(len, rows)]), env.initial_state_distrib
        table = Outcomes(first, targets, chances, rewards, ended > 0, starts).checked()
    except (AttributeError, LookupError, TypeError, ValueError, PoiseError):
        return None
    plain = env.observation_space.start == env.action_space.start == 0
    return table if plain and len(table.starts) == states else None


def _mask(env: Any, state: int, actions: int) -> Any:
    """Taxi can tell any state's."""
    return env.action_mask(state) if isinstance(env, TaxiEnv) else [1] * actions


def describes(table: Outcomes, env: Any, limit: int) -> bool:
    """Act in the environment until everything is well tried, and test what is seen against P."""
    actions = int(env.action_space.n)
    expected: dict[object, Counter[object]] = {
        "start": Counter(dict(enumerate(table.starts.tolist())))
    }
    seen: dict[object, Counter[object]] = {"start": Counter()}
    tries, state, age = Counter[int](), None, 0
    for step in range(PROBE_STEPS):
        if state is None:
            state, age = int(sharing.reset(env, None if step else 0)[0]), 0
            seen["start"][state] += 1
        if not 0 <= state < len(table.starts):
            return False
        slot = min(range(state * actions, (state + 1) * actions), key=tries.__getitem__)
        after, reward, ended, cut, info = sharing.step(env, slot % actions)
        if cut or sharing.MASK in info:
            return False
        tries[slot] += 1
        seen.setdefault(slot, Counter())[int(after), float(reward), bool(ended)] += 1
        state, age = None if ended or age + 1 >= limit else int(after), age + 1

    reachable = set(np.flatnonzero(table.starts).tolist())
    for slot in tries:
        expected[slot] = Counter()
        for at in range(table.first[slot], table.first[slot + 1]):
            goes_on = not table.endings[at]
            expected[slot][table.targets[at], table.rewards[at], not goes_on] += table.chances[at]
            reachable |= {int(table.targets[at])} if goes_on and table.chances[at] else set()
    tried = all(tries[s * actions + a] >= PROBE_TRIES for s in reachable for a in range(actions))
    return tried and all(_fits(seen[key], expected[key]) for key in seen)


def _fits(counts: Counter[object], chances: Counter[object]) -> bool:
    """A G-test that a true table fails about once in a billion times."""
    from scipy.special import chdtri

    if not all(chances[outcome] for outcome in counts):
        return False
    total = counts.total()
    statistic = 2 * sum(count * log(count / total / chances[key]) for key, count in counts.items())
    return bool(statistic <= chdtri(max(1, len(+chances) - 1), 1e-9))
