"""The commands that learn."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Exit, Option

import poise
from poise.cli import options
from poise.errors import PoiseError

if TYPE_CHECKING:
    from poise.api.keeping import Keeper

Log = Annotated[
    Literal["episodes", "steps"] | None,
    Option(help="Print each episode, or each update with its numbers."),
]


def train(
    task: options.TaskName,
    algo: options.Algo = None,
    preset: options.Preset = "default",
    seeds: Annotated[int, options.count("How many independent runs.")] = 1,
    seed: Annotated[int, options.count("The first seed.")] = 0,
    steps: options.Steps = None,
    episodes: options.Episodes = None,
    start: options.Start = None,
    goal: options.Goal = None,
    format_: options.Format = None,
    set_: options.Set = None,
    config: options.Config = None,
    jobs: options.Jobs = None,
    out: Annotated[
        Path | None, Option(metavar="RUN.npz", help="Where to save.  [default: a new name]")
    ] = None,
    force: options.Force = False,
    uncompiled: options.Uncompiled = False,
    log: Log = None,
    show_q: options.ShowQ = False,
    json: options.Json = False,
) -> None:
    """Learn a task, show the result and save the run."""
    from poise.api.keeping import Keeper

    places = options.placed(start, goal, format_)
    settings = options.settings(set_, steps=steps, episodes=episodes, **places)
    run = poise.prepare(
        task,
        algo=algo,
        preset=preset,
        seeds=seeds,
        seed=seed,
        compiled=not uncompiled,
        config=config,
        **settings,
    )
    _learn(Keeper(run, out, force, config), jobs, log, show_q, json)


def resume(
    path: options.RunFile,
    task: options.OwnTask = None,
    algo: options.OwnAlgo = None,
    uncompiled: options.Uncompiled = False,
    steps: options.Steps = None,
    episodes: options.Episodes = None,
    set_: options.Set = None,
    config: options.Config = None,
    jobs: options.Jobs = None,
    log: Log = None,
    show_q: options.ShowQ = False,
    json: options.Json = False,
) -> None:
    """Finish a run's budget, or a larger one, in the same file."""
    from poise.api.changing import changed
    from poise.api.keeping import Keeper
    from poise.api.training import gather

    settings = gather(config, options.settings(set_, steps=steps, episodes=episodes))
    run = changed(poise.load(path, task=task, algo=algo), settings)
    if uncompiled:
        run.process.leave_uncompiled()
    _learn(Keeper(run, path), jobs, log, show_q, json)


def _learn(keeper: "Keeper", jobs: int | None, log: str | None, show_q: bool, json: bool) -> None:
    from poise.api.registry import is_agent
    from poise.cli import console, lessons, results
    from poise.engine.workers import cores
    from poise.signals import ending_like_ctrl_c

    if json and log:
        raise PoiseError("--log does not apply with --json, which prints nothing else")
    run, workers = keeper.run, cores(jobs)
    run.require()
    if run.finished:
        console.notice("This run is finished. To learn more, give --steps or --episodes.")
    with ending_like_ctrl_c():  # around the notice too, which a kill would cut off
        try:
            with keeper.learning():
                if not json:
                    results.show_setup(run)
                if log:
                    lessons.show_log(run, log)
                if not run.process.compiled:  # a progress bar would get in a debugger's way
                    run.learn()
                with console.progress("learning") as report:
                    run.learn(workers, lambda: report(run.progress, f"{run.steps.sum():,} steps"))
        except KeyboardInterrupt:
            steps = f"{run.steps.sum():,} steps"
            own = run.task.again + " --algo FILE.py" * is_agent(run.setup.algo)
            console.notice(f"Stopped after {steps}. To go on: poise resume {keeper.saved}{own}")
            raise
    results.show(poise.evaluate(run), json, show_q, keeper.saved)
    if keeper.elsewhere:
        raise Exit(1)
