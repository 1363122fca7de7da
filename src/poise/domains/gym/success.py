"""What counts as a success in the Gymnasium environments where that is known."""

from typing import Any

import numpy as np
from gymnasium.envs import classic_control, toy_text

from poise.errors import yes_or_no


def goal_states(env: Any) -> list[int] | None:
    """Of a bare environment with numbered states."""
    if isinstance(env, toy_text.FrozenLakeEnv):
        return list(np.flatnonzero(np.asarray(env.desc, "c") == b"G").tolist())
    if isinstance(env, toy_text.CliffWalkingEnv):
        return [int(env.nS) - 1]
    if isinstance(env, toy_text.TaxiEnv):
        taxi: Any = env
        return [int(taxi.encode(*place, stop, stop)) for stop, place in enumerate(env.locs)]
    return None


def succeeded(env: Any, info: Any) -> bool | None:
    """At the end of an episode. It looks beneath the wrappers, which may change any reward."""
    if info.get("is_success") is not None:
        return yes_or_no("is_success", info["is_success"])
    bare = env.unwrapped
    if (goals := goal_states(bare)) is not None:
        return int(bare.s) in goals
    if isinstance(bare, classic_control.CartPoleEnv):
        x, _, angle, _ = np.array(bare.state)
        return bool(abs(x) <= bare.x_threshold and abs(angle) <= bare.theta_threshold_radians)
    if isinstance(bare, classic_control.MountainCarEnv):
        return bool(bare.state[0] >= bare.goal_position and bare.state[1] >= bare.goal_velocity)
    if isinstance(bare, classic_control.AcrobotEnv):
        first, second, *_ = np.array(bare.state)
        return bool(-np.cos(first) - np.cos(first + second) > 1)
    return None
