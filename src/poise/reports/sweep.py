"""The report on a sweep."""

from itertools import combinations, islice
from typing import Any, NamedTuple

import numpy as np

from poise.compile import Floats
from poise.evaluation.statistics import Estimate, band, interquartile_mean
from poise.language import paragraph, tr
from poise.reports import charts
from poise.reports.common import over_seeds
from poise.reports.comparison import cells, ends, verdict, written
from poise.reports.document import Item, Plot, Precise, Report, Table, Text
from poise.reports.progress import progress
from poise.settings import Given, pairs, shown

RANKED, DRAWN = 20, 5
MOST_LEVELS = 40  # of one setting, for it to have lines and heat maps


class Swept(NamedTuple):
    """One configuration, with a number or a row for each seed."""

    point: Given
    curves: Floats  # the training return in equal shares of the steps
    measures: Floats  # at each checkpoint, if there are any
    returns: Floats
    lengths: Floats
    successes: Floats
    steps: Floats

    @property
    def name(self) -> str:
        return pairs(self.point, ", ")


def sweep_report(
    task: str, swept: list[Swept], ranking: list[int], fresh: list[Floats], fixed: Given
) -> Report:
    ranked = [swept[number] for number in ranking]
    scores = interquartile_mean(np.array([s.returns for s in swept]))
    winner = Estimate.of(fresh[0])
    said = tr(
        "The winner is {name}. On {seeds} fresh seeds, the interquartile mean of its return is "
        "{fresh}. The seeds that picked it, and so may flatter it, gave {picked:.4g}.",
        name=ranked[0].name,
        seeds=len(fresh[0]),
        fresh=written(winner),
        picked=scores[ranking[0]],
    )
    row = [ranked[0].name, len(fresh[0]), *cells(winner), scores[ranking[0]].item()]
    headings = [tr("winner"), tr("seeds"), _score(), *ends(), tr("on the seeds that picked it")]
    conclusion: list[Item] = [Text(said, Table("winner", headings, [row]))]
    if len(fresh) > 1:
        pair = {tr("the winner"): fresh[0], tr("the runner-up"): fresh[1]}
        said = tr("The runner-up is {name}, and ran on the fresh seeds too.", name=ranked[1].name)
        compared = verdict(tr("return"), pair)
        conclusion.append(compared._replace(text=paragraph(said, compared.text)))
    varied = [name for name in swept[0].point if len(_levels(swept, name)) > 1]
    sections: dict[str, list[Item]] = {
        "Conclusion": conclusion,
        "Ranking": [_ranking(ranked)],
        "Learning": _learning(ranked),
        "Checkpoints": progress({one.name: list(one.measures) for one in ranked[:DRAWN]}),
        "Sensitivity": [_sensitivity(swept, scores, varied), *_heat_maps(swept, scores, varied)]
        if varied
        else [],
    }
    settings = "".join(f", {name}={shown(value)}" for name, value in fixed.items())
    subtitle = tr(
        "{count:,} configurations of {seeds} seeds each{settings}.",
        count=len(swept),
        seeds=len(swept[0].returns),
        settings=settings,
    )
    return Report(tr("A sweep on {task}", task=tr(task)), subtitle, sections)


def _score() -> str:
    return tr("return (interquartile mean)")


def _ranking(ranked: list[Swept]) -> Table:
    rows = [
        [
            *(rank, *map(shown, one.point.values()), *cells(Estimate.of(one.returns))),
            *map(Precise, (one.returns.mean(), one.lengths.mean(), 100 * one.successes.mean())),
        ]
        for rank, one in enumerate(ranked[:RANKED], 1)
    ]
    headings = [tr("rank"), *ranked[0].point, _score(), *ends()]
    headings += tr("mean return"), tr("length"), tr("success (%)")
    caption = tr(
        "The best {count}, with 95% intervals, on the seeds that ranked them.", count=len(rows)
    )
    return Table("ranking", headings, rows, caption).without_blanks()


def _learning(ranked: list[Swept]) -> list[Item]:
    curves = {}
    for rank in sorted({0, min(1, len(ranked) - 1), len(ranked) // 2, len(ranked) - 1}):
        one = ranked[rank]
        if np.isfinite(one.curves).all():
            shares = np.arange(1, one.curves.shape[1] + 1) / one.curves.shape[1]
            title = tr("rank {rank}: {name}", rank=rank + 1, name=one.name)
            curves[title] = band(shares * one.steps.mean(), one.curves)
    said = tr(
        "The return of the training episodes, which explore, for the best two, the middle and the "
        "worst."
    )
    labels = tr("steps"), tr("training return"), over_seeds(said)
    return [charts.overlaid("learning", curves, *labels)] if curves else []


def _levels(swept: list[Swept], name: str) -> list[Any]:
    levels = list({shown(one.point[name]): one.point[name] for one in swept}.values())
    return sorted(levels) if _numeric(levels) else levels


def _numeric(levels: list[Any]) -> bool:
    return all(type(level) in (int, float) for level in levels)


def _places(swept: list[Swept], name: str) -> Any:
    places = {shown(level): place for place, level in enumerate(_levels(swept, name))}
    return np.array([places[shown(one.point[name])] for one in swept])


def _labels(levels: list[Any]) -> list[str]:
    return [
        charts.literal(f"{level:.3g}" if isinstance(level, float) else shown(level))
        for level in levels
    ]


def _sensitivity(swept: list[Swept], scores: Floats, names: list[str]) -> Plot:
    figure, axes = charts.panels([""] * len(names), 3, 2.2, sharey=True)
    for panel, name in zip(axes, names, strict=True):
        levels, places = _levels(swept, name), _places(swept, name)
        x = np.array(levels, float) if _numeric(levels) else np.arange(len(levels))
        panel.plot(x[places], scores, ".", color="#7b8794", alpha=0.6, rasterized=len(swept) > 500)
        if (len(levels) <= MOST_LEVELS and len(levels) < len(swept)) or len(names) == 1:
            panel.plot(
                x, [scores[places == place].max() for place in range(len(x))], **charts.LINES[0]
            )
        if not _numeric(levels):
            panel.set_xticks(x, _labels(levels), rotation=20, ha="right")
            panel.margins(x=0.2)
        elif x[0] > 0 and x[-1] > 20 * x[0]:
            charts.logarithmic(panel.xaxis)
        panel.set_xlabel(name)
    figure.supylabel(_score())
    rows = [
        [*map(shown, one.point.values()), score]
        for one, score in zip(swept, scores.tolist(), strict=True)
    ]
    caption = tr(
        "Each dot is a configuration. A line, where values repeat, joins the best at each."
    )
    return Plot("sensitivity", figure, caption, Table("", [*swept[0].point, _score()], rows))


def _heat_maps(swept: list[Swept], scores: Floats, names: list[str]) -> list[Plot]:
    plots = []
    few = [name for name in names if len(_levels(swept, name)) <= min(MOST_LEVELS, len(swept) // 2)]
    for across, up in islice(combinations(few, 2), 6):
        columns, rows = _levels(swept, across), _levels(swept, up)
        places = _places(swept, up), _places(swept, across)
        sums, counts = np.zeros((2, len(rows), len(columns)))
        np.add.at(sums, places, scores)
        np.add.at(counts, places, 1)
        means = sums / np.where(counts, counts, np.nan)
        figure, axes = charts.grid(1, 1, min(5, 1.2 + 0.3 * len(rows)))
        panel = axes[0, 0]
        shading = panel.imshow(means, "viridis", origin="lower", aspect="auto")
        figure.colorbar(shading, label=tr("return"))
        for axis, levels, name in ((panel.xaxis, columns, across), (panel.yaxis, rows, up)):
            stride = 1 + len(levels) // 10
            axis.set_ticks(range(0, len(levels), stride), _labels(levels[::stride]))
            axis.set_label_text(name)
        for (row, column), value in (
            np.ndenumerate(means) if len(columns) <= 9 and len(rows) <= 14 else ()
        ):
            ink = "white" if shading.norm(value) < 0.55 else "black"
            panel.text(column, row, f"{value:.3g}", ha="center", va="center", color=ink)
        panel.grid(False)
        others = tr(", averaged over the other settings") * (len(names) > 2)
        caption = tr(
            "The {score} over {across} and {up}{others}.",
            score=_score(),
            across=across,
            up=up,
            others=others,
        )
        data = [
            [shown(columns[x]), shown(rows[y]), float(v)] for (y, x), v in np.ndenumerate(means)
        ]
        plots.append(
            Plot(f"heat-{across}-{up}", figure, caption, Table("", [across, up, _score()], data))
        )
    return plots
