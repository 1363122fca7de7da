"""A Python file, which runs only because the user names it: FILE.py or FILE.py:NAME."""

import inspect
import os
import re
import runpy
import sys
from pathlib import Path

from poise.domains.finite.changing import Changing
from poise.domains.problem.domain import Problem
from poise.domains.task import Task
from poise.errors import PoiseError, failure, unknown

MODULE = "poise_task"


def script_of(task: object) -> tuple[Path, str | None] | None:
    """The file and the name, if a task is given so."""
    if not isinstance(task, str | os.PathLike):
        return None
    named = re.fullmatch(r"(.+\.py)(?::(\w+))?", os.fspath(task), re.IGNORECASE | re.DOTALL)
    return (Path(named[1]).absolute(), named[2]) if named else None


def names_in(path: Path, name: str | None) -> dict[str, object]:
    """Run the file. It must define `name`, if that is given."""
    if not path.is_file():
        raise PoiseError(f"cannot read {path.name}: there is no such file")
    if str(path.parent) not in sys.path:  # for its own imports, as when Python runs it
        sys.path.append(str(path.parent))
    try:
        names = runpy.run_path(str(path), run_name=MODULE)
    except PoiseError as error:
        raise PoiseError(f"{path.name}: {error}") from None
    except Exception as error:
        raise failure(path.name, error) from None
    if name is not None and name not in names:
        raise unknown(f"name in {path.name}", name, (n for n in names if n[0] != "_"))
    return names


def from_script(path: Path, name: str | None) -> object:
    names = names_in(path, name)
    if name is not None:
        return names[name]
    for is_task in (_is_made, _is_maker_by_name, _is_environment_class, _is_maker):
        found = {id(value): key for key, value in names.items() if is_task(value)}
        if len(found) > 1:
            choices = ", ".join(f"{path.name}:{key}" for key in found.values())
            raise PoiseError(f"{path.name} may hold several tasks, so name one: {choices}")
        for key in found.values():
            return names[key]
    raise PoiseError(f"{path.name} has no Problem, task, environment or function that makes one")


def _is_made(value: object) -> bool:
    return isinstance(value, Task | Problem | Changing) or _is_environment(type(value))


def _is_environment(kind: type) -> bool:
    return "gymnasium" in sys.modules and issubclass(kind, sys.modules["gymnasium"].Env)


def _is_environment_class(value: object) -> bool:
    own = isinstance(value, type) and value.__module__ == MODULE and _is_environment(value)
    return own and not issubclass(value, sys.modules["gymnasium"].Wrapper)  # type: ignore[arg-type]


def _is_maker_by_name(value: object) -> bool:
    """Such as `make_env`, which may wrap the file's own class."""
    return _is_maker(value) and bool(re.search("make|env|create|build", value.__name__))  # type: ignore[attr-defined]


def _is_maker(value: object) -> bool:
    if not inspect.isfunction(value) or value.__module__ != MODULE or value.__name__ == "main":
        return False
    return len(value.__defaults__ or ()) == value.__code__.co_argcount
