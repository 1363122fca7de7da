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

from poise.files import csv_bytes, write_bytes


class Precise(float):
    """A number that a table shows to six digits."""

    def __format__(self, _: str) -> str:
        return f"{float(self):.6g}"


class Text(NamedTuple):
    text: str


class Table(NamedTuple):
    name: str
    headings: Sequence[str]
    rows: Sequence[Sequence[Any]]
    caption: str = ""


class Plot(NamedTuple):
    name: str
    figure: Figure
    caption: str
    data: Table | None = None


class Formula(NamedTuple):
    latex: str


class Film(NamedTuple):
    name: str
    gif: bytes
    caption: str


Item = Text | Table | Plot | Formula | Film


@dataclass
class Report:
    title: str
    subtitle: str
    sections: dict[str, list[Item]]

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

    def write(
        self,
        path: Path | str,
        folder: Path | None = None,
        on_poll: Callable[[], None] = lambda: None,
    ) -> Path:
        """Write the page, and put its figures and data in `folder`, or else in PAGE_files."""
        path = Path(path)
        folder = folder or path.with_name(f"{path.stem}_files")
        images = {}
        for name, figure in self.figures.items():
            images[name] = rendered(figure, "svg")
            write_bytes(folder / "figures" / f"{name}.svg", images[name])
            layout = figure.get_layout_engine()
            figure.set_layout_engine("none")  # it is laid out now, which is most of the work
            write_bytes(folder / "figures" / f"{name}.png", rendered(figure, "png"))
            figure.set_layout_engine(layout)
            on_poll()
        for film in self.items(Film):
            write_bytes(folder / "figures" / f"{film.name}.gif", film.gif)
        for name, table in self.tables.items():
            write_bytes(folder / "data" / f"{name}.csv", csv_bytes([table.headings, *table.rows]))

        pages = jinja2.Environment(loader=jinja2.PackageLoader("poise.reports"), autoescape=True)
        pages.filters |= {"inline": data_address, "typeset": _typeset, "cell": _cell}
        write_bytes(
            path, pages.get_template("report.html").render(report=self, images=images).encode()
        )
        return path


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


def _cell(value: Any) -> str:
    if isinstance(value, float):
        form = ",.0f" if abs(value) >= 1000 else ".3g"
        return "\N{EN DASH}" if value != value else format(value, form)
    return f"{value:,}" if isinstance(value, int) else str(value)
