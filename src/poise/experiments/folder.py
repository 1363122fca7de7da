"""The folder that a study or a sweep writes into."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from poise.files.reading import PathLike
from poise.files.writing import Guard, Kind
from poise.reports.destination import Destination, Formats, formats, nowhere

if TYPE_CHECKING:
    from poise.reports.document import Report


class Folder:
    """Checks the place of the report when it is made, so before any work."""

    def __init__(self, path: PathLike, to: Formats, guard: Guard) -> None:
        self.path, self.guard = Path(path), guard
        self.destination = Destination(self.path / "report.html", self.path, formats(to), guard)

    @classmethod
    def at(cls, path: PathLike | None, to: Formats, guard: Guard) -> "Folder | None":
        if path is None:
            nowhere(to)
            return None
        return cls(path, to, guard)

    def target(self, name: str, kind: Kind) -> Path:
        return self.guard.target(self.path / name, kind)

    def publish(self, report: "Report", on_poll: Callable[[], None] = lambda: None) -> None:
        from poise.reports.formats.publishing import publish

        publish(report, self.destination, on_poll)
