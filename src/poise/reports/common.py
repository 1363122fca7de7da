"""Pieces that every kind of report has."""

from collections.abc import Mapping
from typing import Any

from poise.reports.page import Table
from poise.settings import shown

Values = Mapping[str, Any]


def settings_table(runs: Mapping[str, tuple[Values, Values]]) -> Table:
    """From each run's name to its settings and its aids."""

    def written(values: Values) -> str:
        return "  ".join(f"{name}={shown(value)}" for name, value in values.items()) or "none"

    rows = [[name, written(settings), written(aids)] for name, (settings, aids) in runs.items()]
    caption = "What was run. An aid is a help that the textbook method does not have."
    return Table("settings", ["run", "settings", "aids"], rows, caption)
