"""The one description of a report. Its page, its Word file and its LaTeX all come from this."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeVar

from matplotlib.figure import Figure

from poise.files.reading import PathLike
from poise.files.writing import Guard
from poise.language import paragraph, spoken, translator
from poise.reports.destination import Destination, Formats


class Precise(float):
    """A number that a table shows to six digits."""

    def __format__(self, _: str) -> str:
        return f"{float(self):.6g}"


class Maths(str):
    """Poise's own words, with LaTeX between dollar signs. In any other text, a sign is a sign."""


def spans(text: str) -> Iterator[tuple[str, bool]]:
    """Each piece, and whether it is LaTeX."""
    pieces = text.split("$") if isinstance(text, Maths) else [text]
    return ((piece, number % 2 == 1) for number, piece in enumerate(pieces) if piece)


class Table(NamedTuple):
    name: str
    headings: Sequence[str]
    rows: Sequence[Sequence[object]]
    caption: str = ""
    keys: int = 1  # the columns that name a row

    def without_blanks(self) -> "Table":
        """Without the columns that are NaN throughout, such as a success that nobody defined."""
        kept = [n for n in range(len(self.headings)) if any(r[n] == r[n] for r in self.rows)]
        rows = [[row[n] for n in kept] for row in self.rows]
        return self._replace(headings=[self.headings[n] for n in kept], rows=rows)


class Text(NamedTuple):
    text: str
    data: Table | None = None  # its numbers, if no table shows them


class Plot(NamedTuple):
    name: str
    figure: Figure
    caption: str
    data: Table | None = None


class Formula(NamedTuple):
    latex: str


class Algorithm(NamedTuple):
    title: str
    lines: Sequence[str]  # indented by spaces, with LaTeX between dollar signs

    def steps(self) -> Iterator[tuple[int, Maths]]:
        return ((len(line) - len(line.lstrip()), Maths(line.lstrip())) for line in self.lines)


class Code(NamedTuple):
    code: str


class Film(NamedTuple):
    name: str
    gif: bytes
    caption: str


Item = Text | Table | Plot | Formula | Algorithm | Code | Film
Kind = TypeVar("Kind")


@dataclass
class Report:
    """A report's sections, figures and tables, which `write` puts in files."""

    title: str
    subtitle: str
    sections: dict[str, list[Item]]  # by their English names
    numbered: bool = True  # or else its headings bring their own numbers
    language: str = field(default_factory=spoken)

    def __post_init__(self) -> None:
        self.sections = {name: items for name, items in self.sections.items() if items}
        self.subtitle = paragraph(self.subtitle, translator())

    def items(self, kind: type[Kind]) -> list[Kind]:
        return [
            item for items in self.sections.values() for item in items if isinstance(item, kind)
        ]

    def said(self, section: str) -> list[str]:
        return [item.text for item in self.sections.get(section, ()) if isinstance(item, Text)]

    @property
    def figures(self) -> dict[str, Figure]:
        """Matplotlib figures by name. Change any of them, and `write` again."""
        return {plot.name: plot.figure for plot in self.items(Plot)}

    @property
    def tables(self) -> dict[str, Table]:
        """Those that it shows, and the numbers behind its figures and sentences."""
        drawn = (plot.data._replace(name=plot.name) for plot in self.items(Plot) if plot.data)
        told = (text.data for text in self.items(Text) if text.data)
        return {table.name: table for table in (*self.items(Table), *drawn, *told)}

    def write(self, path: PathLike, *, to: Formats = (), force: bool = False) -> Path:
        """Write the page, and put its figures and data in PAGE_files beside it.

        `to` adds "docx" for Word or "tex" for LaTeX, under the page's name.
        """
        from poise.reports.formats.publishing import publish

        publish(self, Destination.beside(path, to, Guard(force)))
        return Path(path)
