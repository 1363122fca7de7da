"""Run files of earlier formats, brought up to the present one as they are opened."""

import re
from math import ceil

import numpy as np

from poise.compile import Array
from poise.domains.maps.formats import untitled
from poise.domains.maze.task import Maze
from poise.settings import Json

WON = 2  # in format 1, an ending that was taken for a success
RENAMED = {
    "promised": "next_action",
    "model_signals": "model_rewards",
    "episode_signals": "episode_rewards",
}


def current_arrays(format: int, arrays: dict[str, Array]) -> dict[str, Array]:
    if format > 1:
        return arrays
    arrays = {RENAMED.get(name, name): array for name, array in arrays.items()}
    for trace in [name.removesuffix("_slots") for name in arrays if name.endswith("trace_slots")]:
        # A ring had 32 unused items at its end, and its place followed from the steps.
        _, rows, corners = arrays[f"{trace}_slots"].shape
        length, earlier = rows - ceil(32 / corners), arrays.get("streak", arrays["age"] - 1)
        for name in (f"{trace}_slots", f"{trace}_shares"):
            arrays[name] = arrays[name][:, :length]
        arrays[f"{trace}_newest"] = arrays["steps"] % length
        arrays[f"{trace}_earlier"] = earlier.clip(0, length - 1)
    return arrays


def current_source(format: int, source: Json) -> Json:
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


def _known_goals(source: Json) -> list[int] | None:
    """Format 1 guessed successes from rewards. Only Gymnasium's own tasks really have them."""
    if source["map"]:
        return Maze(source["map"]).layout.goals
    if re.fullmatch(r"gym:Taxi(-v\d+|Env)", source["name"]):
        return list(np.unique(source["targets"][source["endings"] == WON]).tolist())
    return None
