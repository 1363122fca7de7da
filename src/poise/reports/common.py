"""Pieces that every kind of report has."""

from collections.abc import Mapping

from poise.reports.page import Table
from poise.settings import Given, pairs

Values = Given


def settings_table(runs: Mapping[str, tuple[Values, Values]]) -> Table:
    """From each run's name to its settings and its aids."""

    rows = [[name, *(pairs(values) or "none" for values in both)] for name, both in runs.items()]
    caption = "What was run. An aid is a help that the textbook method does not have."
    return Table("settings", ["run", "settings", "aids"], rows, caption)
