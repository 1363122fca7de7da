"""Is one run really better than another?"""

from collections.abc import Mapping
from math import comb

import numpy as np

from poise.compile import Floats
from poise.evaluation.statistics import Comparison, Estimate, interquartile_mean, without_rounding
from poise.reports.page import Item, Precise, Table, Text


def comparison(measures: Mapping[str, tuple[Mapping[str, Floats], int]]) -> list[Item]:
    """Each measure has every run's samples, and a sign: 1 if more is better, and -1 if less is."""
    sentences, rows = [], []
    for measure, (runs, sign) in measures.items():
        ranks = {name: (sign * interquartile_mean(v), sign * v.mean()) for name, v in runs.items()}
        best = max(runs, key=ranks.__getitem__)
        for name, samples in runs.items():
            rows.append([name, measure, len(samples), *cells(Estimate.of(samples))])
            if name != best:
                pair = {best: runs[best], name: samples}
                sentences.append(verdict(measure, pair, comb(len(runs), 2) * len(measures), sign))
    caption = "The interquartile mean over seeds, and its 95% interval."
    headings = ["run", "measure", "seeds", "interquartile mean", "from", "to"]
    return [*map(Text, sentences), Table("comparison", headings, rows, caption)]


def verdict(measure: str, pair: Mapping[str, Floats], pairs: int = 1, sign: int = 1) -> str:
    (first, ours), (second, theirs) = pair.items()
    compared = Comparison.of(ours, theirs, pairs)
    gap = f"The difference of their means is {compared.difference}"
    if not compared.enough:
        seeds = f"too few seeds to tell (it takes {compared.needed} of each)"
        return f"In {measure}, Poise cannot tell {first} from {second}: there are {seeds}. {gap}."
    if not np.ptp(without_rounding(np.r_[ours, theirs])):
        return f"On these seeds, {first} and {second} do not differ in {measure}: all are equal."
    chance = compared.chance if sign > 0 else Comparison.of(theirs, ours, pairs).chance
    if chance.value in (0, 1):  # a bootstrap has no interval for that
        odds = f"every seed of {first if chance.value else second} beats every seed of the other"
    else:
        odds = f"the probability that a seed of the first beats one of the second is {chance}"
    if not compared.decided:
        return f"In {measure}, these seeds cannot tell {first} from {second}. {gap}, and {odds}."
    standing = "better" if chance.value > 0.5 else "worse"
    return f"In {measure}, {first} is {standing} than {second}. {gap}, and {odds}."


def cells(estimate: Estimate) -> list[float]:
    return [Precise("nan" if value is None else value) for value in estimate]
