"""The commands for finite tasks."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import poise
from poise.cli import options
from poise.files.writing import Guard, write_bytes


def solve(
    task: options.TaskName,
    method: Annotated[str, Option(help="value-iteration or policy-iteration.")] = "value-iteration",
    iterations: Annotated[
        int | None, options.count("Stop after so many sweeps from zero, or improvements.")
    ] = None,
    average: Annotated[
        bool, Option("--average", help="Seek the best average reward, with no discount.")
    ] = False,
    gif: Annotated[
        Path | None, Option(metavar="FILE.gif", help="Animate each sweep or improvement.")
    ] = None,
    start: options.Start = None,
    goal: options.Goal = None,
    format_: options.Format = None,
    set_: options.Set = None,
    config: options.Config = None,
    out: Annotated[
        Path | None, Option(metavar="TABLE.csv", help="Write the optimal Q table; or .npy.")
    ] = None,
    force: options.Force = False,
    show_q: options.ShowQ = False,
    json: options.Json = False,
) -> None:
    """Find a finite task's exact optimum."""
    from poise.cli import console, maps

    settings = options.settings(set_, **options.placed(start, goal, format_))
    if gif:
        from poise.reports.animation import ANIMATION

        Guard(force, (config, out)).target(gif, ANIMATION)
    with console.progress("solving"):
        solution = poise.solve(
            task,
            method=method,
            iterations=iterations,
            average=average,
            out=out,
            force=force,
            config=config,
            **settings,
        )
        solution.as_dict()
        if gif:
            solution.animate(gif, force=force)
    maps.show_solution(solution, json, show_q)
    for path in filter(None, () if json else (out, gif)):
        print(f"\nWrote {path}")


def generate(
    rows: Annotated[int, Argument(help="An odd number, walls included.")],
    columns: Annotated[int, Argument(help="Likewise.")],
    seed: Annotated[int, Option(help="The same seed gives the same maze.")] = 0,
    loops: Annotated[float, Option(help="The share of inner walls to knock out.")] = 0.0,
    traps: Annotated[float, Option(help="The share of the floor to lay traps on.")] = 0.0,
    out: Annotated[Path | None, Option(metavar="MAP.txt", help="Write it here.")] = None,
    force: options.Force = False,
) -> None:
    """Print a random maze as a treasure map."""
    from poise.domains.maps.generator import generated

    text = poise.generate(rows, columns, seed, loops, traps)
    if out:
        write_bytes(Guard(force).target(out, generated(seed)), text.encode())
    print(f"Wrote {out}" if out else text.rstrip())
