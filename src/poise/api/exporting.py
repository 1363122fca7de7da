"""`export`: one seed's table, for a microcontroller or a spreadsheet."""

import logging
import textwrap
from pathlib import Path

from poise.api.evaluation import chosen_seed, evaluate_run
from poise.api.loading import as_run, paths_of
from poise.api.run import Run
from poise.domains.registry import TaskLike
from poise.errors import PoiseError, unknown
from poise.evaluation.advice.reach import SHORT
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
    task: TaskLike | None = None,
) -> int:
    """Write the best seed's table, or the given seed's, and return that seed.

    The format is "c" or "csv"; unless it is given, the name of the file decides. A controller
    that falls is refused as C, and so is a file that Poise did not write, unless `force` is set.
    `task` is your own code again, which it takes to tell the best of several seeds.
    """
    from poise.reports.export.header import HEADER, header
    from poise.reports.export.spreadsheet import SPREADSHEET, spreadsheet

    kinds = {"c": HEADER, "csv": SPREADSHEET}
    format = format or ("csv" if Path(out).suffix.lower() == ".csv" else "c")
    if format not in kinds:
        raise unknown("format", format, kinds)
    if bits not in (None, 16, 32) or (bits and format != "c"):
        raise PoiseError("bits is 16 or 32, and applies only to the format c")
    path, run = Guard(force, paths_of(run)).target(out, kinds[format]), as_run(run, task)
    if run.task.basis and not run.task.facts.states:
        raise PoiseError("your own features cannot be exported: their weights are in run.q")
    index = chosen_seed(run, seed)
    own, setup, q = run.task, run.setup, run.table(index)
    if not setup.method.traits.table and (format == "csv" or bits):
        raise PoiseError(f"{setup.method.name} has no table: export it as c, without bits")
    if format == "csv":
        write_bytes(path, spreadsheet(own, setup.lookup, q))
    else:
        origin = [
            f"{setup.method.name} on {own.name}, seed {run.seeds[index]}.",
            *_tried(run, index, force),
        ]
        write_bytes(path, header(own, setup.lookup, q, bits or 32, origin))
    return run.seeds[index]


def _tried(run: Run, index: int, force: bool) -> list[str]:
    """How a controller does in simulation, for its header. It may go on to control a real motor."""
    if not run.task.rig:
        return []
    if run.task.missing:
        said, faulty = (
            "It has not been tried here, because a run file does not hold your plant",
            False,
        )
    elif verdicts := (evaluation := evaluate_run(run.only(index), {}, trials=True)).verdicts:
        (verdict,) = verdicts
        if not verdict.failures:
            return ["In simulation, it passes the standard trials and the endurance test."]
        said, faulty = (
            f"It falls in these tests: {', '.join(verdict.failures)}",
            bool(verdict.faults),
        )
        if verdict.lqr_fails_too:
            said += f" (LQR fails {len(verdict.lqr_fails_too)} of them too)"
    else:
        falls = 1 - (evaluation.scores[0].success or 0)
        if not falls:
            return ["In simulation, it falls in none of the scored episodes."]
        said, faulty = f"It falls in {100 * falls:.3g}% of the scored episodes", falls > SHORT
    if faulty and not force:
        raise PoiseError(
            f"seed {run.seeds[index]} is not exported. {said}. Choose another with --seed, train "
            "again, or insist with --force"
        )
    logging.getLogger("poise").warning(f"{said}.")
    return textwrap.wrap(f"{said}.", 90)
