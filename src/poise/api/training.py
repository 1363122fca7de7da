"""`train` and `resume`."""

import logging
import tomllib
from contextlib import nullcontext

from poise.api.changing import changed
from poise.api.keeping import Keeper
from poise.api.loading import as_run, with_features
from poise.api.registry import Algo, open_algo, usual_algo
from poise.api.run import Run
from poise.api.setup import Setup
from poise.domains.registry import TaskLike, featured, open_task
from poise.domains.task import Task
from poise.engine.budget import BUDGETS
from poise.errors import PoiseError
from poise.evaluation.advice.reach import out_of_reach
from poise.files.reading import PathLike, read_text
from poise.settings import ALIASES, Given, Json, by_own_names


def prepare(
    task: TaskLike,
    *,
    algo: Algo | None = None,
    preset: str = "default",
    seeds: int = 1,
    seed: int = 0,
    compiled: bool = True,
    config: PathLike | None = None,
    **settings: object,
) -> Run:
    """A run that has not begun, for `learn`, `episodes` or `updates` to control."""
    opened, given = posed(task, config, settings)
    algo = usual_algo(opened) if algo is None else open_algo(algo)
    setup = Setup.from_preset(featured(opened, given), algo, preset, given)
    run = Run(setup, seeds, seed)
    setup.task.check()
    if setup.layout and (rig := setup.task.rig) and rig.warning:
        logging.getLogger("poise").warning(rig.warning)
    if not compiled:
        run.process.leave_uncompiled()
    if warning := out_of_reach(setup.task):
        logging.getLogger("poise").warning(warning)
    return run


def train(
    task: TaskLike,
    *,
    algo: Algo | None = None,
    preset: str = "default",
    seeds: int = 1,
    seed: int = 0,
    jobs: int | None = None,
    out: PathLike | None = None,
    force: bool = False,
    compiled: bool = True,
    config: PathLike | None = None,
    **settings: object,
) -> Run:
    """Learn a task, and return the `Run`.

    `task` is a name, a file, a task object, a Gymnasium environment, or a function that makes one.
    `algo` is a learner's name, or your own agent or rule. `preset` is "default" or "textbook".
    `seeds` is the number of independent runs, `seed` the first one's, and `jobs` the cores to use.

    `out` saves the run, and replaces only a run file, unless `force` is set. With
    `compiled=False`, `print` and a debugger work in your own agent.

    The settings are `steps` or `episodes`, and any of the task or the learner. `config` names a
    TOML file of more settings.
    """
    run = prepare(
        task,
        algo=algo,
        preset=preset,
        seeds=seeds,
        seed=seed,
        compiled=compiled,
        config=config,
        **settings,
    )
    return _learn(run, jobs, None if out is None else Keeper(run, out, force, config))


def resume(
    run: Run | PathLike,
    *,
    task: TaskLike | None = None,
    algo: Algo | None = None,
    jobs: int | None = None,
    compiled: bool = True,
    config: PathLike | None = None,
    **settings: object,
) -> Run:
    """Finish a run's budget, or a new one. A run that is given by its path is saved there."""
    opened = with_features(as_run(run, task, algo), settings.pop("features", None))
    resumed = changed(opened, gather(config, settings))
    if not compiled:
        resumed.process.leave_uncompiled()
    return _learn(resumed, jobs, None if isinstance(run, Run) else Keeper(resumed, run))


def posed(task: TaskLike, config: PathLike | None, settings: Given) -> tuple[Task, Json]:
    """The task, and the settings that did not go into making it."""
    given = as_written(config, settings)
    return open_task(task, given), by_own_names(given)


def gather(config: PathLike | None, settings: Given) -> Json:
    return by_own_names(as_written(config, settings))


def as_written(config: PathLike | None, settings: Given) -> Json:
    """The settings of a TOML file, overridden by those given directly."""
    direct = {name: value for name, value in settings.items() if value is not None}
    if config is None:
        return direct
    try:
        stored = tomllib.loads(read_text(config))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise PoiseError(f"{config} is not valid TOML: {error}") from None
    if direct.keys() & BUDGETS:
        stored = {name: stored[name] for name in stored if name not in BUDGETS}
    overridden = {ALIASES.get(name, name) for name in direct}
    return {k: v for k, v in stored.items() if ALIASES.get(k, k) not in overridden} | direct


def _learn(run: Run, jobs: int | None, keeper: Keeper | None) -> Run:
    with keeper.learning() if keeper else nullcontext():
        return run.learn(jobs)
