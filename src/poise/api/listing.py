"""What there is: tasks, learners and settings."""

from typing import Any, NamedTuple

from poise.api.registry import ALGORITHMS
from poise.api.setup import Setup
from poise.api.training import gather
from poise.control.controllers import CONTROLLERS
from poise.domains.registry import TASKS, open_task
from poise.domains.task import PRESETS
from poise.files.reading import PathLike


class Listed(NamedTuple):
    group: str
    value: Any  # None if it is unset, or does not apply
    unit: str
    about: str
    aid: bool
    needs: str


def catalogue() -> dict[str, dict[str, str]]:
    """The tasks, learners and presets, each with a line about it."""
    return {
        "tasks": {name: about for name, (_, about) in TASKS.items()},
        "learners": {name: algorithm.about for name, algorithm in ALGORITHMS.items()},
        "controllers": {name: about for name, (_, about) in CONTROLLERS.items()},
        "presets": dict(PRESETS),
    }


def list_settings(
    task: Any,
    *,
    algo: str = "q-learning",
    preset: str = "default",
    config: PathLike | None = None,
    **settings: Any,
) -> dict[str, Listed]:
    """Every setting that `train` would take, with the value that it would use."""
    setup = Setup.from_preset(open_task(task), algo, preset, gather(config, settings))
    values = setup.settings
    return {
        name: Listed(title, values.get(name), note.unit, note.about, note.aid, note.condition)
        for title, group in setup.groups.items()
        for name, note in group.notes()
    }
