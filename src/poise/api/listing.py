"""What there is: tasks, learners and settings."""

from typing import NamedTuple

from poise.api.registry import METHODS, Algo, open_algo, usual_algo
from poise.api.setup import Setup
from poise.api.training import posed
from poise.control.controllers import CONTROLLERS
from poise.domains.registry import TASKS, TaskLike, featured
from poise.domains.task import PRESETS
from poise.files.reading import PathLike


class Listed(NamedTuple):
    group: str
    value: object  # None if it is unset, or does not apply
    unit: str
    about: str
    aid: bool
    needs: str


def catalogue() -> dict[str, dict[str, str]]:
    """The tasks, learners and presets, each with a line about it."""
    return {
        "tasks": {name: about for name, (_, about) in TASKS.items()},
        "learners": {name: method.about for name, method in METHODS.items()},
        "controllers": {name: each.about for name, each in CONTROLLERS.items()},
        "presets": dict(PRESETS),
    }


def list_settings(
    task: TaskLike,
    *,
    algo: Algo | None = None,
    preset: str = "default",
    config: PathLike | None = None,
    **settings: object,
) -> dict[str, Listed]:
    """Every setting that `train` would take, with the value that it would use."""
    opened, given = posed(task, config, settings)
    algo = usual_algo(opened) if algo is None else open_algo(algo)
    setup = Setup.from_preset(featured(opened, given), algo, preset, given)
    values = setup.settings
    about = "goes into making the environment"
    return {
        name: Listed("environment", opened.options.get(name), "", about, False, "")
        for name in opened.made_with
        if name not in values
    } | {
        name: Listed(title, values.get(name), note.unit, note.about, note.aid, note.condition)
        for title, group in setup.groups.items()
        for name, note in group.notes()
        if name not in setup.method.ignores
    }
