"""The summary table, and the trials and measures that it is of."""

from math import nan

import numpy as np

from poise.domains.balance.testbeds import testbed_of
from poise.domains.balance.trial import ENDURANCE
from poise.evaluation.comparison import Findings
from poise.evaluation.trials import reference_name
from poise.language import joined, paragraph, tr
from poise.plants.rig import Rig
from poise.reports.document import Item, Table, Text
from poise.reports.pendulum.names import decimals, named, trial_name


def summary(findings: list[Findings]) -> list[Item]:
    rig = findings[0].rig
    quantities = [named(q) for q in (*(gauge.quantity for gauge in rig.gauges), rig.control)]
    headings = [
        *(tr("controller"), tr("seeds"), tr("pass the trials"), tr("pass the endurance test")),
        tr("settle"),
        *(tr("final RMS {quantity}", quantity=quantity) for quantity in quantities),
        *(tr("RMS {quantity}", quantity=quantities[-1]), tr("cost ratio")),
        *(tr("steps on the plant"), tr("experience (s)"), tr("learning time (s)")),
    ]
    rows = [
        [
            *(f.name, len(f.verdicts), f.passed, sum(verdict.endured for verdict in f.verdicts)),
            *(f.settled, *(round(f.worst(gauge.key), decimals(rig)) for gauge in rig.gauges)),
            *(round(f.worst("force_at_rest"), decimals(rig)), f.effort(), f.worst("cost_ratio")),
            round(f.entrant.experience),
            f.entrant.experience * rig.sample_time,
            f.entrant.seconds,
        ]
        for f in findings
    ]
    return [Table("summary", headings, rows, tr("The results.")), _criteria(rig), _trials(rig)]


def _criteria(rig: Rig) -> Text:
    bands = {named(gauge.quantity): gauge.band for gauge in rig.gauges}
    said = paragraph(
        tr("A seed passes if it falls in none of the standard trials."),
        tr(
            "The pole starts hanging. It counts as a fall if the cart crashes, or if the pole is "
            "not up all through the last quarter of a trial."
        )
        * rig.hangs,
        tr("The angle is that of the link that leans most.") * (len(rig.angles) > 1),
        tr("The endurance test is {steps:,} steps.", steps=ENDURANCE),
        tr(
            "A seed settles if it comes to stay within {bands} in every trial{usual}. Final values "
            "are the worst seed's RMS over the last {last:g} s of those. The RMS input is a mean "
            "over the whole of them, and the cost ratio is the worst seed's quadratic cost in them "
            "over that of {reference}.",
            bands=joined(quantity.written(band) for quantity, band in bands.items()),
            usual=tr(" with the usual pole") * bool(rig.longer(2)),
            last=rig.duration / 4,
            reference=tr(reference_name(rig)),
        ),
        tr(
            "A dash means that a seed fell. Steps and experience are for one seed, and time is for "
            "all. A controller that involves no chance counts as one seed."
        ),
    )
    rows = [
        [tr("endurance (steps)"), ENDURANCE],
        *([tr("band of {quantity}", quantity=q), band] for q, band in bands.items()),
        [tr("final stretch (s)"), rig.duration / 4],
    ]
    return Text(said, Table("criteria", [tr("quantity"), tr("value")], rows))


def _trials(rig: Rig) -> Table:
    testbed, rows = testbed_of(rig), list[list[object]]()
    standard = {trial_name(trial.name): trial for trial in testbed.trials()}
    for name, trial in (standard | {tr("demonstration"): testbed.show()}).items():
        starts = [float(gauge.read(np.array([trial.start]))[0]) for gauge in rig.gauges]
        push = trial.pushes[0] if trial.pushes else (nan,) * 3
        rows.append([name, *starts, *map(float, push), float(trial.duration)])
    headings = [
        tr("trial"),
        *(tr("initial {quantity}", quantity=named(gauge.quantity)) for gauge in rig.gauges),
        str(named(rig.control._replace(name="push"))),
        *(tr("at (s)"), tr("for (s)"), tr("duration (s)")),
    ]
    caption = tr("The standard trials, and one for demonstration.")
    return Table("trials", headings, rows, caption).without_blanks()
