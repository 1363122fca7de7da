"""What each controller survives."""

import numpy as np
from matplotlib.ticker import NullFormatter

from poise.evaluation.comparison import Findings
from poise.evaluation.robustness import MAP_SHARE, StartMap, ladders
from poise.language import tr
from poise.plants.rig import Rig
from poise.reports import charts
from poise.reports.document import Item, Plot, Table
from poise.reports.pendulum.names import named


def _labels(rig: Rig) -> dict[str, str]:
    labels = {
        g.key: tr("initial {quantity}", quantity=named(g.quantity))
        for g in rig.gauges[: 1 if rig.hangs else None]
    }
    labels["push"] = str(named(rig.control._replace(name="push")))
    poles = {
        "shortest_pole": tr("shortest pole (times)"),
        "longest_pole": tr("longest pole (times)"),
    }
    return labels | (poles if rig.longer(2) else {})


def robustness(findings: list[Findings]) -> list[Item]:
    labels, plane = _labels(findings[0].rig), findings[0].plane
    tops = ladders(findings[0].entrant.benches[0])
    rows = [
        [
            *(f.name, *(float(np.median(f.margin(name))) for name in labels)),
            100 * float(f.recovered.mean()) if plane else np.nan,
        ]
        for f in findings
    ]
    rows.append([tr("the hardest tried"), *(float(tops[name][-1]) for name in labels), np.nan])
    caption = tr(
        "The largest disturbance that each controller survives, in both directions, along with "
        "every smaller one that was tried; the median over seeds. Times are as in the standard "
        "trials."
    )
    headings = [tr("controller"), *labels.values(), tr("share of the map (%)")]
    return [
        Table("margins", headings, rows, caption).without_blanks(),
        _margins(findings),
        *([_recoveries(findings, plane)] if plane else []),
    ]


def _margins(findings: list[Findings]) -> Plot:
    labels = _labels(findings[0].rig)
    figure, axes = charts.panels([""] * len(labels), 3, 0.19 * len(findings) + 0.55, sharey=True)
    for panel, (name, label) in zip(axes, labels.items(), strict=True):
        for place, found in enumerate(findings):
            values = found.margin(name)
            panel.plot(values, [place] * len(values), "|", color="#7b8794", ms=9)
            panel.plot(np.median(values), place, "o", color="#102a43", ms=4)
        panel.set_xlabel(charts.literal(label, 24))
        if name.endswith("pole"):
            panel.set_xscale("log", base=2)
            panel.xaxis.set(major_formatter="{x:.2g}", minor_formatter=NullFormatter())
        else:
            panel.set_xlim(0, 1.08 * panel.get_xlim()[1])
    axes[0].set_yticks(range(len(findings)), [charts.literal(f.name, 24) for f in findings])
    axes[0].set_ylim(len(findings) - 0.5, -0.5)
    rows = [
        [found.name, place, *values]
        for found in findings
        for place, values in enumerate(np.transpose(list(map(found.margin, labels))).tolist())
    ]
    data = Table("", [tr("controller"), tr("seed's place"), *labels.values()], rows)
    caption = tr("The largest disturbances that each seed survives (bars), and the median (dot).")
    return Plot("margins-by-seed", figure, caption, data)


def _recoveries(findings: list[Findings], plane: StartMap) -> Plot:
    rig, quantity = findings[0].rig, named(plane.gauge.quantity)
    rate = named(rig.quantity(plane.rates[0]))
    across, up = (tr("initial {quantity}", quantity=each) for each in (quantity, rate))
    sizes, rates = plane.axes[0] * quantity.per_si, plane.axes[1] * rate.per_si
    titles = [f"{found.name}: {found.recovered.mean():.0%}" for found in findings]
    figure, axes = charts.panels(
        titles, 3, 1.5 if len(findings) > 2 else 2.2, sharex=True, sharey=True
    )
    for panel, found in zip(axes, findings, strict=True):
        shading = panel.pcolormesh(
            sizes, rates, 100 * found.recovered, cmap="Blues", vmin=0, vmax=100, rasterized=True
        )
        panel.grid(False)
    figure.supxlabel(charts.literal(across))
    figure.supylabel(charts.literal(up))
    figure.colorbar(shading, ax=axes, label=tr("seeds that recover (%)"), aspect=30)
    duration = MAP_SHARE * rig.duration
    rows = [
        [found.name, sizes[column].item(), rates[row].item(), float(share), duration]
        for found in findings
        for (row, column), share in np.ndenumerate(found.recovered)
    ]
    data = Table(
        "", [tr("controller"), across, up, tr("share recovered"), tr("duration (s)")], rows
    )
    caption = tr(
        "The starts from which the plant does not fall within {duration:g} s, with all else at "
        "zero. Each title gives the share of the map.",
        duration=duration,
    )
    return Plot("recovery-map", figure, caption, data)
