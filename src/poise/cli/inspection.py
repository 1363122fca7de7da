"""The commands that look at runs and tasks."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import poise
from poise.cli import options


def _trial_option(metavar: str, about: str, *names: str) -> object:
    return Option(*names, metavar=metavar, help=f"Plants: {about}")


def evaluate(
    subject: Annotated[
        str,
        Argument(
            metavar="RUN.npz|TABLE.csv|lqr|pid|energy", help="A run, a Q table, or a controller."
        ),
    ],
    task: Annotated[
        str | None,
        Option(help="What a table is for, a controller's plant, or a run's own code."),
    ] = None,
    angle: Annotated[float | None, _trial_option("DEG", "start at this lean.")] = None,
    position: Annotated[float | None, _trial_option("M", "start here.")] = None,
    start: Annotated[
        str | None,
        Option(metavar="STATE", help="Maps: ROW,COLUMN. Plants: X,V,ANGLE,SPIN in m and deg."),
    ] = None,
    goal: options.Goal = None,
    format_: options.Format = None,
    push: Annotated[
        list[str] | None, _trial_option("N[,TIME[,LENGTH]]", "push; by default at 5 s for 0.1 s.")
    ] = None,
    duration: Annotated[float | None, _trial_option("S", "how long a trial lasts.")] = None,
    change: Annotated[
        list[str] | None, _trial_option("KEY=VALUE", "change the plant, but not the controller.")
    ] = None,
    noise: Annotated[
        str | None, _trial_option("X,V,ANGLE,SPIN", "the sensors' noise, in m and deg.")
    ] = None,
    delay: Annotated[
        float | None, _trial_option("S", "a delay that the controller is not told of.")
    ] = None,
    set_: options.Set = None,
    config: options.Config = None,
    show_q: options.ShowQ = False,
    json: options.Json = False,
) -> None:
    """Score a run, mark a Q table, or put a pendulum's controller through trials."""
    from poise.cli import maps, results

    settings = options.settings(
        set_,
        angle=angle,
        position=position,
        pushes=[options.values(text) for text in push] if push else None,
        duration=duration,
        change=options.settings(change) or None,
        noise=options.values(noise),
        **options.placed(start, goal, format_),
    )
    settings |= {"rig_delay": settings.get("delay"), "delay": delay}
    evaluation: poise.Evaluation | poise.Marks | poise.Trials
    evaluation = poise.evaluate(subject, task=task, config=config, **settings)
    if isinstance(evaluation, poise.Evaluation):
        if not json:
            results.show_setup(evaluation.run, evaluation.task)
        results.show(evaluation, json, show_q, every_seed=True)
    elif show_q:
        raise poise.PoiseError("--show-q does not apply here: it needs a run")
    elif isinstance(evaluation, poise.Marks):
        maps.show_marks(evaluation, json)
    else:
        results.show_controller(subject, evaluation, json)


def analyze(
    plant: Annotated[str, Argument(metavar="PLANT", help="Such as cartpole.")],
    lqr_q: Annotated[
        str | None,
        Option(metavar="Q1,Q2,...", help="LQR's state weights.  [default: Bryson's rule]"),
    ] = None,
    lqr_r: Annotated[float | None, Option(help="LQR's input weight.  [default: 1]")] = None,
    poles: Annotated[
        str | None, Option(metavar="P1,P2,...", help="Place the poles, as in -2+3j,-2-3j,-8,-8.")
    ] = None,
    input_: Annotated[
        str | None, Option("--input", help="The plant's own, or acceleration.")
    ] = None,
    set_: options.Set = None,
    config: options.Config = None,
    json: options.Json = False,
) -> None:
    """Show a plant's linear model, transfer functions, poles and LQR gains."""
    from poise.cli import plants

    try:
        wanted = [complex(text.replace("i", "j")) for text in poles.split(",")] if poles else []
    except ValueError:
        raise poise.PoiseError(f"--poles takes numbers such as -2+3j, not {poles!r}") from None
    settings = options.settings(set_, lqr_q=options.values(lqr_q), lqr_r=lqr_r, input=input_)
    analysis = poise.analyze(plant, poles=wanted, config=config, **settings)
    plants.show_analysis(analysis, json)


def watch(
    path: options.RunFile,
    gif: Annotated[Path | None, Option(metavar="FILE.gif", help="Write a GIF instead.")] = None,
    force: options.Force = False,
    seed: Annotated[int | None, Option(help="Which seed.  [default: the best]")] = None,
    learning: Annotated[
        bool, Option("--learning", help="Show a maze episode by episode while it is learned.")
    ] = False,
    every: Annotated[
        int | None, Option(help="With --learning, show every Nth episode.  [default: ever fewer]")
    ] = None,
    delay: Annotated[float | None, Option(help="Seconds between frames.")] = None,
    task: options.OwnTask = None,
    set_: options.Set = None,
    config: options.Config = None,
) -> None:
    """Animate an agent in the terminal, or as a GIF."""
    settings = options.settings(set_)
    settings["rig_delay"] = settings.pop("delay", None)
    poise.watch(
        path,
        task=task,
        gif=gif,
        force=force,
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
    algo: options.Algo = None,
    preset: options.Preset = "default",
    set_: options.Set = None,
    config: options.Config = None,
    json: options.Json = False,
) -> None:
    """List the tasks and learners, or a task's settings with their units and defaults."""
    from poise.cli import listing

    settings = options.settings(set_)
    if task is None:
        if settings or config or (algo, preset) != (None, "default"):
            raise poise.PoiseError("those options need a task: poise list TASK")
        listing.show_catalogue(poise.catalogue(), json)
    else:
        found = poise.list_settings(task, algo=algo, preset=preset, config=config, **settings)
        listing.show_settings(found, json)


def export(
    subject: Annotated[str, Argument(metavar="RUN.npz|lqr|pid", help="A run, or a controller.")],
    out: Annotated[Path, Option(metavar="FILE", help="FILE.h, FILE.ino or FILE.csv.")],
    format_: Annotated[
        str | None, Option("--format", help="c, arduino or csv.  [default: by FILE]")
    ] = None,
    seed: Annotated[int | None, Option(help="Which seed.  [default: the best]")] = None,
    bits: Annotated[int | None, Option(help="The most for each entry: 8, 16 or 32.")] = None,
    name: Annotated[str, Option(help="What the names in C begin with.")] = "poise",
    force: Annotated[
        bool, Option("--force", help="Export a controller that falls, or replace a foreign file.")
    ] = False,
    task: Annotated[str | None, Option(help="A controller's plant, or a run's own code.")] = None,
    set_: options.Set = None,
    config: options.Config = None,
) -> None:
    """Write a policy as a C header, an Arduino sketch or CSV."""
    settings = options.settings(set_, format=format_, seed=seed, bits=bits, name=name)
    chosen = poise.export(subject, out=out, force=force, task=task, config=config, **settings)
    print(f"Wrote {subject if subject in ('lqr', 'pid') else f'seed {chosen}'} to {out}")


def lab(
    path: Annotated[Path | None, Argument(metavar="[RUN.npz]", help="Open with this run.")] = None,
    port: Annotated[
        int | None, Option(help="The port on 127.0.0.1.  [default: 8642, or any free]")
    ] = None,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
) -> None:
    """Watch it learn, and push it over, in the browser."""
    poise.open_lab(path, port=port, browser=not no_browser)
