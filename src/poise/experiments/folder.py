"""The folder that a study or a sweep writes into."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from poise.files.reading import PathLike
from poise.files.writing import Guard, Kind
from poise.reports.ownership import PAGE

if TYPE_CHECKING:
    from poise.reports.page import Report


class Folder:
    """Checks the place of the report when it is made, so before any work."""

    def __init__(self, path: PathLike, guard: Guard) -> None:
        self.path, self.guard = Path(path), guard
        self.page = self.target("report.html", PAGE)

    def target(self, name: str, kind: Kind) -> Path:
        return self.guard.target(self.path / name, kind)

    def publish(self, report: "Report", on_poll: Callable[[], None] = lambda: None) -> None:
        report.write_in(self.path, self.page, self.guard, on_poll)
