"""`study`: the studies by name."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from poise.api.run import seed_range
from poise.api.training import gather
from poise.engine.workers import cores
from poise.errors import unknown
from poise.experiments.folder import Folder
from poise.experiments.pendulum import Progress, pendulum
from poise.experiments.textbook.study import textbook
from poise.files.reading import PathLike
from poise.files.writing import Guard

if TYPE_CHECKING:
    from poise.reports.page import Report

STUDIES: dict[str, Callable[..., "Report"]] = {"pendulum": pendulum, "textbook": textbook}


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
    """Run a study. With `out`, write report.html, its figures, its data and its runs there.

    The textbook's takes `only`, such as "7.2", for some of its figures.
    """
    if name not in STUDIES:
        raise unknown("study", name, STUDIES)
    folder = None if out is None else Folder(out, Guard(force, (config,)))
    chosen = seed_range(1 if seeds is None else seeds, seed)
    count = None if seeds is None else len(chosen)
    report = STUDIES[name](
        gather(config, settings), count, chosen[0], cores(jobs), folder, progress
    )
    if folder:
        folder.publish(report, lambda: progress(0.95, "writing the report"))
    return report
