"""Is one run really better than another?"""

from collections.abc import Mapping
from math import comb, nan

import numpy as np

from poise.compile import Floats
from poise.evaluation.statistics import Comparison, Estimate, interquartile_mean, without_rounding
from poise.language import paragraph, phrase, tr
from poise.reports.document import Item, Precise, Table, Text


def comparison(measures: Mapping[str, tuple[Mapping[str, Floats], int]]) -> list[Item]:
    """Each measure has every run's samples, and a sign: 1 if more is better, and -1 if less is."""
    items, rows = list[Item](), []
    for measure, (runs, sign) in measures.items():
        ranks = {name: (sign * interquartile_mean(v), sign * v.mean()) for name, v in runs.items()}
        best, pairs = max(runs, key=ranks.__getitem__), comb(len(runs), 2) * len(measures)
        for name, samples in runs.items():
            rows.append([name, measure, len(samples), *cells(Estimate.of(samples))])
            if name != best:
                pair = {best: runs[best], name: samples}
                items.append(verdict(measure, pair, pairs, sign, f"difference-{len(items) + 1}"))
    caption = tr("The interquartile mean over seeds, and its 95% interval.")
    headings = [tr("run"), tr("measure"), tr("seeds"), tr("interquartile mean"), *ends()]
    return [*items, Table("comparison", headings, rows, caption, keys=2)]


def verdict(
    measure: str,
    pair: Mapping[str, Floats],
    pairs: int = 1,
    sign: int = 1,
    name: str = "difference",
) -> Text:
    (first, ours), (second, theirs) = pair.items()
    compared = Comparison.of(ours, theirs, pairs)
    chance = compared.chance if sign > 0 else Comparison.of(theirs, ours, pairs).chance
    rows = [
        [tr("difference of the means"), *cells(compared.difference)],
        [tr("probability of beating"), *cells(chance)],
        [tr("seeds that it takes"), compared.needed, nan, nan],
    ]
    equal = not np.ptp(without_rounding(np.r_[ours, theirs]))
    names = {"measure": measure, "first": first, "second": second}
    said = _said(compared._replace(chance=chance), equal, names)
    return Text(said, Table(name, [tr("quantity"), tr("value"), *ends()], rows))


def _said(compared: Comparison, equal: bool, names: dict[str, str]) -> str:
    chance, gap = compared.chance, written(compared.difference)
    if equal:
        return tr(
            "On these seeds, {first} and {second} do not differ in {measure}: all are equal.",
            **names,
        )
    if not compared.enough:
        return tr(
            "In {measure}, Poise cannot tell {first} from {second}: there are too few seeds to "
            "tell (it takes {needed} of each). The difference of their means is {gap}.",
            **names,
            needed=compared.needed,
            gap=gap,
        )
    if chance.value in (0, 1):  # a bootstrap has no interval for that
        winner = names["first" if chance.value else "second"]
        odds = tr("every seed of {winner} beats every seed of the other", winner=winner)
    else:
        odds = tr(
            "the probability that a seed of the first beats one of the second is {chance}",
            chance=written(chance),
        )
    if not compared.decided:
        standing = tr("In {measure}, these seeds cannot tell {first} from {second}.", **names)
    elif chance.value > 0.5:
        standing = tr("In {measure}, {first} is better than {second}.", **names)
    else:
        standing = tr("In {measure}, {first} is worse than {second}.", **names)
    figures = tr("The difference of their means is {gap}, and {odds}.", gap=gap, odds=odds)
    doubt = tr("That interval leaves out a half, but a stricter rank test does not confirm it.")
    return paragraph(standing, figures, *[doubt] * compared.leaning)


def written(estimate: Estimate) -> str:
    return phrase(str(estimate))


def ends() -> list[str]:
    """The headings of an interval."""
    return [tr("from"), tr("to")]


def cells(estimate: Estimate) -> list[float]:
    return [Precise("nan" if value is None else value) for value in estimate]
