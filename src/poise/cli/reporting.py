"""The commands that write pages."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import poise
from poise.cli import options
from poise.files.writing import unused_name


def report(
    runs: Annotated[list[Path], Argument(metavar="RUN.npz...", help="Runs of one task.")],
    out: Annotated[
        Path | None, Option(metavar="FILE.html", help="Where to write.  [default: a new name]")
    ] = None,
    to: options.To = None,
    language: options.Language = "en",
    force: options.Force = False,
    task: options.OwnTask = None,
) -> None:
    """Write a report on some runs, with its figures and data beside it."""
    from poise.cli import console

    out = out or unused_name("report", ".html")
    with console.progress("reporting"):
        page = poise.report(*runs, out=out, to=to or (), language=language, force=force, task=task)
    console.paragraphs(page.said("Comparison"))
    print(f"Wrote {_written(out, to)}, with its figures and data in {out.with_suffix('')}_files")


def _written(page: Path, to: str | None) -> str:
    from poise.reports.destination import documents, formats

    return ", ".join(map(str, [page, *documents(page, formats(to or ())).values()]))


def _list(about: str) -> object:
    return Option(metavar="A,B,...", help=f"Pendulum: {about}")


def study(
    name: Annotated[str, Argument(metavar="NAME", help="pendulum or textbook.")],
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Where to write.  [default: a new name]")
    ] = None,
    to: options.To = None,
    language: options.Language = "en",
    force: options.Force = False,
    seeds: Annotated[
        int | None, options.count("Seeds for each learner.  [default: 8, or the book's]")
    ] = None,
    seed: Annotated[int, options.count("The first seed.")] = 0,
    only: Annotated[
        str | None, Option(metavar="7.2,...", help="Textbook: draw only these figures.")
    ] = None,
    plant: Annotated[
        str | None, Option(help="Pendulum: cartpole, rotary, swingup or double.")
    ] = None,
    learners: Annotated[str | None, _list("any learners, lqr, pid and textbook.")] = None,
    angles: Annotated[str | None, _list("initial angles to plot, in degrees.")] = None,
    positions: Annotated[
        str | None, _list("initial positions to plot, in metres or degrees.")
    ] = None,
    pushes: Annotated[str | None, _list("pushes to plot, in newtons or volts.")] = None,
    vary: Annotated[
        str | None, Option(metavar="KEY", help="Pendulum: vary this, not the pole's length.")
    ] = None,
    values: Annotated[str | None, _list("its values, or the pole's factors.")] = None,
    set_: options.Set = None,
    config: options.Config = None,
    jobs: options.Jobs = None,
) -> None:
    """Run a whole study, and write its report."""
    from poise.cli import console

    lists = {"learners": learners, "angles": angles, "positions": positions, "pushes": pushes}
    parsed = {key: options.values(text) for key, text in (lists | {"values": values}).items()}
    settings = options.settings(set_, only=only, plant=plant, vary=vary, **parsed)
    out = out or unused_name(f"{name}-study")
    with console.progress("study") as tell:
        page = poise.study(
            name,
            out=out,
            to=to or (),
            language=language,
            force=force,
            seeds=seeds,
            seed=seed,
            jobs=jobs,
            config=config,
            progress=tell,
            **settings,
        )
    console.paragraphs(page.said("Conclusion"))
    print(f"Wrote {_written(out / 'report.html', to)}")


def sweep(
    file: Annotated[Path, Argument(metavar="FILE.toml", help="The sweep.")],
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Where to keep it.  [default: FILE-results]")
    ] = None,
    to: options.To = None,
    language: options.Language = "en",
    force: options.Force = False,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
    ] = None,
    jobs: options.Jobs = None,
    set_: options.Set = None,
    config: options.Config = None,
    json: options.Json = False,
) -> None:
    """Try many settings on many seeds, and rank them. Run it again to finish the rest."""
    from poise.cli import console

    out, settings = out or Path(f"{file.stem}-results"), options.settings(set_)
    try:
        with console.progress("sweep") as tell:
            result = poise.sweep(
                file,
                out=out,
                to=to or (),
                language=language,
                force=force,
                jobs=jobs,
                scheduler=scheduler,
                config=config,
                progress=tell,
                **settings,
            )
    except KeyboardInterrupt:
        console.notice("Stopped. The same command finishes the rest.")
        raise
    if json:
        console.show_json(result.as_dict())
    else:
        console.paragraphs(result.report.said("Conclusion"))
        print(f"Wrote {out / 'results.csv'} and {_written(out / 'report.html', to)}")
