"""From what a user names, or a run file holds, to a task."""

import os
import reprlib
import sys
from collections.abc import Callable, Mapping
from typing import Any

from poise.domains.balance.own import Balance
from poise.domains.balance.task import BalanceTask, CartPole, Double, Rotary, SwingUp
from poise.domains.balance.twin import GymCartPole
from poise.domains.finite.task import FiniteTask, Tabulated
from poise.domains.gym.mountain_car import MountainCar
from poise.domains.gym.spaces import Spaces
from poise.domains.gym.stepped import Stepped
from poise.domains.maze.task import Maze
from poise.domains.task import Task
from poise.errors import PoiseError, unknown
from poise.planners.model import Outcomes

TASKS: dict[str, tuple[Callable[[], Task], str]] = {
    "maze": (Maze, "the classic treasure maze; or give a map file's path"),
    "cartpole": (CartPole, "a pole on a cart, with every parameter settable"),
    "swingup": (SwingUp, "the same, from hanging"),
    "rotary": (Rotary, "a pole on a turning arm, driven by a voltage"),
    "double": (Double, "two links on a cart"),
    "gym:CartPole-v1": (GymCartPole, "a compiled twin of Gymnasium's"),
    "gym:MountainCar-v0": (MountainCar, "likewise; or give gym: and any other environment's id"),
}


def open_task(task: Any) -> Task:
    if isinstance(task, Task):
        return task
    if "gymnasium" in sys.modules and isinstance(task, sys.modules["gymnasium"].Env):
        return _bridge().from_object(task)  # type: ignore[no-any-return]
    if hasattr(task, "step") and hasattr(task, "reset"):
        raise PoiseError("an environment must be an instance of a subclass of gymnasium.Env")
    if not isinstance(task, str | os.PathLike):
        raise PoiseError(
            f"a task is a name, a path, a task object or an environment, not {reprlib.repr(task)}"
        )
    if task in TASKS:
        return TASKS[str(task)][0]()
    if str(task).startswith("gym:"):
        return _bridge().from_name(str(task))  # type: ignore[no-any-return]
    if os.path.exists(task):
        return Maze.read(task)
    raise unknown("task", str(task), TASKS, "there is no such file; `poise list` has the names")


def open_plant(plant: Any) -> BalanceTask:
    if not isinstance(task := open_task(plant), BalanceTask):
        raise PoiseError(f"{task.name} is not a plant: try cartpole")
    return task


def open_finite(finite: Any) -> FiniteTask:
    if not isinstance(task := open_task(finite), FiniteTask):
        raise PoiseError(
            f"{task.name} has no exact answer: it is not a map, an MDP or a true P table"
        )
    return task


def stored_task(source: Mapping[str, Any]) -> Task:
    """The task of a run file. It opens no file and imports no module that the file names."""
    name = str(source["name"])
    match source.get("kind"):
        case "map":
            return Maze(str(source["map"]), name=name)
        case "table":
            outcomes = Outcomes(*(source[field] for field in Outcomes._fields))
            return Tabulated(
                outcomes, name, str(source["map"]), tuple(source["moves"]), source["goals"]
            )
        case "plant":
            return Balance.absent(name, source["fields"])
        case "environment":
            spaces, made = Spaces(**source["spaces"]), bool(source["made"])
            env = _bridge().remake(name, spaces) if made else None
            return Stepped(spaces, int(source["limit"]), name, env, made)
    if (built_in := source.get("built_in", name)) not in TASKS:
        raise unknown("task", built_in, TASKS)
    return TASKS[built_in][0]().named(name)


def _bridge() -> Any:
    from poise.domains.gym import bridge

    return bridge
