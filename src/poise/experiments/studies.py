"""`study`: the studies by name."""

from typing import TYPE_CHECKING

from poise.api.run import seed_range
from poise.api.training import gather
from poise.engine.workers import cores
from poise.errors import unknown
from poise.experiments.folder import Folder
from poise.experiments.pendulum import Progress, pendulum
from poise.experiments.textbook import textbook
from poise.files.reading import PathLike
from poise.files.writing import Guard

if TYPE_CHECKING:
    from poise.reports.page import Report

STUDIES = {"pendulum": (pendulum, 8), "textbook": (textbook, 256)}  # with the usual number of seeds


def study(
    name: str,
    *,
    out: PathLike | None = None,
    force: bool = False,
    seeds: int | None = None,
    seed: int = 0,
    jobs: int | None = None,
    config: PathLike | None = None,
    progress: Progress = lambda share, remark: None,
    **settings: object,
) -> "Report":
    """Run a study. With `out`, write report.html, its figures, its data and its runs there."""
    if name not in STUDIES:
        raise unknown("study", name, STUDIES)
    conduct, usual = STUDIES[name]
    folder = None if out is None else Folder(out, Guard(force, (config,)))
    chosen = seed_range(usual if seeds is None else seeds, seed)
    report = conduct(gather(config, settings), chosen, cores(jobs), folder, progress)
    if folder:
        folder.publish(report, lambda: progress(0.95, "writing the report"))
    return report
