"""The measures at a run's checkpoints."""

from collections.abc import Mapping, Sequence

import numpy as np

from poise.compile import Floats
from poise.evaluation.progress import MEASURES
from poise.evaluation.statistics import Band, band
from poise.reports import charts
from poise.reports.page import Item

ABOUT = {
    "return": ("greedy return", "The greedy policy's return"),
    "regret": ("regret", "How far that return falls short of the best within the step limit"),
    "cumulative_regret": (
        "cumulative regret",
        "The same shortfall, summed over the training episodes",
    ),
    "q_error": (
        "RMS error",
        "The table's RMS error from the optimal one, over the pairs that can occur",
    ),
}


def progress(runs: Mapping[str, Sequence[Floats]]) -> list[Item]:
    """From each seed's checkpoints x measures. A measure that is unknown has no plot."""
    items: list[Item] = []
    for measure, (label, about) in ABOUT.items():
        found = {name: _band(seeds, MEASURES.index(measure)) for name, seeds in runs.items()}
        if curves := {name: each for name, each in found.items() if each}:
            caption = f"{about}, at each checkpoint: the mean over seeds, and its 95% interval."
            name = f"checkpoints-{measure.replace('_', '-')}"
            items.append(charts.overlaid(name, curves, "steps", label, caption))
    return items


def _band(seeds: Sequence[Floats], column: int) -> Band | None:
    """As far as every seed has come. Under a budget of episodes, the steps are their mean."""
    tables = np.array([table[: min(map(len, seeds))] for table in seeds])
    if not tables.size or not np.isfinite(tables[..., column]).all():
        return None
    return band(tables[..., 0].mean(axis=0), tables[..., column])
