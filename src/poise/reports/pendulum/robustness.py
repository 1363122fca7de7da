"""What each controller survives."""

import numpy as np
from matplotlib.ticker import NullFormatter

from poise.evaluation.comparison import Findings
from poise.evaluation.robustness import MAP_SHARE, ladders, map_axes
from poise.plants.rig import Rig
from poise.reports import charts
from poise.reports.page import Item, Plot, Table


def _labels(rig: Rig) -> dict[str, str]:
    poles = {"shortest_pole": "shortest pole (times)", "longest_pole": "longest pole (times)"}
    labels = {gauge.key: f"initial {gauge.quantity}" for gauge in rig.gauges}
    return (
        labels | {"push": str(rig.control._replace(name="push"))} | (poles if rig.longer(2) else {})
    )


def robustness(findings: list[Findings]) -> list[Item]:
    labels = _labels(findings[0].rig)
    tops = ladders(findings[0].entrant.benches[0])
    rows = [[f.name, *(float(np.median(f.margin(name))) for name in labels)] for f in findings]
    rows.append(["the hardest tried", *(float(tops[name][-1]) for name in labels)])
    rig = findings[0].rig
    caption = (
        f"The largest disturbance that each controller survives for {rig.duration:g} s, in both "
        "directions, along with every smaller one of about 60; the median over seeds. A push lasts "
        f"{rig.duration / 200:g} s."
    )
    return [
        Table("margins", ["controller", *labels.values()], rows, caption),
        _margins(findings),
        *([_recoveries(findings)] if len(rig.gauges) > 1 else []),
    ]


def _margins(findings: list[Findings]) -> Plot:
    labels = _labels(findings[0].rig)
    figure, axes = charts.grid(1, len(labels), 0.33 * len(findings) + 1.1, sharey=True)
    for panel, (name, label) in zip(axes[0], labels.items(), strict=True):
        for place, found in enumerate(findings):
            values = found.margin(name)
            panel.plot(values, [place] * len(values), "|", color="#7b8794", ms=11)
            panel.plot(np.median(values), place, "o", color="#102a43", ms=5)
        panel.set_xlabel(charts.literal(label), fontsize=9)
        if name.endswith("pole"):
            panel.set_xscale("log", base=2)
            panel.xaxis.set(major_formatter="{x:.2g}", minor_formatter=NullFormatter())
        else:
            panel.set_xlim(0, 1.08 * panel.get_xlim()[1])
    axes[0, 0].set_yticks(range(len(findings)), [charts.literal(found.name) for found in findings])
    axes[0, 0].set_ylim(len(findings) - 0.5, -0.5)
    rows = [
        [found.name, place, *(margins[name] for name in labels)]
        for found in findings
        for place, margins in enumerate(found.margins)
    ]
    data = Table("", ["controller", "seed's place", *labels.values()], rows)
    return Plot(
        "margins-by-seed", figure, "The same for each seed (bars), and the median (dot).", data
    )


def _recoveries(findings: list[Findings]) -> Plot:
    across, up, *_ = _labels(findings[0].rig).values()
    duration = MAP_SHARE * findings[0].rig.duration
    positions, angles = map_axes(findings[0].entrant.benches[0])
    titles = [f"{found.name}: {found.recovered.mean():.0%}" for found in findings]
    figure, axes = charts.panels(titles, 4, 2.2, sharex=True, sharey=True)
    for panel, found in zip(axes, findings, strict=True):
        shading = panel.pcolormesh(
            positions, angles, 100 * found.recovered, cmap="Blues", vmin=0, vmax=100
        )
        shading.set_rasterized(True)
        panel.grid(False)
    figure.supxlabel(charts.literal(across), fontsize=10)
    figure.supylabel(charts.literal(up), fontsize=10)
    figure.colorbar(shading, ax=axes, label="seeds that recover (%)", aspect=30)
    rows = [
        [found.name, position, angle, float(found.recovered[row, column])]
        for found in findings
        for row, angle in enumerate(angles.round(6).tolist())
        for column, position in enumerate(positions.round(6).tolist())
    ]
    data = Table("", ["controller", across, up, "share recovered"], rows)
    caption = (
        f"The starts, at rest, from which the plant does not fall within {duration:g} s. "
        "Each title gives the share of the map."
    )
    return Plot("recovery-map", figure, caption, data)
