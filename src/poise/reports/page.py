"""A report: sections of text, tables and figures, written as one self-contained HTML file."""

import io
from base64 import b64encode
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
from matplotlib import mathtext, rc_context
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties

from poise.files.reading import PathLike
from poise.files.sheets import csv_bytes
from poise.files.writing import Guard, write_bytes
from poise.reports.ownership import PAGE, beside, files_of
from poise.signals import uninterrupted


class Precise(float):
    """A number that a table shows to six digits."""

    def __format__(self, _: str) -> str:
        return f"{float(self):.6g}"


class Text(NamedTuple):
    text: str


class Table(NamedTuple):
    name: str
    headings: Sequence[str]
    rows: Sequence[Sequence[object]]
    caption: str = ""

    def without_blanks(self) -> "Table":
        """Without the columns that are NaN throughout, such as a success that nobody defined."""
        kept = [n for n in range(len(self.headings)) if any(r[n] == r[n] for r in self.rows)]
        rows = [[row[n] for n in kept] for row in self.rows]
        return self._replace(headings=[self.headings[n] for n in kept], rows=rows)


class Plot(NamedTuple):
    name: str
    figure: Figure
    caption: str
    data: Table | None = None


class Formula(NamedTuple):
    latex: str


class Code(NamedTuple):
    code: str


class Film(NamedTuple):
    name: str
    gif: bytes
    caption: str


Item = Text | Table | Plot | Formula | Code | Film


@dataclass
class Report:
    title: str
    subtitle: str
    sections: dict[str, list[Item]]
    numbered: bool = True  # or else its headings bring their own numbers

    def __post_init__(self) -> None:
        self.sections = {name: items for name, items in self.sections.items() if items}

    def items(self, kind: type) -> list[Any]:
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
        behind = (plot.data._replace(name=plot.name) for plot in self.items(Plot) if plot.data)
        return {table.name: table for table in (*self.items(Table), *behind)}

    def write(self, path: PathLike, *, force: bool = False) -> Path:
        """Write the page, and put its figures and data in PAGE_files beside it."""
        path = Path(path)
        self.write_in(files_of(path), path, Guard(force))
        return path

    def write_in(
        self, folder: Path, path: Path, guard: Guard, on_poll: Callable[[], None] = lambda: None
    ) -> None:
        """Nothing is written unless everything may be."""
        guard.target(path, PAGE)
        files, images = {}, {}
        for name, figure in self.figures.items():
            files[f"figures/{name}.svg"] = images[name] = rendered(figure, "svg")
            layout = figure.get_layout_engine()
            figure.set_layout_engine("none")  # it is laid out now, which is most of the work
            files[f"figures/{name}.png"] = rendered(figure, "png")
            figure.set_layout_engine(layout)
            on_poll()
        for film in self.items(Film):
            files[f"figures/{film.name}.gif"] = film.gif
        for name, table in self.tables.items():
            files[f"data/{name}.csv"] = csv_bytes([table.headings, *table.rows])

        pages = jinja2.Environment(loader=jinja2.PackageLoader("poise.reports"), autoescape=True)
        pages.filters |= {"inline": data_address, "typeset": _typeset, "cell": _cell}
        page = pages.get_template("report.html").render(report=self, images=images).encode()

        kinds = beside(path)
        places = [folder / name for name in files]
        for place in places:
            guard.target(place, kinds[place.suffix])
        # What the old page showed, and the new one does not, would pass for a part of the new one.
        stale = [
            old
            for old in (*folder.glob("figures/*"), *folder.glob("data/*"))
            if old not in places and old.suffix in kinds and guard.owns(old, kinds[old.suffix])
        ]
        with uninterrupted():
            for place, content in zip([*places, path], [*files.values(), page], strict=True):
                write_bytes(place, content)
            for old in stale:
                old.unlink()


def rendered(figure: Figure, kind: str) -> bytes:
    file = io.BytesIO()
    figure.savefig(file, format=kind, dpi=200)
    return file.getvalue()


def _typeset(latex: str) -> bytes:
    file = io.BytesIO()
    with rc_context({"savefig.transparent": True}):
        font = FontProperties(size=14, math_fontfamily="cm")
        mathtext.math_to_image(f"${latex}$", file, font, format="svg")
    return file.getvalue()


def data_address(content: bytes, kind: str) -> str:
    return f"data:image/{kind};base64,{b64encode(content).decode()}"


def _cell(value: object) -> str:
    if isinstance(value, float):
        form = ",.0f" if abs(value) >= 1000 else ".3g"
        return "\N{EN DASH}" if value != value else format(value, form)
    return f"{value:,}" if isinstance(value, int) else str(value)
