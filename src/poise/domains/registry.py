"""From what a user names, or a run file holds, to a task."""

import os
import reprlib
from collections.abc import Callable, Mapping, Sequence, Sized
from importlib import import_module
from typing import TYPE_CHECKING, Any, TypeAlias, Union, cast

import numpy as np

from poise.agents.agent import Traits
from poise.domains.basis import Basis
from poise.domains.finite.changing import Changing, ChangingTask
from poise.domains.problem.domain import Problem
from poise.domains.script import from_script, script_of
from poise.domains.task import Domain, Task
from poise.errors import PoiseError, unknown
from poise.features.settings import TableSettings
from poise.files.reading import PathLike
from poise.settings import Given, Json

if TYPE_CHECKING:
    from poise.domains.gym.spaces import GymEnv

TaskLike: TypeAlias = Union[Task, Problem, Changing, PathLike, "GymEnv", Callable[..., object]]
MODULES: tuple[str, ...] = (
    "maze.task",
    "balance.domain",
    "finite.transitions",
    "gym.domain",
    "problem.domain",
)
MODULES += ("finite.changing", "book.domain")
DOMAINS: list[Domain] = [import_module(f"poise.domains.{name}").DOMAIN for name in MODULES]
TASKS = {name: entry for domain in DOMAINS for name, entry in domain.built_in.items()}
STORED = {kind: restore for domain in DOMAINS for kind, restore in domain.stored.items()}


def open_task(task: object, settings: Json | None = None) -> Task:
    """It takes out of the settings those that go into making a Gymnasium environment."""
    settings = {} if settings is None else settings
    if isinstance(task, Task):
        return task
    if isinstance(task, Changing):
        changing = ChangingTask.between(open_task(task.before), open_task(task.after))
        return changing.changed({"change_at": task.at}).named(task.name)
    if isinstance(task, str) and task in TASKS:
        built_in = open_task(TASKS[task][0]())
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


def featured(task: Task, settings: Json) -> Task:
    """With the user's own `features`, which it takes out of the settings."""
    if (given := settings.pop("features", None)) is None:
        return task
    function = given if callable(given) else _row_of(given, task)
    if task.facts.masked:
        raise PoiseError("features do not apply here: they cannot keep illegal actions out")
    if not task.facts.states:
        spans = TableSettings.pick(task.recipe("default", Traits(), {})).spans()
        low, high = np.transpose(spans)
        points = np.random.default_rng(0).uniform(low, high, (100, len(spans)))
        return task.with_basis(Basis.of_points(function, points))
    if task.model is None:
        raise PoiseError(f"features need to know every state, and {task.name} has no exact model")
    idle = set(task.unused.tolist() if task.labels else ())
    states = (... if n in idle else task.observation((n,)) for n in range(task.facts.states))
    return task.with_basis(Basis.of_states(function, states))


def _row_of(rows: Any, task: Task) -> Callable[[object], object]:
    if isinstance(rows, Mapping):
        return rows.__getitem__
    if (
        isinstance(rows, str)
        or not isinstance(rows, Sized)
        or not 0 < len(rows) == task.facts.states
    ):
        raise PoiseError("features is a function of a state, or a table with a row for each state")
    return lambda state: cast(Sequence[object], rows)[int(task.state(state)[0])]


def stored_task(source: Given) -> Task:
    """The task of a run file. It opens no file and imports no module that the file names."""
    task = _stored(source)
    if "features" not in source:
        return task
    return task.with_basis(Basis.restored(source, task.facts.states, len(task.facts.axes)))


def _stored(source: Given) -> Task:
    if source.get("kind") in STORED:
        return STORED[source["kind"]](source)
    if (name := source.get("built_in", source["name"])) not in TASKS:
        raise unknown("task", name, TASKS)
    return open_task(TASKS[name][0]()).named(str(source["name"]))
