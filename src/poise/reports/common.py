"""Pieces that every kind of report has."""

from collections.abc import Mapping

from poise.language import paragraph, tr
from poise.reports.document import Table
from poise.settings import Given, pairs


def settings_table(runs: Mapping[str, tuple[Given, Given]]) -> Table:
    """From each run's name to its settings and its aids."""
    rows = [[name, *(pairs(each) or tr("none") for each in both)] for name, both in runs.items()]
    caption = tr("What was run. An aid is a help that the textbook method does not have.")
    return Table("settings", [tr("run"), tr("settings"), tr("aids")], rows, caption)


def over_seeds(*sentences: str) -> str:
    """The caption of a figure of bands."""
    first, *others = sentences
    band = tr("The line is the mean over seeds, and the band its 95% interval.")
    return paragraph(first, band, *others)
