"""The summary table and the conclusion. Every sentence is computed from the findings."""

from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

from poise.domains.balance.testbeds import testbed_of
from poise.domains.balance.trial import ENDURANCE
from poise.evaluation.comparison import Findings
from poise.evaluation.trials import reference_name
from poise.reports.page import Item, Table, Text


def summary(findings: list[Findings]) -> list[Item]:
    rig = findings[0].rig
    headings = [
        "controller",
        "seeds",
        "pass the trials",
        "pass the endurance test",
        "settle",
        *(f"final RMS {gauge.quantity}" for gauge in rig.gauges),
        f"final RMS {rig.control}",
        f"RMS {rig.control}",
        "cost ratio",
        "steps on the plant",
        "experience (s)",
        "learning time (s)",
    ]
    rows = [
        [
            *(f.name, len(f.verdicts), f.passed, sum(verdict.endured for verdict in f.verdicts)),
            *(f.settled, *(f.worst(gauge.key) for gauge in rig.gauges)),
            *(f.worst("force_at_rest"), f.effort(), f.worst("cost_ratio")),
            *(
                round(f.entrant.experience),
                f.entrant.experience * rig.sample_time,
                f.entrant.seconds,
            ),
        ]
        for f in findings
    ]
    names = ", ".join(trial.name for trial in testbed_of(rig).trials())
    bands = " and ".join(gauge.quantity.written(gauge.band) for gauge in rig.gauges)
    usual = " with the usual pole" * bool(rig.longer(2))
    caption = (
        f"The standard trials last {rig.duration:g} s each: {names}. The endurance test is "
        f"{ENDURANCE:,} steps. A seed settles if it comes to stay within {bands} in every "
        f"trial{usual}. Final values are the worst seed's RMS over the last {rig.duration / 4:g} s "
        "of those, and the cost ratio is its quadratic cost in them over that of "
        f"{reference_name(rig)}, by the default weights. A dash means that a seed fell. Steps and "
        "experience are for one seed, and time is for all. A controller that involves no chance "
        "counts as one seed."
    )
    return [Table("summary", headings, rows, caption)]


def conclusion(findings: list[Findings]) -> list[Item]:
    rig = findings[0].rig
    reliable = [found for found in findings if found.always_passes]
    sentences = [
        f"{_joined(f.name for f in reliable)} passed every standard trial on every seed."
        if reliable
        else "No controller passed every standard trial on every seed.",
        *(_failure(found) for found in findings if not found.always_passes),
    ]
    learners = (found for found in findings if "algo" in found.entrant.settings)
    if shared := dict.fromkeys(n for f in learners for v in f.verdicts for n in v.lqr_fails_too):
        sentences.append(
            f"LQR fails these too, so they count against no learner: {_joined(shared)}."
        )
    if restless := [found.name for found in findings if any(v.restless for v in found.verdicts)]:
        sentences.append(f"In some trial, {_joined(restless)} stayed up but never settled.")
    comparisons = []
    if len(reliable) > 1:
        measures: list[tuple[str, str, Callable[[Findings], float]]] = [
            *(
                (
                    f"{'The' if n else 'the'} final RMS {g.quantity.name}",
                    g.quantity.unit,
                    partial(Findings.worst, quantity=g.key),
                )
                for n, g in enumerate(rig.gauges)
            ),
            (f"The RMS {rig.control.name}", rig.control.unit, Findings.effort),
            ("The largest push survived", rig.control.unit, lambda f: np.median(f.margin("push"))),
            ("The share of starts recovered", "per cent", lambda f: 100 * f.recovered.mean()),
        ]
        comparisons = ["Among those that always passed,", *(_span(reliable, *m) for m in measures)]
    if len(acting := [found for found in reliable if found.entrant.experience]) > 1:
        span = _span(acting, "the experience used", "steps", lambda f: f.entrant.experience)
        comparisons.append(f"Among the learners that act on the plant, {span}")
    return [Text(" ".join(paragraph)) for paragraph in (sentences, comparisons) if paragraph]


def _failure(found: Findings) -> str:
    falls = [name for verdict in found.verdicts for name in verdict.falls]
    if len(found.verdicts) == 1:
        return f"{found.name} fell in {len(falls)} of the trials: {_joined(falls)}."
    worst = max(falls, key=falls.count)
    return (
        f"{found.name} passed them on {found.passed} of {len(found.verdicts)} seeds; "
        f"in its worst trial ({worst}), {falls.count(worst)} of them fell."
    )


def _span(findings: list[Findings], what: str, unit: str, of: Callable[[Findings], float]) -> str:
    values = {found.name: of(found) for found in findings}

    def written(value: float) -> str:
        return (
            f"{value:,.0f}" if value >= 100 else "under 0.001" if value < 1e-3 else f"{value:.3g}"
        )

    def holders(value: float) -> str:
        names = _joined(name for name in values if written(values[name]) == written(value))
        return f"{written(value)} {unit} ({names})"

    least, most = min(values.values()), max(values.values())
    if written(least) == written(most):
        return f"{what} was {written(least)} {unit} for all."
    return f"{what} ran from {holders(least)} to {holders(most)}."


def _joined(names: Iterable[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last
