"""`export`: a controller or one seed's table, for a microcontroller or a spreadsheet."""

import logging
import re
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING

from poise.api.evaluation import chosen_seed, classical, evaluate_run
from poise.api.loading import as_run, paths_of
from poise.api.run import Run
from poise.api.training import gather
from poise.domains.registry import TaskLike
from poise.errors import PoiseError, unknown
from poise.evaluation.advice.reach import SHORT
from poise.evaluation.trials import Conditions, Verdict, judge, reference_verdict
from poise.files.reading import PathLike
from poise.files.writing import Guard, write_bytes
from poise.plants.rig import Rig
from poise.settings import Given

if TYPE_CHECKING:
    from poise.reports.export.header import Source

SUFFIXES = {".csv": "csv", ".ino": "arduino"}


def export(
    run: Run | PathLike,
    *,
    out: PathLike,
    format: str | None = None,
    seed: int | None = None,
    bits: int | None = None,
    name: str = "poise",
    force: bool = False,
    task: TaskLike | None = None,
    config: PathLike | None = None,
    **settings: object,
) -> int:
    """Write the best seed's policy, or the given seed's, and return that seed.

    The format is "c", "arduino" or "csv"; unless it is given, the name of the file decides. `name`
    begins the names in C. A controller that falls is refused as C, and so is a file that Poise did
    not write, unless `force` is set. `task` is your own code again.

    In place of a run, "lqr" or "pid" is designed for the `task`, with these settings.
    """
    from poise.reports.export.header import HEADER, header
    from poise.reports.export.sketch import SKETCH, check_for_a_sketch, sketch
    from poise.reports.export.spreadsheet import SPREADSHEET, spreadsheet

    kinds = {"c": HEADER, "arduino": SKETCH, "csv": SPREADSHEET}
    format = format or SUFFIXES.get(Path(out).suffix.lower(), "c")
    if format not in kinds:
        raise unknown("format", format, kinds)
    if bits not in (None, 8, 16, 32) or (format == "csv" and (bits or name != "poise")):
        raise PoiseError("bits is 8, 16 or 32, and neither it nor name applies to the format csv")
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,19}", name):
        raise PoiseError("name is up to 20 small letters, digits and _, and begins with a letter")
    path, given = (
        Guard(force, (config, *paths_of(run))).target(out, kinds[format]),
        gather(config, settings),
    )
    if run == "energy":
        raise PoiseError("energy control cannot be exported: export a run of swingup")
    if run in ("lqr", "pid"):
        if seed is not None:
            raise PoiseError(f"seed does not apply to {run}")
        seed, source = 0, _classical(str(run), task or "cartpole", given, force)
    else:
        for setting in given:
            raise PoiseError(f"{setting} does not apply here: a run is exported as it was learned")
        run = as_run(run, task)
        index = chosen_seed(run, seed)
        seed, source = run.seeds[index], _learned(run, index, force, format != "csv")
    if source.table is None and (format == "csv" or bits):
        raise PoiseError("this controller has no table: export it as c, without bits")
    if source.table and format == "csv":
        write_bytes(path, spreadsheet(source.task, *source.table))
        return seed
    text = header(source, bits, name)
    if format == "arduino":
        check_for_a_sketch(source.task)
        text = sketch(source.task, text, name)
    write_bytes(path, text.encode())
    return seed


def _classical(name: str, task: TaskLike, settings: Given, force: bool) -> "Source":
    from poise.reports.export.header import Source

    bench, conditions = classical(name, task, settings), Conditions()
    verdict = judge(bench, conditions, reference_verdict(bench.task, conditions))
    said = _said(name, *_outcome(verdict, bench.rig), force)
    return Source(bench.task, [f"{name} on {bench.task.name}.", *said], bench.controller)


def _learned(run: Run, index: int, force: bool, tried: bool) -> "Source":
    from poise.reports.export.header import Source

    task, setup, q = run.task, run.setup, run.table(index)
    if task.basis and not task.facts.states:
        raise PoiseError("your own features cannot be exported: their weights are in run.q")
    origin = [f"{setup.method.name} on {task.name}, seed {run.seeds[index]}."]
    origin += _tried(run, index, force) if tried else []
    table = (setup.lookup, q) if setup.method.traits.table else None
    return Source(task, origin, task.controller(setup.lookup, q), table)


def _tried(run: Run, index: int, force: bool) -> list[str]:
    """How a controller does in simulation, for its header. It may go on to control a real motor."""
    if not run.task.rig:
        return []
    if run.task.missing:
        outcome = "It has not been tried here, because a run file does not hold your plant", False
    elif verdicts := (evaluation := evaluate_run(run.only(index), {}, trials=True)).verdicts:
        outcome = _outcome(verdicts[0], run.task.rig)
    elif falls := 1 - (evaluation.scores[0].success or 0):
        outcome = f"It falls in {100 * falls:.3g}% of the scored episodes", falls > SHORT
    else:
        return ["In simulation, it falls in none of the scored episodes."]
    return _said(f"seed {run.seeds[index]}", *outcome, force)


def _outcome(verdict: Verdict, rig: Rig) -> tuple[str, bool]:
    """What went wrong, and whether that is held against it."""
    said = f"It falls in these tests: {', '.join(verdict.failures)}" * bool(verdict.failures)
    if verdict.lqr_fails_too:
        said += f" (LQR fails {len(verdict.lqr_fails_too)} of them too)"
    if not said and (force := verdict.force_at_rest or 0) > rig.input_limit / 3 and rig.observed:
        said = f"It passes the trials, but chatters at {rig.control.written(force)} RMS at rest"
    return said, bool(verdict.faults)


def _said(who: str, wrong: str, faulty: bool, force: bool) -> list[str]:
    if not wrong:
        return ["In simulation, it passes the standard trials and the endurance test."]
    if faulty and not force:
        raise PoiseError(
            f"{who} is not exported. {wrong}. Choose another seed or other settings, or insist "
            "with --force"
        )
    logging.getLogger("poise").warning(f"{wrong}.")
    return textwrap.wrap(f"{wrong}.", 90)
