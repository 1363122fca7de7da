"""From what a user names to a task."""

import os
from collections.abc import Callable, Mapping
from typing import Any

from poise.errors import PoiseError, unknown
from poise.tasks.balance.cartpole import CartPole
from poise.tasks.balance.task import BalanceTask
from poise.tasks.balance.twin import GymCartPole
from poise.tasks.maze.task import Maze
from poise.tasks.task import Task

TASKS: dict[str, tuple[Callable[[], Task], str]] = {
    "maze": (Maze, "the classic treasure maze; or give a map file's path"),
    "cartpole": (CartPole, "a pole on a cart, with every parameter settable"),
    "gym:CartPole-v1": (GymCartPole, "a compiled twin of Gymnasium's"),
}


def open_task(task: Any) -> Task:
    if isinstance(task, Task):
        return task
    if not isinstance(task, str | os.PathLike):
        raise PoiseError(f"a task is a name, a map's path or a task object, not {task!r}")
    if task in TASKS:
        return TASKS[str(task)][0]()
    if os.path.exists(task):
        return Maze.read(task)
    raise unknown("task", str(task), TASKS, f"there is no such file; try {', '.join(TASKS)}")


def open_plant(plant: Any) -> BalanceTask:
    task = open_task(plant)
    if not isinstance(task, BalanceTask):
        raise PoiseError(f"{task.name} is not a plant: try cartpole")
    return task


def stored_task(source: Mapping[str, Any]) -> Task:
    """The task of a run file. It opens no other file, whatever the name says."""
    if "map" in source:
        return Maze(source["map"], name=str(source["name"]))
    if source["name"] not in TASKS:
        raise unknown("task", source["name"], TASKS)
    return TASKS[source["name"]][0]()
