"""What `analyze` and `evaluate` print about a plant."""

import numpy as np

from poise.cli import console
from poise.compile import Floats
from poise.control.analysis import Analysis, listed, polynomial
from poise.evaluation.measures import Measures
from poise.evaluation.trials import Verdict, reference_name
from poise.plants.rig import Rig, form_for
from poise.settings import pairs


def show_analysis(analysis: Analysis, json: bool) -> None:
    facts, model, axes = analysis.as_dict(), analysis.model, analysis.rig.axes
    if json:
        console.show_json(facts)
        return
    print(
        f"{analysis.name} about {analysis.rig.rest}: z' = A z + B u, with {analysis.input} as the "
        "input u"
    )
    console.labelled("Plant:", pairs(facts["settings"]))
    print()
    rows = zip(axes, analysis.A, analysis.B, strict=True)
    console.table(
        ["z", "A", *[""] * (len(axes) - 1), "B"],
        ([name, *(f"{value:.7g}" for value in (*row, b))] for name, row, b in rows),
    )
    print(f"\nPoles: {listed(analysis.poles)}")
    for name, axis in analysis.outputs.items():
        top, bottom = map(polynomial, model.transfer(axis))
        top = f"({top})" if " + " in top or " - " in top else top
        print(f"{name} / {analysis.input} = {top} / ({bottom})")
    print(f"\nControllability: rank {model.controllable_rank()} of {len(axes)}")
    for sensors, rank in analysis.observable_ranks.items():
        print(f"Observability from {sensors}: rank {rank} of {len(axes)}")
    if not analysis.holdable:
        print("\nNo gain can hold it: the input cannot steer a mode that does not die away.")
        return
    print(f"\nLQR, u = -K z, with Q = diag({listed(analysis.lqr_q)}) and R = {analysis.lqr_r:g}")
    print(f"  continuous: K = {listed(analysis.gain)}")
    print(f"    closed-loop poles: {listed(model.poles(analysis.gain), 5)}")
    print(f"  discrete at {analysis.rig.sample_time:g} s: K = {listed(analysis.discrete_gain)}")
    if analysis.wanted_poles:
        print(
            f"Poles placed at {listed(analysis.wanted_poles)}: K = {listed(facts['placed_gain'])}"
        )


def show_measures(rig: Rig, verdict: Verdict) -> None:
    def row(measures: Measures) -> list[str]:
        fell = measures.fell_at is not None
        never_up = fell and rig.hangs and measures.position.peak <= rig.gauges[0].limit
        cells = [measures.trial, "not up" if never_up else console.number(measures.fell_at, ".2f")]
        for gauge in rig.gauges:
            swing = measures.swings[gauge.key]
            never = swing.settling_time is None and not fell
            cells.append("never" if never else console.number(swing.settling_time, ".2f"))
            cells += (format(value, gauge.form) for value in (swing.overshoot, swing.rms))
        return [*cells, format(measures.effort, form_for(rig.input_limit))]

    headings, units = ["", "fell at"], ["trial", "s"]
    for gauge in rig.gauges:
        headings += f"{gauge.quantity.name} settles", "overshoot", "RMS"
        units += "s", gauge.quantity.unit, gauge.quantity.unit
    rows = [*units, f"{rig.control.unit} RMS".strip()], *map(row, verdict.measures)
    console.table([*headings, "effort"], rows)
    print(
        f"Settled is within {', or '.join(g.quantity.written(g.band) for g in rig.gauges)}, for "
        "good."
    )


def show_gains(rig: Rig, gains: Floats, lqr: Floats | None) -> None:
    """One seed's, whenever its experience has doubled, and at the end."""
    shown = gains[np.diff(np.floor(np.log2(gains[:, 0])), append=np.inf) > 0]
    rows = [[f"{steps:,.0f}", *(f"{k:.5g}" for k in gain)] for steps, *gain in shown.tolist()]
    print("The gain K of u = -K z, as it was learned:")
    console.table(
        ["steps", *rig.axes], rows + ([] if lqr is None else [["LQR", *(f"{k:.5g}" for k in lqr)]])
    )


def show_verdicts(rig: Rig, verdicts: list[Verdict], who: str = "") -> None:
    """One sentence on a run's seeds, or on a named controller."""
    falls, count = [name for verdict in verdicts for name in verdict.falls], verdicts[0].trials
    passed, endured = sum(v.passed for v in verdicts), sum(v.endured for v in verdicts)
    trials = "the trial" if count == 1 else f"all {count} standard trials"
    if who:
        passes = f"passes {trials}" if passed else f"falls in {len(falls)} of {count} trials"
        text = f"{who} {passes}, and {'passes' if endured else 'fails'} the endurance test."
    else:
        text = f"{passed} of {len(verdicts)} seeds pass {trials}, and {endured} the endurance test."
    if falls:
        counts = (f"{name} ({falls.count(name)})" for name in dict.fromkeys(falls))
        text += f" Falls: {', '.join(dict.fromkeys(falls) if who else counts)}."
        if shared := dict.fromkeys(name for v in verdicts for name in v.lqr_fails_too):
            clean = sum(not verdict.faults for verdict in verdicts)
            text += (
                f" LQR fails these too, so they are not held against a seed: {', '.join(shared)}."
                f" {clean} of {len(verdicts)} seeds pass all that LQR passes."
            )
    else:
        text += f" {_rest(rig, verdicts, 'It' if who or len(verdicts) == 1 else 'The worst')}"
    ratios = [verdict.cost_ratio for verdict in verdicts]
    if None not in ratios and set(ratios) != {1}:  # which is the reference beside itself
        most = "at most " * (len(ratios) > 1) + f"{max(ratio or 0 for ratio in ratios):.3g}"
        text += f" Its quadratic cost is {most} times that of {reference_name(rig)}."
    console.labelled("", text, 0)


def _rest(rig: Rig, verdicts: list[Verdict], who: str) -> str:
    """How still those that never fell come to stand."""
    worst = {g: max(verdict.rest(g.key) or 0 for verdict in verdicts) for g in rig.gauges}
    within = " and ".join(g.quantity.written(size, g.form) for g, size in worst.items()) + " RMS"
    force = max(verdict.force_at_rest or 0 for verdict in verdicts)
    within += (
        f", with {rig.control.written(force, form_for(rig.input_limit))} RMS of {rig.control.name}"
    )
    last = f"over the last {rig.duration / 4:g} s"
    if restless := max(len(verdict.restless) for verdict in verdicts):
        trials = f" in {restless} of them" * (verdicts[0].trials > 1)
        text = f"{who} never settles{trials}, and {last} moves by {within}."
    else:
        text = f"{who} settles, and {last} moves by {within}."
    times = [m.angle.settling_time for verdict in verdicts for m in verdict.measures if rig.hangs]
    if times and None not in times:
        text += f" The pole is up for good after {max(time or 0 for time in times):.2f} s at most."
    return text
