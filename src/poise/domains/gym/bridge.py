"""From a Gymnasium environment to a task: a twin or a table if that is the same, else stepped."""

from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np
from gymnasium import wrappers
from gymnasium.envs import classic_control, toy_text

from poise.domains.finite.task import Tabulated
from poise.domains.gym.cart_pole import GymCartPole
from poise.domains.gym.envs import MazeEnv, TaskEnv
from poise.domains.gym.making import RESET_OPTIONS, Maker, remaker, spec_of, with_reset_options
from poise.domains.gym.mountain_car import MountainCar
from poise.domains.gym.sharing import Shared
from poise.domains.gym.spaces import Spaces
from poise.domains.gym.stepped import Stepped
from poise.domains.gym.success import goal_states
from poise.domains.gym.table import describes, read_table
from poise.domains.task import Task
from poise.errors import PoiseError
from poise.recipes.survey import NO_LIMIT, Survey
from poise.settings import MAX_EPISODE, Given, Json

HARMLESS = (wrappers.TimeLimit, wrappers.OrderEnforcing, wrappers.PassiveEnvChecker)
TWINS: dict[type, Callable[[], Task]] = {
    classic_control.CartPoleEnv: GymCartPole,
    classic_control.MountainCarEnv: MountainCar,
}
TABLE_DRIVEN = (toy_text.FrozenLakeEnv, toy_text.CliffWalkingEnv, toy_text.TaxiEnv)
# Attributes that hold an episode's progress or its picture, and not the rules.
INCIDENTAL = {"state", "steps_beyond_terminated", "spec", "_np_random", "_np_random_seed"}
INCIDENTAL |= {"render_mode", "screen", "clock", "isopen", "surf"}


def from_name(name: str, settings: Json) -> Task:
    maker = Maker.of(spec_of(name), settings)
    task = _task(maker.make(), name, maker.source.max_episode_steps, maker, made=True)
    task.options, task.made_with = maker.kept, maker.names
    return task


def from_function(function: Callable[..., object], settings: Json) -> object:
    """It may make any other kind of task too."""
    maker = Maker.of(function, settings)
    if (made := maker.make()) is None or callable(made):
        raise PoiseError(f"the function must return an environment or a task, not {made!r:.80}")
    if not isinstance(made, gymnasium.Env):
        return made
    task = from_object(made, settings, maker)
    task.options, task.made_with = maker.kept, maker.names
    return task


def from_object(env: Any, settings: Json, maker: Maker | None = None) -> Task:
    options = {key: settings.pop(key) for key in settings.keys() & {RESET_OPTIONS}}
    env = with_reset_options(env, options.get(RESET_OPTIONS))
    limits = [w._max_episode_steps for w in _wrappers(env) if isinstance(w, wrappers.TimeLimit)]
    name = env.unwrapped.spec.id if env.unwrapped.spec else type(env.unwrapped).__name__
    task = _task(env, f"gym:{name}", min(limits, default=None), maker, made=False)
    task.options = Maker(None, options).kept
    return task


def restored(source: Given) -> Task:
    name, spaces, made = str(source["name"]), Spaces(**source["spaces"]), bool(source["made"])
    options = dict(source.get("options", {}))
    maker = remaker(name, options) if made else None
    env = maker.make() if maker else None
    shared = (
        Shared(env, spaces, maker.make)
        if maker and spaces.fits(Spaces.of(env))
        else Shared(None, spaces)
    )
    task = Stepped(shared, int(source["limit"]), name, made)
    task.options, task.surveys = options, [Survey(**source.get("survey", {}))]
    return task


def _task(env: Any, name: str, limit: int | None, maker: Maker | None, made: bool) -> Task:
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
    return Stepped(
        Shared(env, Spaces.of(env), maker.make if maker else None), limit or NO_LIMIT, name, made
    )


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
