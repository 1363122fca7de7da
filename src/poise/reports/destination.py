"""Where a report goes, and in which formats."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from poise.errors import PoiseError, missing_extra, unknown
from poise.files.reading import PathLike
from poise.files.writing import Guard
from poise.reports.ownership import PAGE, beside

Formats = str | Sequence[str]
UNREADABLE = '"#$%&\\^{}~'
# With the packages that each needs.
FORMATS = {"html": (), "docx": ("pypandoc", "docx"), "tex": ("pypandoc",)}


@dataclass(frozen=True)
class Destination:
    """It is checked when it is made, so before any work."""

    page: Path
    folder: Path  # for figures and data
    to: tuple[str, ...]
    guard: Guard

    def __post_init__(self) -> None:
        self.guard.target(self.page, PAGE)
        if "tex" in self.to and (signs := sorted({*self.page.name} & {*UNREADABLE})):
            raise PoiseError(
                f"LaTeX cannot read a file whose name has {' '.join(signs)}: choose another"
            )
        for kind, path in self.documents.items():
            if not all(map(find_spec, FORMATS[kind])):
                raise missing_extra(f"--to {kind}", "thesis")
            self.guard.target(path, beside(self.page)[path.suffix])

    @classmethod
    def beside(cls, page: PathLike, to: Formats, guard: Guard) -> "Destination":
        page = guard.target(page, PAGE)
        return cls(page, page.with_name(f"{page.stem}_files"), formats(to), guard)

    @property
    def documents(self) -> dict[str, Path]:
        return documents(self.page, self.to)


def documents(page: Path, kinds: Iterable[str]) -> dict[str, Path]:
    """By format, what is written besides the page."""
    return {kind: page.with_suffix(f".{kind}") for kind in kinds if kind != "html"}


def formats(to: Formats) -> tuple[str, ...]:
    given = to if isinstance(to, list | tuple) else str(to).split(",")
    kinds = tuple(str(kind).strip().lower() for kind in given)
    for kind in set(kinds) - FORMATS.keys():
        raise unknown("format", kind, FORMATS)
    return kinds


def nowhere(to: Formats) -> None:
    """For a report that is not written."""
    if to:
        raise PoiseError("to needs out: where should the files go?")
