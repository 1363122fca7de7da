"""The report on runs of any task that has no standard trials, such as a maze."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from poise.compile import Floats
from poise.domains.finite.solution import Solution
from poise.domains.task import Task
from poise.engine.curves import Curve
from poise.evaluation.scores import Score, pooled_interval
from poise.evaluation.statistics import curve_band
from poise.language import paragraph, tr
from poise.reports import charts
from poise.reports.common import over_seeds, settings_table
from poise.reports.comparison import ends
from poise.reports.document import Item, Precise, Report, Table, Text
from poise.reports.greedy import Greedily, greedy_curves
from poise.reports.methods.section import Described, methods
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
    greedily: Greedily | None
    described: Described


def overview(title: str, runs: Mapping[str, Learned]) -> Report:
    maps: list[Item] = [
        value_map(
            f"values-{number}",
            tr("{name}, best seed", name=name),
            board,
            run.q,
            run.path,
            label=tr("preference") * (not run.described.method.traits.action_values),
        )
        for number, (name, run) in enumerate(runs.items(), 1)
        if (board := run.task.board)
    ]
    optima = {run.optimum.discount: run.optimum for run in runs.values() if run.optimum}
    for number, optimum in enumerate(optima.values(), 1):
        if optimum.bounded and (board := optimum.task.board):
            name = "values-optimal" + f"-{number}" * (number > 1)
            about = tr("the optimum at discount {discount:g}", discount=optimum.discount)
            maps.append(value_map(name, about, board, optimum.table, [], optimum.choices))
    task = next(iter(runs.values())).task
    if not task.board and (task.model or (task.labels and len(runs) == 1)):
        tables = {
            tr("optimum at {discount:g}", discount=at): each.table
            for at, each in optima.items()
            if each.bounded
        }
        maps = value_chart(task, {name: run.q for name, run in runs.items()} | tables)
    sections: dict[str, list[Item]] = {
        "Summary": [
            *[Text(tr("{name}: {fact}.", name=task.name, fact=task.about))] * bool(task.about),
            _summary(runs),
            *_advice(runs),
        ],
        "Learning": greedy_curves({name: run.greedily for name, run in runs.items()})
        + _curves(runs),
        "Values and policy": maps and [*_readings(runs), *maps],
        "Methods": methods({name: run.described for name, run in runs.items()}),
        "Settings": [settings_table({name: (r.settings, r.aids) for name, r in runs.items()})],
    }
    subtitle = tr(
        "Scores are the greedy policy's, with the task's own rewards, starts and step limit."
    )
    return Report(title, subtitle, sections)


def _readings(runs: Mapping[str, Learned]) -> Iterator[Text]:
    """Of tables that cannot be set beside the optimum as they are."""
    for name, run in runs.items():
        if not (traits := run.described.method.traits).action_values:
            yield Text(tr("The table of {name} holds preferences, and not values.", name=name))
        elif traits.average:
            yield Text(
                tr(
                    "The values of {name} are differential, so only their differences count.",
                    name=name,
                )
            )


def _summary(runs: Mapping[str, Learned]) -> Table:
    rows = []
    for name, run in runs.items():
        returns, lengths, successes = np.array(run.scores, float).T
        figures = (
            run.optimum.best_return if run.optimum else np.nan,
            returns.mean(),
            *(pooled_interval(run.scores) or (np.nan, np.nan)),
            *(returns.min(), lengths.mean(), 100 * successes.mean()),
        )
        rows.append([name, len(run.scores), round(run.steps), *map(Precise, figures)])
    headings = [tr("run"), tr("seeds"), tr("steps a seed"), tr("optimum"), tr("return"), *ends()]
    headings += tr("worst seed's"), tr("length"), tr("success (%)")
    table, said = Table("summary", headings, rows).without_blanks(), [tr("Means over seeds.")]
    if tr("optimum") in table.headings:
        caveat = run.task.exact_model().caveat
        said.append(
            tr(
                "The optimum is the best expected return within the step limit{caveat}.",
                caveat=caveat and tr(", for {what}", what=tr(caveat)),
            )
        )
    if tr("from") in table.headings:
        said.append(
            tr("Returns are means of episodes; from and to are the 95% interval of their luck.")
        )
    return table._replace(caption=paragraph(*said))


def _advice(runs: Mapping[str, Learned]) -> Iterator[Text]:
    """With each seed's score behind it."""
    headings = [tr("seed"), tr("return"), tr("length"), tr("success (%)")]
    for number, (name, run) in enumerate(runs.items(), 1):
        if run.diagnosis:
            scores: dict[object, Sequence[float | None]] = dict(
                enumerate(run.scores, run.settings["seed"])
            )
            if run.optimum and run.optimum.bounded:
                scores[tr("optimum")] = run.optimum.score
            rows = [[k, *(np.array(v, float) * (1, 1, 100)).tolist()] for k, v in scores.items()]
            said = tr("{name}: {said}", name=name, said=paragraph(*run.diagnosis))
            yield Text(said, Table(f"seeds-{number}", headings, rows))


def _curves(runs: Mapping[str, Learned]) -> list[Item]:
    items: list[Item] = []
    for quantity, label, about in (
        ("returns", tr("return"), tr("The return of the training episodes.")),
        ("lengths", tr("length (steps)"), tr("The length of the training episodes.")),
    ):
        found = {name: curve_band(run.curves, quantity, "episodes") for name, run in runs.items()}
        caption = over_seeds(about, tr("These have their own starts, and explore."))
        if curves := {name: band for name, band in found.items() if band}:
            items.append(
                charts.bands(f"learning-{quantity}", curves, tr("episodes"), label, caption)
            )
    return items
