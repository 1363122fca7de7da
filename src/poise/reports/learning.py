"""The report on runs of any task that has no standard trials, such as a maze."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from poise.compiled import Floats
from poise.engine.curves import Curve
from poise.evaluation.scores import Score
from poise.evaluation.statistics import curve_band
from poise.planning.solution import Solution
from poise.reports import charts
from poise.reports.common import settings_table
from poise.reports.page import Item, Precise, Report, Table, Text
from poise.reports.values import value_map
from poise.tasks.finite.task import FiniteTask
from poise.tasks.maze.board import board_of
from poise.tasks.task import Task


class Learned(NamedTuple):
    task: Task
    settings: Mapping[str, Any]
    aids: Mapping[str, Any]
    steps: float  # a seed's, on average
    scores: list[Score]
    curves: list[Curve]
    q: Floats  # the best seed's
    path: list[int]  # its greedy episode, in a maze without slips
    optimum: Solution | None
    diagnosis: list[str]


def overview(title: str, runs: Mapping[str, Learned]) -> Report:
    maps = [
        value_map(f"values-{number}", f"{name}, best seed", board, run.q, run.path)
        for number, (name, run) in enumerate(runs.items(), 1)
        if (board := board_of(run.task))
    ]
    optimum = next(iter(runs.values())).optimum
    if optimum and (board := board_of(optimum.task)):
        name = f"the optimum at discount {optimum.discount:g}"
        maps.append(value_map("values-optimal", name, board, optimum.q, [], optimum.policy))
    sections: dict[str, list[Item]] = {
        "Summary": [
            _summary(runs),
            *(Text(f"{n}: {d}") for n, r in runs.items() for d in r.diagnosis),
        ],
        "Learning": _curves(runs),
        "Values and policy": [*maps],
        "Settings": [settings_table({name: (r.settings, r.aids) for name, r in runs.items()})],
    }
    subtitle = "Scores are the greedy policy's, with the task's own rewards, starts and step limit."
    return Report(title, subtitle, sections)


def _summary(runs: Mapping[str, Learned]) -> Table:
    rows = []
    for name, run in runs.items():
        returns, lengths, successes = np.transpose(run.scores)
        figures = returns.mean(), returns.min(), lengths.mean(), 100 * successes.mean()
        best = run.optimum.best_return if run.optimum else np.nan
        rows.append([name, len(run.scores), round(run.steps), *map(Precise, (best, *figures))])
    headings = [
        "run",
        "seeds",
        "steps a seed",
        "optimum",
        "return",
        "worst seed's",
        "length",
        "success (%)",
    ]
    task = run.task
    caveat = f", for {task.caveat}" if isinstance(task, FiniteTask) and task.caveat else ""
    caption = (
        f"Means over seeds. The optimum is the best expected return within the step limit{caveat}."
    )
    return Table("summary", headings, rows, caption)


def _curves(runs: Mapping[str, Learned]) -> list[Item]:
    items: list[Item] = []
    for quantity, label in (("returns", "return"), ("lengths", "length (steps)")):
        found = {name: curve_band(run.curves, quantity, "episodes") for name, run in runs.items()}
        caption = (
            f"The {label.split()[0]} of the training episodes, with their own starts and "
            "exploration: the mean over seeds, and its 95% bootstrap interval."
        )
        if curves := {name: band for name, band in found.items() if band}:
            items.append(charts.bands(f"learning-{quantity}", curves, "episodes", label, caption))
    return items
