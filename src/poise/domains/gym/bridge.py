"""From a Gymnasium environment to a task: a twin or a table if that is the same, else stepped."""

import warnings
from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np
from gymnasium import wrappers
from gymnasium.envs import classic_control, toy_text

from poise.domains.finite.task import Tabulated
from poise.domains.gym.cart_pole import GymCartPole
from poise.domains.gym.envs import MazeEnv, TaskEnv
from poise.domains.gym.mountain_car import MountainCar
from poise.domains.gym.spaces import Spaces
from poise.domains.gym.stepped import Stepped
from poise.domains.gym.success import goal_states
from poise.domains.gym.table import describes, read_table
from poise.domains.task import Task
from poise.errors import PoiseError
from poise.settings import MAX_EPISODE

HARMLESS = (wrappers.TimeLimit, wrappers.OrderEnforcing, wrappers.PassiveEnvChecker)
TWINS: dict[type, Callable[[], Task]] = {
    classic_control.CartPoleEnv: GymCartPole,
    classic_control.MountainCarEnv: MountainCar,
}
TABLE_DRIVEN = (toy_text.FrozenLakeEnv, toy_text.CliffWalkingEnv, toy_text.TaxiEnv)
# Attributes that hold an episode's progress or its picture, and not the rules.
INCIDENTAL = {"state", "steps_beyond_terminated", "spec", "_np_random", "_np_random_seed"}
INCIDENTAL |= {"render_mode", "screen", "clock", "isopen", "surf"}
NO_LIMIT = 1000


def make(name: str) -> Any:
    """The environment of `gym:ID`, without its time limit, which is the task's to keep."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return gymnasium.make(name.removeprefix("gym:"), -1, disable_env_checker=True)
    except (gymnasium.error.Error, ImportError, ValueError) as error:
        raise PoiseError(f"cannot make {name}: {error}") from None


def remake(name: str, spaces: Spaces) -> Any:
    """The environment of a run file, if it is one of Gymnasium's own. Others are passed again."""
    spec = gymnasium.registry.get(name.removeprefix("gym:"))
    if spec is None or not str(spec.entry_point).startswith("gymnasium.envs."):
        return None
    env = make(name)
    return env if Spaces.of(env) == spaces else None


def from_name(name: str) -> Task:
    env = make(name)
    limit = gymnasium.spec(env.unwrapped.spec.id).max_episode_steps
    return _task(env, name, limit, made=True)


def from_object(env: Any) -> Task:
    limits = [w._max_episode_steps for w in _wrappers(env) if isinstance(w, wrappers.TimeLimit)]
    name = env.unwrapped.spec.id if env.unwrapped.spec else type(env.unwrapped).__name__
    return _task(env, f"gym:{name}", min(limits, default=None), made=False)


def _task(env: Any, name: str, limit: int | None, made: bool) -> Task:
    layers = _wrappers(env)
    if isinstance(env.unwrapped, TaskEnv):  # it calls time itself
        limit = min(limit or MAX_EPISODE, env.unwrapped.task.max_steps)
    bare = all(type(layer) in HARMLESS and _untouched(layer, type(layer)) for layer in layers)
    if bare and (compiled := _compiled(env.unwrapped, name, limit or NO_LIMIT)):
        return (
            compiled
            if limit is None and compiled.facts.states
            else compiled.limited(limit or NO_LIMIT)
        )
    return Stepped(Spaces.of(env), limit or NO_LIMIT, name, env, made)


def _compiled(env: Any, name: str, limit: int) -> Task | None:
    for kind, twin in TWINS.items():
        if isinstance(env, kind):
            same = type(env) is kind and _untouched(env, kind) and _as_new(env)
            return twin().named(name) if same else None
    if isinstance(env, MazeEnv):
        return env.task if _untouched(env, MazeEnv) else None
    if (table := read_table(env)) is None:
        return None
    for kind in TABLE_DRIVEN:
        if isinstance(env, kind):
            trusted = _untouched(env, kind) and not getattr(env, "fickle_passenger", False)
            return Tabulated(table, name, *_board(env), goal_states(env)) if trusted else None
    return Tabulated(table, name) if describes(table, env, limit) else None


def _wrappers(env: Any) -> list[Any]:
    return [env, *_wrappers(env.env)] if isinstance(env, gymnasium.Wrapper) else []


def _untouched(env: Any, kind: type) -> bool:
    """Whether `step` and `reset` are still those that the class was written with."""
    functions = (getattr(getattr(env, verb), "__func__", None) for verb in ("step", "reset"))
    homes = {base.__module__ for base in kind.__mro__}
    return all(f is not None and f.__globals__["__name__"] in homes for f in functions)


def _as_new(env: Any) -> bool:
    mine, new = vars(env), vars(type(env)())
    return all(np.array_equal(mine.get(key), new[key]) for key in new.keys() - INCIDENTAL)


def _board(env: Any) -> tuple[str, tuple[int, ...]]:
    """A map to draw on, and the actions that go up, down, left and right."""
    if isinstance(env, toy_text.FrozenLakeEnv):
        return "\n".join(row.tobytes().decode() for row in np.asarray(env.desc, "c")), (3, 1, 0, 2)
    if isinstance(env, toy_text.CliffWalkingEnv):
        return 3 * ("." * 12 + "\n") + "S" + "x" * 10 + "G", (0, 2, 3, 1)
    return "", ()
