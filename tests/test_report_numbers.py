"""Every number that a page shows is in the data files beside it."""

import re
from itertools import permutations

import numpy as np
import pytest
from lxml import html
from pages import numbers_in, rounds_to, sheet
from scipy.io import loadmat
from scipy.spatial import KDTree

from poise.reports.document import Plot

pytestmark = pytest.mark.long

# Sections whose numbers are the model's and the methods' own. test_methods.py and
# test_cartpole.py work those out another way.
FORMULAS = {"Model", "Methods"}
# The tables that any sentence may speak of.
COMMON = ("summary", "margins", "poles", "settings", "ranking")


def data(written, name):
    path = written.folder / f"data/{name}.csv"
    return sheet(path) if path.exists() else []


def test_each_table_shows_its_file(written):
    for figure in html.parse(written.page).xpath("//figure[@class='table']"):
        headings, *rows = data(written, figure.get("id"))
        seen = set()
        for part in figure.xpath(".//table"):
            first, *lines = ([c.text_content() for c in row] for row in part.xpath(".//tr"))
            seen |= {*first}
            for line, row in zip(lines, rows, strict=True):
                for heading, shown in zip(first, line, strict=True):
                    kept = row[headings.index(heading)].removeprefix("'")
                    assert shown in (kept, "\N{EN DASH}" * (not kept)) or rounds_to(
                        float(kept), shown
                    )
        assert seen == {*headings}


def test_each_number_in_a_sentence_or_caption_is_in_a_file(written):
    section, count = "", 0
    for element in html.parse(written.page).xpath("//body/h2 | //body/p | //figcaption"):
        section = element.text if element.tag == "h2" else section
        own = element.get("id") or element.getparent().get("id")
        if element.tag == "h2" or section in FORMULAS or not section:
            continue
        if section.startswith(("Figure", "Example")) and element.tag == "p":
            continue  # a textbook figure's own settings, which its program shows
        text = re.sub(r"95% interval|^(Figure|Example) [\d.]+", "", element.text_content())
        cells = [cell for name in (own, *COMMON) for row in data(written, name) for cell in row]
        known = [float(n.replace(",", "")) for cell in {*cells} for n in numbers_in(cell)]
        if own == "falls":  # it counts seeds and trials, and names them
            fell = [row[0] for row in data(written, own)[1:] if row[2] != "0"]
            known += map(fell.count, fell)
        for number in numbers_in(text.replace("under 0.001", "")):
            count += 1
            assert any(rounds_to(value, number) for value in known), (number, text)
    assert count >= 5


def test_the_conclusions_least_and_most_are_the_tables(study):
    def column(table, heading):
        headings, *rows = data(study, table)
        return {row[0]: row[headings.index(heading)] for row in rows}

    seeds, passed = column("summary", "seeds"), column("summary", "pass the trials")
    reliable = [name for name in seeds if seeds[name] == passed[name]]
    said = study.report.said("Conclusion")[1]
    for what, table, heading in (
        ("The RMS force", "summary", "RMS force (N)"),
        ("The largest push survived", "margins", "push (N)"),
        ("The share of starts recovered", "margins", "share of the map (%)"),
    ):
        values = [float(column(table, heading)[name]) for name in reliable]
        shown = numbers_in(said.split(what)[1].split(". ")[0])
        assert rounds_to(min(values), shown[0])
        assert rounds_to(max(values), shown[-1])


def numeric(rows):
    def number(cell):
        return float(cell) if numbers_in(cell) == [cell] else np.nan

    return np.array([list(map(number, row)) for row in rows])


def is_in(points, table):
    for columns in permutations(range(table.shape[1]), 2):
        known = table[:, columns][np.isfinite(table[:, columns]).all(axis=1)]
        if len(known) and KDTree(known).query(points)[0].max() < 2e-6:
            return True
    return False


def test_each_plotted_line_and_shading_is_in_its_file(written):
    count = 0
    for plot in written.report.items(Plot):
        if plot.name in ("forces", "margins-by-seed"):
            continue
        _, *rows = data(written, plot.name)
        table, words = numeric(rows), np.char.lstrip(np.array(rows), "'")
        for panel in plot.figure.axes:
            for line in panel.lines:
                points = line.get_xydata()[: -1 if line.get_label() == "greedy path" else None]
                if len(points) < 3:  # an axis, or a mark
                    continue
                own = np.ones(len(rows), bool)
                for name in {line.get_label(), panel.get_title()} & {*words.flat} - {""}:
                    own &= (words == name).any(axis=1)
                assert is_in(points, table[own]), (plot.name, line)
                count += 1
            meshes = [each for each in panel.collections if plot.name == "recovery-map"]
            for shading in (panel.images[:1] + meshes) * (panel.get_label() != "<colorbar>"):
                values = np.ma.masked_invalid(shading.get_array()).compressed() / (
                    100 if meshes else 1
                )
                if "actions" not in panel.get_title():
                    assert np.isin(values.round(9), table.round(9)).all(), plot.name
    assert count >= 5


def test_the_margins_of_each_seed_are_in_their_file(study):
    _, *rows = data(study, "margins-by-seed")
    names = list(dict.fromkeys(row[0] for row in rows))
    for column, panel in enumerate(study.report.figures["margins-by-seed"].axes, 2):
        for name, bars, dot in zip(names, panel.lines[::2], panel.lines[1::2], strict=True):
            values = [float(row[column]) for row in rows if row[0] == name]
            assert [*bars.get_xdata(), *dot.get_xdata()] == [*values, np.median(values)]


def test_the_matlab_file_has_every_table(written):
    structs = loadmat(written.folder / "data/report.mat")
    for path in written.folder.glob("data/*.csv"):
        headings, *rows = sheet(path)
        names, columns = (field[0] for field in structs[re.sub(r"\W", "_", path.stem)][0, 0])
        assert [name[0] for name in names] == [heading.removeprefix("'") for heading in headings]
        for kept, cells in zip(columns, zip(*rows, strict=True), strict=True):
            if kept.dtype.kind == "f":
                np.testing.assert_array_equal(kept[:, 0], [float(c or "nan") for c in cells])
            else:
                assert [text.rstrip() for text in kept] == [c.removeprefix("'") for c in cells]


@pytest.mark.parametrize(("value", "shown"), [(0.126, "0.12"), (1400, "1,399"), (2e-5, "3e-05")])
def test_the_comparison_refuses_a_wrong_last_digit(value, shown):
    assert not rounds_to(value, shown)
