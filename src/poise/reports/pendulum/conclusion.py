"""The conclusion. Every sentence is computed from the findings."""

from collections.abc import Callable
from functools import partial
from math import inf

import numpy as np

from poise.evaluation.comparison import Findings
from poise.evaluation.robustness import ladders
from poise.language import joined, paragraph, tr
from poise.reports.document import Item, Table, Text
from poise.reports.pendulum.names import named, trial_name

FINEST = 1e-3  # what is less counts as nothing


def conclusion(findings: list[Findings]) -> list[Item]:
    return [_outcomes(findings), *_comparisons([f for f in findings if f.always_passes])]


def _outcomes(findings: list[Findings]) -> Text:
    reliable = [found.name for found in findings if found.always_passes]
    sentences = [
        tr("{names} passed every standard trial on every seed.", names=joined(reliable))
        if reliable
        else tr("No controller passed every standard trial on every seed."),
        *(_failure(found) for found in findings if not found.always_passes),
    ]
    learners = (found for found in findings if "algo" in found.entrant.settings)
    if shared := dict.fromkeys(n for f in learners for v in f.verdicts for n in v.lqr_fails_too):
        trials = joined(map(trial_name, shared))
        sentences.append(
            tr("LQR fails these too, so they count against no learner: {trials}.", trials=trials)
        )
    if restless := [found.name for found in findings if any(v.restless for v in found.verdicts)]:
        sentences.append(
            tr("In some trial, {names} stayed up but never settled.", names=joined(restless))
        )
    rows = [
        [f.name, trial_name(m.trial), sum(m.trial in v.falls for v in f.verdicts), len(f.verdicts)]
        for f in findings
        for m in f.verdicts[0].measures
    ]
    headings = [tr("controller"), tr("trial"), tr("seeds that fell"), tr("seeds")]
    return Text(paragraph(*sentences), Table("falls", headings, rows))


def _failure(found: Findings) -> str:
    falls = [trial_name(name) for verdict in found.verdicts for name in verdict.falls]
    if len(found.verdicts) == 1:
        return tr(
            "{name} fell in {count} of the trials: {trials}.",
            name=found.name,
            count=len(falls),
            trials=joined(falls),
        )
    worst = max(falls, key=falls.count)
    return tr(
        "{name} passed them on {passed} of {seeds} seeds; in its worst trial ({trial}), {fell} of "
        "them fell.",
        name=found.name,
        passed=found.passed,
        seeds=len(found.verdicts),
        trial=worst,
        fell=falls.count(worst),
    )


def _comparisons(reliable: list[Findings]) -> list[Item]:
    if len(reliable) < 2:
        return []
    rig, span = reliable[0].rig, partial(_span, reliable)
    control, hardest = named(rig.control), ladders(reliable[0].entrant.benches[0])["push"][-1]
    sentences = [tr("What follows is of those that always passed.")]
    for gauge in rig.gauges:
        name, unit, _ = named(gauge.quantity)
        worst = partial(Findings.worst, quantity=gauge.key)
        sentences.append(span(tr("The final RMS {name}", name=name), unit, worst))
    sentences += (
        span(tr("The RMS {name}", name=control.name), control.unit, Findings.effort),
        span(
            tr("The largest push survived"),
            control.unit,
            lambda f: np.median(f.margin("push")),
            hardest,
        ),
    )
    if reliable[0].plane:
        what = tr("The share of starts recovered")
        sentences.append(span(what, tr("per cent"), lambda f: 100 * f.recovered.mean()))
    if len(acting := [found for found in reliable if found.entrant.experience]) > 1:
        what = tr("Among the learners that act on the plant, the experience used")
        sentences.append(_span(acting, what, tr("time steps"), lambda f: f.entrant.experience))
    return [Text(paragraph(*sentences))]


def _span(
    findings: list[Findings],
    what: str,
    unit: str,
    of: Callable[[Findings], float],
    hardest: float = inf,
) -> str:
    def written(value: float) -> str:
        number = f"{value:,.0f}" if value >= 100 else f"{max(value, FINEST):.3g}"
        size = f"{number} {unit}".strip()
        if value >= hardest:  # nothing more was tried
            return tr("at least {size}", size=size)
        return tr("under {size}", size=size) if value < FINEST else size

    def holders(size: str) -> str:
        names = joined(found.name for found in findings if written(of(found)) == size)
        return tr("{size} ({names})", size=size, names=names)

    least, most = (written(pick(map(of, findings))) for pick in (min, max))
    if least == most:
        return tr("{what} was {size} for all.", what=what, size=least)
    return tr(
        "{what} ran from {least} to {most}.", what=what, least=holders(least), most=holders(most)
    )
