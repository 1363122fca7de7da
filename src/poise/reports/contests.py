"""Is one run really better than another?"""

from collections.abc import Mapping
from math import comb

from poise.compiled import Floats
from poise.evaluation.statistics import Contest, Estimate, interquartile_mean
from poise.reports.page import Item, Precise, Table, Text

FEWEST = 4  # seeds with which a rank test can decide anything


def comparison(measures: Mapping[str, tuple[Mapping[str, Floats], int]]) -> list[Item]:
    """Each measure has every run's samples, and a sign: 1 if more is better, and -1 if less is."""
    sentences, rows = [], []
    for measure, (runs, sign) in measures.items():
        ranks = {name: (sign * interquartile_mean(v), sign * v.mean()) for name, v in runs.items()}
        best = max(runs, key=ranks.__getitem__)
        for name, samples in runs.items():
            rows.append([name, measure, len(samples), *cells(Estimate.of(samples))])
            if name != best:
                pair = {best: sign * runs[best], name: sign * samples}
                sentences.append(verdict(measure, pair, comb(len(runs), 2) * len(measures)))
    caption = "The interquartile mean over seeds, and its 95% bootstrap interval."
    headings = ["run", "measure", "seeds", "interquartile mean", "from", "to"]
    return [*map(Text, sentences), Table("comparison", headings, rows, caption)]


def verdict(measure: str, pair: Mapping[str, Floats], pairs: int = 1) -> str:
    (first, ours), (second, theirs) = pair.items()
    if min(len(ours), len(theirs)) < FEWEST:
        return f"There are too few seeds to tell {first} from {second} in {measure}."
    contest = Contest.of(ours, theirs, pairs)
    odds = f"the probability that a seed of the first beats one of the second is {contest.chance}"
    if not contest.decided:
        return f"On these seeds, {first} and {second} do not differ in {measure}: {odds}."
    standing = "better" if contest.chance.value > 0.5 else "worse"
    return f"In {measure}, {first} is {standing} than {second}: {odds}."


def cells(estimate: Estimate) -> list[float]:
    return [Precise("nan" if value is None else value) for value in estimate]
