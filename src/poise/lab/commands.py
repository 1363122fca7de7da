"""The command that gives a run's table, bit for bit, where there is one."""

import json
import re
from contextlib import suppress

from poise.api.registry import METHODS
from poise.api.run import Run
from poise.api.setup import Setup
from poise.domains.task import Task
from poise.engine.budget import BUDGETS
from poise.errors import PoiseError
from poise.settings import Given, Json

WORKED_OUT = ("max_steps", "format", "success")  # by a task, unless they are given
HARMLESS = r'[\w .:,=+"\[\]-]*'  # to any shell, since a link or a run file may come from anyone


def follows_its_budget(settings: Given) -> bool:
    """Whether a longer run would have learned otherwise on the way."""
    falling = any(value in ("linear", "quadratic", "exponential") for value in settings.values())
    return falling or any(map(settings.get, ("temperature_end", "fading_rates")))


def departures(run: Run, task: Task, wanted: Given) -> Json | None:
    """The settings that lead from the run's preset on a bare task to those that are wanted."""

    def settings(given: Given) -> Json:
        with suppress(PoiseError):
            return Setup.from_preset(task, run.setup.algo, run.setup.preset, given).settings
        return {}

    bare, own = task.settings.in_force(), task.Own.model_fields
    given = {name: v for name, v in wanted.items() if name in own and bare.get(name) != v}
    for _ in range(2):  # what a preset chooses may follow from what is given
        usual = settings(given)
        given |= {name: value for name, value in wanted.items() if usual.get(name) != value}
    for name in WORKED_OUT:
        if name in given and settings(fewer := {k: given[k] for k in given if k != name}) == wanted:
            given = fewer
    return given if settings(given) == wanted else None


def command_line(run: Run, task: Task, name: str, wanted: Json) -> str:
    """For the table as it is now. `task` is what a command makes of `name`, and `wanted` are the
    run's settings on it."""
    setup = run.setup
    if run.changes or not run.steps[0] or setup.method.name not in METHODS:
        return ""
    if not run.finished:
        if follows_its_budget(wanted) or setup.method.traits.model or "checkpoints" in wanted:
            return ""
        others = (key for key in wanted if key not in (*BUDGETS, "patience"))
        wanted = {key: wanted[key] for key in others} | {"steps": int(run.steps[0])}
    try:
        setup.task.check()
    except PoiseError:  # the command would refuse it
        return ""
    if (given := departures(run, task, wanted)) is None:
        return ""
    options = f" --seed {run.seeds[0]}" * bool(run.seeds[0])
    options += "".join(f" --set {_assignment(*pair)}" for pair in given.items())
    line = f"poise train {name} --algo {setup.method.name} --preset {setup.preset}{options}"
    return line if re.fullmatch(HARMLESS, line) else ""


def _assignment(name: str, value: object) -> str:
    """With every digit, and quoted where a shell would act on a comma or a bracket."""
    text = f"{name}={value if isinstance(value, str) else json.dumps(value, separators=(',', ':'))}"
    return text if re.fullmatch(r"[\w=.+-]+", text) else f'"{text}"'
