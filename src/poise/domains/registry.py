"""From what a user names, or a run file holds, to a task."""

import os
import reprlib
from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, TypeAlias, Union

from poise.domains.problem.domain import Problem
from poise.domains.script import from_script, script_of
from poise.domains.task import Domain, Task
from poise.errors import PoiseError, unknown
from poise.files.reading import PathLike
from poise.settings import Given, Json

if TYPE_CHECKING:
    from poise.domains.gym.spaces import GymEnv

TaskLike: TypeAlias = Union[Task, Problem, PathLike, "GymEnv", Callable[..., object]]
MODULES = ("maze.task", "balance.domain", "finite.transitions", "gym.domain", "problem.domain")
DOMAINS: list[Domain] = [import_module(f"poise.domains.{name}").DOMAIN for name in MODULES]
TASKS = {name: entry for domain in DOMAINS for name, entry in domain.built_in.items()}
STORED = {kind: restore for domain in DOMAINS for kind, restore in domain.stored.items()}


def open_task(task: object, settings: Json | None = None) -> Task:
    """It takes out of the settings those that go into making a Gymnasium environment."""
    settings = {} if settings is None else settings
    if isinstance(task, Task):
        return task
    if isinstance(task, str) and task in TASKS:
        built_in = TASKS[task][0]()
        if not settings.keys() & built_in.made_with:
            return built_in
    if script := script_of(task):
        return open_task(from_script(*script), settings).read_from(*script, str(task))
    for domain in reversed(DOMAINS):  # a maze comes last, because it takes any file
        if (opened := domain.opened(task, settings)) is not None:
            return open_task(opened, settings)
    if isinstance(task, str | os.PathLike):
        raise unknown("task", str(task), TASKS, "there is no such file; `poise list` has the names")
    raise PoiseError(
        f"a task is a name, a path, a task object or an environment, not {reprlib.repr(task)}"
    )


def stored_task(source: Given) -> Task:
    """The task of a run file. It opens no file and imports no module that the file names."""
    if source.get("kind") in STORED:
        return STORED[source["kind"]](source)
    if (name := source.get("built_in", source["name"])) not in TASKS:
        raise unknown("task", name, TASKS)
    return TASKS[name][0]().named(str(source["name"]))
