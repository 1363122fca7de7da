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
from poise.reports.destination import Formats

if TYPE_CHECKING:
    from poise.reports.document import Report

STUDIES: dict[str, Callable[..., "Report"]] = {"pendulum": pendulum, "textbook": textbook}


def study(
    name: str,
    *,
    out: PathLike | None = None,
    to: Formats = (),
    language: str = "en",
    force: bool = False,
    seeds: int | None = None,
    seed: int = 0,
    jobs: int | None = None,
    config: PathLike | None = None,
    progress: Progress = lambda share, remark: None,
    **settings: object,
) -> "Report":
    """Run a study. With `out`, write report.html, its figures, its data and its runs there.

    `to` adds "docx" or "tex", and `language` is "en" or "zh". The textbook's takes `only`, such
    as "7.2", for some of its figures.
    """
    from poise.reports.charts import composing

    if name not in STUDIES:
        raise unknown("study", name, STUDIES)
    folder = Folder.at(out, to, Guard(force, (config,)))
    chosen = seed_range(1 if seeds is None else seeds, seed)
    count = None if seeds is None else len(chosen)
    with composing(language):
        given = gather(config, settings)
        report = STUDIES[name](given, count, chosen[0], cores(jobs), folder, progress)
    if folder:
        folder.publish(report, lambda: progress(0.95, "writing the report"))
    return report
