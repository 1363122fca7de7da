"""The commands that look at runs and tasks."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import poise
from poise.cli import options


def evaluate(
    path: options.RunFile,
    set_: options.Set = None,
    config: options.Config = None,
    show_q: options.ShowQ = False,
    json: options.Json = False,
) -> None:
    """Score a run's greedy policies, and put a pendulum through its trials."""
    from poise.cli import results

    evaluation = poise.evaluate(path, config=config, **options.settings(set_))
    if not json:
        results.show_setup(evaluation.run, evaluation.task)
    results.show(evaluation, json, show_q, every_seed=True)


def watch(
    path: options.RunFile,
    gif: Annotated[Path | None, Option(metavar="FILE.gif", help="Write a GIF instead.")] = None,
    seed: Annotated[int | None, Option(help="Which seed.  [default: the best]")] = None,
    learning: Annotated[
        bool, Option("--learning", help="Show a maze episode by episode while it is learned.")
    ] = False,
    every: Annotated[
        int | None, Option(help="With --learning, show every Nth episode.  [default: ever fewer]")
    ] = None,
    delay: Annotated[float | None, Option(help="Seconds between frames.")] = None,
    set_: options.Set = None,
    config: options.Config = None,
) -> None:
    """Animate an agent in the terminal, or as a GIF."""
    settings = options.settings(set_)
    poise.watch(
        path,
        gif=gif,
        seed=seed,
        learning=learning,
        every=every,
        delay=delay,
        config=config,
        **settings,
    )
    if gif:
        print(f"Wrote {gif}")


def list_(
    task: Annotated[
        str | None, Argument(metavar="[TASK]", help="Show this task's settings.")
    ] = None,
    algo: options.Algo = "q-learning",
    preset: options.Preset = "default",
    set_: options.Set = None,
    config: options.Config = None,
    json: options.Json = False,
) -> None:
    """List the tasks and learners, or a task's settings with their units and defaults."""
    from poise.cli import listing

    settings = options.settings(set_)
    if task is None:
        if settings or config or (algo, preset) != ("q-learning", "default"):
            raise poise.PoiseError("those options need a task: poise list TASK")
        listing.show_catalogue(poise.catalogue(), json)
    else:
        found = poise.list_settings(task, algo=algo, preset=preset, config=config, **settings)
        listing.show_settings(found, json)
