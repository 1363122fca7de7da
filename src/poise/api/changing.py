"""A run that goes on under other settings, or in another maze."""

import logging
from dataclasses import replace

from poise.api.run import Run
from poise.api.setup import Setup
from poise.domains.task import Task
from poise.engine import checkpoints
from poise.engine.budget import BUDGETS
from poise.errors import PoiseError
from poise.recipes.finite import FACTS
from poise.settings import Given, Json

# What is worth keeping when the task changes. Models, visits and traces are of the old one.
COUNTS, TABLES = ("steps", "episodes", "curves", "steps_in_task"), ("q", "q_gap", "critic")


def changed(run: Run, settings: Given) -> Run:
    """A copy that will go on under other settings, such as a larger budget."""
    for name in settings.keys() & {"initial_value", "features", *FACTS}:
        raise PoiseError(f"{name} does not apply to a run that has begun")
    setup = run.setup.changed(settings)
    if (setup.layout, setup.task.actions) != (run.setup.layout, run.task.actions):
        raise PoiseError("a run cannot change its table or its actions: train a new one")
    if settings.keys() - BUDGETS or not settings:
        setup.task.check()
    for unit in settings.keys() & BUDGETS:
        if (spent := getattr(run, unit).max()) > setup.settings[unit]:
            raise PoiseError(f"{unit} is the whole budget, and {spent:,} are already spent")
    if "checkpoints" in settings and run.finished and not settings.keys() & BUDGETS:
        raise PoiseError("checkpoints needs more steps or episodes: this run is finished")
    news = _differences(run.setup.settings, setup.settings).keys()
    if news - {"success", "checkpoints", "calm", "calm_ranges"} and not settings.keys() & BUDGETS:
        setup = _with_room(run, setup)
    moves = bool((news - {"success"}) & run.task.Own.model_fields.keys())
    if not moves:
        setup = _with_checkpoints(run, setup, "checkpoints" in settings)
    if moves:
        rescaled = "discount" in news - settings.keys()
        if rescaled:  # too high, and near a discount of 1 they would take for ever to fall
            logging.getLogger("poise").info(
                "The new task has another discount, so its table is new."
            )
        resumed = _carried_over(run, setup, COUNTS + TABLES * (not rescaled))
    else:
        resumed, arrays = Run(setup, len(run.seeds), run.seeds[0]), run.arrays
        if resumed.process.limits != run.process.limits:
            arrays = checkpoints.carried(arrays, resumed.arrays, resumed.process.limits)
        try:
            resumed.__setstate__((arrays, run.seconds, run.changes))
        except PoiseError:
            raise PoiseError(
                "a run cannot change its traces, n_steps or memories, or begin to count visits"
            ) from None
        resumed.clear_unused()
    if before := _differences(run.settings, resumed.settings):
        resumed.changes.append({"until_step": int(run.steps.max()), "settings": before})
    if news - {"success"} and "patience" in resumed.settings:
        resumed.process.memory.arrays["quiet"][:] = 0  # what had settled may move again
    return resumed


def moved_to(run: Run, task: Task) -> Run:
    """A copy that goes on in another maze of the same size."""
    task = task.changed(run.task.given() | task.given()).aided(run.settings)
    moved = _carried_over(run, replace(run.setup, task=task))
    change = {"until_step": int(run.steps.max()), "task": run.task.source()}
    moved.changes = [*run.changes[-99:], change]
    return moved


def _differences(old: Given, new: Given) -> Json:
    """The old values of what differs. None is for a setting that was unset."""
    return {name: old.get(name) for name in {**old, **new} if old.get(name) != new.get(name)}


def _with_room(run: Run, setup: Setup) -> Setup:
    """Changed settings would do nothing on a budget that is spent, so it is granted again."""
    unit = next(unit for unit in BUDGETS if unit in setup.settings)
    spent, budget = int(getattr(run, unit).max()), setup.settings[unit]
    if spent < budget:
        return setup
    logging.getLogger("poise").info(
        f"The budget was spent, so it is now {spent + budget:,} {unit}."
    )
    return replace(setup, budget=setup.budget.model_copy(update={unit: spent + budget}))


def _with_checkpoints(run: Run, setup: Setup, asked: bool) -> Setup:
    """A new budget gets as many again, after those that are taken."""
    longer = any(setup.settings.get(unit) != run.settings.get(unit) for unit in BUDGETS)
    if "checkpoints" not in setup.settings or not (asked or longer):
        return setup
    count = checkpoints.taken(run.arrays) + setup.settings["checkpoints"]
    return replace(
        setup, budget=setup.budget.pick(setup.budget.in_force() | {"checkpoints": count})
    )


def _carried_over(run: Run, setup: Setup, kept: tuple[str, ...] = COUNTS + TABLES) -> Run:
    """Into another task, from a new episode."""
    new = Run(setup, len(run.seeds), run.seeds[0])
    if new.q.shape != run.q.shape:
        raise PoiseError("a run cannot move to a task with another number of states")
    arrays, opened = new.process.memory.arrays, run.idle_rows
    fresh = new.q[:, opened]
    for name in arrays.keys() & kept:
        arrays[name][...] = run.process.memory.arrays[name]
    new.q[:, opened] = fresh
    new.clear_unused()
    counts = {name: arrays[name] for name in BUDGETS}
    checkpoints.carried(counts, arrays, new.process.limits)  # the old ones are of another task
    new.process.seconds, new.changes = run.seconds, list(run.changes)
    return new
