"""The measures at a run's checkpoints."""

from collections.abc import Mapping, Sequence

import numpy as np

from poise.compile import Floats
from poise.evaluation.progress import MEASURES
from poise.evaluation.statistics import Band, band
from poise.language import tr
from poise.reports import charts
from poise.reports.common import over_seeds
from poise.reports.document import Item


def progress(runs: Mapping[str, Sequence[Floats]]) -> list[Item]:
    """From each seed's checkpoints x measures. A measure that is unknown has no plot."""
    measures = {
        "return": (tr("greedy return"), tr("The greedy policy's return at each checkpoint.")),
        "regret": (
            tr("regret"),
            tr("How far that return falls short of the best within the step limit."),
        ),
        "cumulative_regret": (
            tr("cumulative regret"),
            tr("The same shortfall, summed over the training episodes."),
        ),
        "q_error": (
            tr("RMS error"),
            tr("The table's RMS error from the optimal one, over the pairs that can occur."),
        ),
    }
    items: list[Item] = []
    for measure, (label, about) in measures.items():
        found = {name: _band(seeds, MEASURES.index(measure)) for name, seeds in runs.items()}
        if curves := {name: each for name, each in found.items() if each}:
            name = f"checkpoints-{measure.replace('_', '-')}"
            items.append(charts.overlaid(name, curves, tr("steps"), label, over_seeds(about)))
    return items


def _band(seeds: Sequence[Floats], column: int) -> Band | None:
    """As far as every seed has come. Under a budget of episodes, the steps are their mean."""
    tables = np.array([table[: min(map(len, seeds))] for table in seeds])
    if not tables.size or not np.isfinite(tables[..., column]).all():
        return None
    return band(tables[..., 0].mean(axis=0), tables[..., column])
