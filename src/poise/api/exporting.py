"""`export`: one seed's table, for a microcontroller or a spreadsheet."""

from pathlib import Path

from poise.api.evaluation import chosen_seed
from poise.api.loading import as_run
from poise.api.run import Run
from poise.errors import PoiseError, unknown
from poise.files import PathLike, output_path, write_bytes

SUFFIXES = {"c": ".h", "csv": ".csv"}


def export(
    run: Run | PathLike,
    *,
    out: PathLike,
    format: str | None = None,
    seed: int | None = None,
    bits: int | None = None,
) -> int:
    """Write the best seed's table, or the given seed's, and return that seed.

    The format is "c" or "csv"; unless it is given, the name of the file decides.
    """
    from poise.reports.export.header import header
    from poise.reports.export.spreadsheet import spreadsheet

    format = format or ("csv" if Path(out).suffix.lower() == ".csv" else "c")
    if format not in SUFFIXES:
        raise unknown("format", format, SUFFIXES)
    if bits not in (None, 16, 32) or (bits and format != "c"):
        raise PoiseError("bits is 16 or 32, and applies only to the format c")
    path, run = output_path(out, SUFFIXES[format]), as_run(run)
    index = chosen_seed(run, seed)
    task, setup, q = run.task, run.setup, run.q[index]
    if format == "csv":
        names = task.action_names(setup.coaching)
        write_bytes(path, spreadsheet(task, setup.table, q, names, setup.actions))
    else:
        origin = f"Learned by Poise: {setup.algo} on {task.name}, seed {run.seeds[index]}."
        write_bytes(path, header(task, setup.table, q, setup.actions, bits or 32, origin))
    return run.seeds[index]
