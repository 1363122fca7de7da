"""Run files of earlier formats, brought up to the present one as they are opened."""

import re
from typing import Any

import numpy as np

from poise.domains.maps.formats import untitled
from poise.domains.maze.task import Maze

WON = 2  # in format 1, an ending that was taken for a success


def current_source(format: int, source: dict[str, Any]) -> dict[str, Any]:
    """What a run file says of its task."""
    if format == 1 and source.get("kind") == "map":  # no row of spaces at its ends was floor
        lines = source["map"].splitlines()
        rows = [number for number, line in untitled(source["map"]) if line.strip()]
        kept = (
            line if rows[0] <= number <= rows[-1] else line.strip()
            for number, line in enumerate(lines, 1)
        )
        return source | {"map": "\n".join(kept)}
    if format == 1 and source.get("kind") == "table":
        return source | {"goals": _known_goals(source), "endings": source["endings"].clip(0, 1)}
    return source


def _known_goals(source: dict[str, Any]) -> list[int] | None:
    """Format 1 guessed successes from rewards. Only Gymnasium's own tasks really have them."""
    if source["map"]:
        return Maze(source["map"]).layout.goals
    if re.fullmatch(r"gym:Taxi(-v\d+|Env)", source["name"]):
        return list(np.unique(source["targets"][source["endings"] == WON]).tolist())
    return None
