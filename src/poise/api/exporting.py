"""`export`: one seed's table, for a microcontroller or a spreadsheet."""

from pathlib import Path

from poise.api.evaluation import chosen_seed
from poise.api.loading import as_run, paths_of
from poise.api.run import Run
from poise.errors import PoiseError, unknown
from poise.files.reading import PathLike
from poise.files.writing import Guard, write_bytes


def export(
    run: Run | PathLike,
    *,
    out: PathLike,
    format: str | None = None,
    seed: int | None = None,
    bits: int | None = None,
    force: bool = False,
) -> int:
    """Write the best seed's table, or the given seed's, and return that seed.

    The format is "c" or "csv"; unless it is given, the name of the file decides.
    """
    from poise.reports.export.header import HEADER, header
    from poise.reports.export.spreadsheet import SPREADSHEET, spreadsheet

    kinds = {"c": HEADER, "csv": SPREADSHEET}
    format = format or ("csv" if Path(out).suffix.lower() == ".csv" else "c")
    if format not in kinds:
        raise unknown("format", format, kinds)
    if bits not in (None, 16, 32) or (bits and format != "c"):
        raise PoiseError("bits is 16 or 32, and applies only to the format c")
    path, run = Guard(force, paths_of(run)).target(out, kinds[format]), as_run(run)
    index = chosen_seed(run, seed)
    task, setup, q = run.task, run.setup, run.q[index]
    if format == "csv":
        names = task.action_names(setup.coaching)
        write_bytes(path, spreadsheet(task, setup.table, q, names, setup.actions))
    else:
        origin = f"{setup.algo} on {task.name}, seed {run.seeds[index]}."
        write_bytes(path, header(task, setup.table, q, setup.actions, bits or 32, origin))
    return run.seeds[index]
