"""The report on runs of any task that has no standard trials, such as a maze."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from poise.compile import Floats
from poise.domains.finite.solution import Solution
from poise.domains.task import Task
from poise.engine.curves import Curve
from poise.evaluation.scores import Score, pooled_interval
from poise.evaluation.statistics import curve_band
from poise.reports import charts
from poise.reports.common import settings_table
from poise.reports.page import Item, Precise, Report, Table, Text
from poise.reports.values import value_chart, value_map
from poise.settings import Given


class Learned(NamedTuple):
    task: Task
    settings: Given
    aids: Given
    steps: float  # a seed's, on average
    scores: list[Score]
    curves: list[Curve]
    q: Floats  # the best seed's
    path: list[int]  # its greedy episode, in a maze without slips
    optimum: Solution | None
    diagnosis: Sequence[str]


def overview(title: str, runs: Mapping[str, Learned]) -> Report:
    maps: list[Item] = [
        value_map(f"values-{number}", f"{name}, best seed", board, run.q, run.path)
        for number, (name, run) in enumerate(runs.items(), 1)
        if (board := run.task.board)
    ]
    optima = {run.optimum.discount: run.optimum for run in runs.values() if run.optimum}
    for number, optimum in enumerate(optima.values(), 1):
        if optimum.bounded and (board := optimum.task.board):
            name = "values-optimal" + f"-{number}" * (number > 1)
            about = f"the optimum at discount {optimum.discount:g}"
            maps.append(value_map(name, about, board, optimum.table, [], optimum.choices))
    task = next(iter(runs.values())).task
    if not task.board and (task.model or (task.labels and len(runs) == 1)):
        tables = {f"optimum at {at:g}": each.table for at, each in optima.items() if each.bounded}
        maps = value_chart(task, {name: run.q for name, run in runs.items()} | tables)
    sections: dict[str, list[Item]] = {
        "Summary": [
            *[Text(f"{task.name}: {task.about}.")] * bool(task.about),
            _summary(runs),
            *(Text(f"{n}: {d}") for n, r in runs.items() for d in r.diagnosis),
        ],
        "Learning": _curves(runs),
        "Values and policy": maps,
        "Settings": [settings_table({name: (r.settings, r.aids) for name, r in runs.items()})],
    }
    subtitle = "Scores are the greedy policy's, with the task's own rewards, starts and step limit."
    return Report(title, subtitle, sections)


def _summary(runs: Mapping[str, Learned]) -> Table:
    rows = []
    for name, run in runs.items():
        returns, lengths, successes = np.array(run.scores, float).T
        low, high = pooled_interval(run.scores) or (np.nan, np.nan)
        figures = {
            "optimum": run.optimum.best_return if run.optimum else np.nan,
            "return": returns.mean(),
            "from": low,
            "to": high,
            "worst seed's": returns.min(),
            "length": lengths.mean(),
            "success (%)": 100 * successes.mean(),
        }
        rows.append([name, len(run.scores), round(run.steps), *map(Precise, figures.values())])
    caveat = f", for {finite.caveat}" if (finite := run.task.model) and finite.caveat else ""
    table = Table("summary", ["run", "seeds", "steps a seed", *figures], rows).without_blanks()
    caption = "Means over seeds."
    if "optimum" in table.headings:
        caption += f" The optimum is the best expected return within the step limit{caveat}."
    if "from" in table.headings:
        caption += " Returns are means of episodes; from and to are the 95% interval of their luck."
    return table._replace(caption=caption)


def _curves(runs: Mapping[str, Learned]) -> list[Item]:
    items: list[Item] = []
    for quantity, label in (("returns", "return"), ("lengths", "length (steps)")):
        found = {name: curve_band(run.curves, quantity, "episodes") for name, run in runs.items()}
        caption = (
            f"The {label.split()[0]} of the training episodes, with their own starts and "
            "exploration: the mean over seeds, and its 95% interval."
        )
        if curves := {name: band for name, band in found.items() if band}:
            items.append(charts.bands(f"learning-{quantity}", curves, "episodes", label, caption))
    return items
