"""The model: forces, equations and analysis."""

import re
from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes

from poise.compile import Floats
from poise.control.analysis import Analysis, polynomial
from poise.language import joined, paragraph, series, tr
from poise.plants.derivation import with_powers
from poise.plants.rig import Rig
from poise.reports import charts
from poise.reports.document import Formula, Item, Maths, Plot, Precise, Table, Text
from poise.reports.pendulum.names import axes_of, numbers
from poise.settings import shown

MOST_TERMS = 5  # of a denominator that fits one line


def model(analysis: Analysis) -> list[Item]:
    derivation = analysis.rig.derivation()
    if derivation is None:
        said = Text(tr("The transfer functions of the linear model are"))
        return [said, *_transfer_functions(analysis), *_hardware(analysis.rig)]
    figure, axes = charts.grid(1, 1, 2.5)
    charts.draw(axes[0, 0], derivation.diagram)
    values, symbols = analysis.rig.in_force(), derivation.symbols
    rig = [
        [
            name,
            symbols.get(name, ""),
            shown(values[name]),
            *(tr(t).replace("^2", "²") for t in (note.unit, note.about)),
        ]
        for name, note in analysis.rig.notes()
        if name in values and name != "max_steps"
    ]
    headings = [tr("setting"), tr("symbol"), tr("value"), tr("unit"), tr("meaning")]
    items: list[Item] = [
        Plot("forces", figure, tr(derivation.caption)),
        Table("rig", headings, rig, tr("The rig.")),
    ]
    for text, formulas in derivation.steps:
        items += [Text(tr(text)), *map(Formula, formulas)]
    return [
        *items,
        *_hardware(analysis.rig),
        Text(tr("With the rig's numbers, the transfer functions about upright are")),
        *_transfer_functions(analysis),
    ]


def _transfer_functions(analysis: Analysis) -> list[Item]:
    items: list[Item] = []
    for name, axis in analysis.outputs.items():
        top, bottom = (_terms(side) for side in analysis.model.transfer(axis))
        ratio = rf"\dfrac{{{_words(name)}}}{{{_words(analysis.input)}}}"
        if len(bottom) <= MOST_TERMS:
            items.append(Formula(rf"{ratio} = \dfrac{{{' '.join(top)}}}{{{' '.join(bottom)}}}"))
            continue
        items.append(Formula(rf"{ratio} = \dfrac{{N(s)}}{{D(s)}}"))
        for letter, terms in (("N", top), ("D", bottom)):  # as text, which may take several lines
            items.append(Text(Maths(f"${letter}(s) =$ " + " ".join(f"${{}}{t}$" for t in terms))))
    return items


def _hardware(rig: Rig) -> Iterator[Text]:
    """What stands between the equations and a controller."""
    if rig.control.name == "acceleration" and rig.angles:
        yield Text(
            tr(
                "A servo imposes the acceleration, which is therefore the input. It takes the "
                "place of the first equation."
            )
        )
    if rig.flaws:
        yield Text(
            tr("Every trial also has these flaws of a real rig: {flaws}.", flaws=series(rig.flaws))
        )
    if rig.observed:
        said = tr(
            "So every controller acts behind the same observer. That is a Kalman filter on the "
            "model, which estimates the state from the readings, predicts it through any delay, "
            "and makes up for any dead zone and dry friction."
        )
        yield Text(said)


def _words(name: str) -> str:
    """A user's, with nothing that LaTeX would act on."""
    return r"\text{" + re.sub(r"[^\w\[\]]|_", " ", tr(name)) + "}"


def _terms(coefficients: Floats) -> list[str]:
    latex = re.sub(r"s\^(\d+)", r"s^{\1}", with_powers(polynomial(coefficients, 6)))
    return re.split(" (?=[-+] )", latex.replace(" s", r"\,s"))


def analysis_of(analysis: Analysis) -> list[Item]:
    axes = axes_of(analysis.rig)
    rows = zip(axes, analysis.A.tolist(), analysis.B.tolist(), strict=True)
    matrices = [[name, *map(Precise, (*row, b))] for name, row, b in rows]
    caption = tr(
        "The linear model {model}, {units}from the simulator.",
        model=r"$\dot{z} = A z + B u$",
        units=tr("in SI units and radians, ") * bool(analysis.rig.angles),
    )
    return [
        Table(
            "linear-model",
            [tr("rate of"), *(f"A: {n}" for n in axes), "B"],
            matrices,
            Maths(caption),
        ),
        *[Text(analysis.left_out)] * bool(analysis.left_out),
        _structure(analysis),
        _gains(analysis),
        _poles(analysis),
    ]


def _structure(analysis: Analysis) -> Text:
    unstable, rank = int(np.sum(analysis.poles.real > 0)), analysis.model.controllable_rank()
    sensors = [joined(map(tr, names.split(" and "))) for names in analysis.observable_ranks]
    seen = list(zip(sensors, analysis.observable_ranks.values(), strict=True))
    said = paragraph(
        tr(
            "The poles are {poles}, with {unstable} in the right half-plane.",
            poles=numbers(analysis.poles),
            unstable=unstable,
        ),
        tr(
            "The controllability matrix has rank {rank} of {states}.",
            rank=rank,
            states=len(analysis.B),
        ),
        tr(
            "The observability matrix has rank {ranks}.",
            ranks=tr("; ").join(tr("{rank} from {sensors}", rank=r, sensors=s) for s, r in seen),
        ),
    )
    rows = [
        [tr("states"), len(analysis.B)],
        [tr("unstable poles"), unstable],
        [tr("controllable rank"), rank],
        *([tr("observable rank from {sensors}", sensors=s), r] for s, r in seen),
    ]
    return Text(said, Table("ranks", [tr("quantity"), tr("value")], rows))


def _gains(analysis: Analysis) -> Text:
    time, r = analysis.rig.sample_time, analysis.lqr_r
    said = tr(
        "With $Q$ = diag({q}) and $R$ = {r:g}, the continuous LQR gain of $u = -K z$ is $K$ = "
        "({gain}). "
        "The LQR in this report is the discrete one for {time:g} s: $K$ = ({discrete}).",
        q=numbers(analysis.lqr_q, 4),
        r=r,
        gain=numbers(analysis.gain),
        time=time,
        discrete=numbers(analysis.discrete_gain),
    )
    columns = analysis.lqr_q, analysis.gain.tolist(), analysis.discrete_gain.tolist()
    rows = [[*row, r, time] for row in zip(axes_of(analysis.rig), *columns, strict=True)]
    headings = [tr("state"), "Q", tr("continuous K"), tr("discrete K"), "R", tr("sample time (s)")]
    return Text(Maths(said), Table("lqr", headings, rows))


def _loops(analysis: Analysis) -> dict[str, np.ndarray]:
    return {tr("open loop"): analysis.poles, tr("with LQR"): analysis.model.poles(analysis.gain)}


def draw_poles(panel: Axes, analysis: Analysis) -> None:
    panel.axvline(0, color="#7b8794", linewidth=0.8)
    for (name, poles), marker, style in zip(
        _loops(analysis).items(), "xo", charts.LINES, strict=False
    ):
        panel.plot(
            poles.real, poles.imag, marker, color=style["color"], ms=8, mfc="none", label=name
        )
    panel.set(xlabel=tr("real part (1/s)"), ylabel=tr("imaginary part (rad/s)"))
    panel.margins(0.05, 0.2)
    panel.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False)


def _poles(analysis: Analysis) -> Plot:
    figure, axes = charts.grid(1, 1, 2.3)
    draw_poles(axes[0, 0], analysis)
    rows = [
        [name, p.real, p.imag] for name, poles in _loops(analysis).items() for p in poles.tolist()
    ]
    data = Table("poles", [tr("loop"), tr("real"), tr("imaginary")], rows)
    return Plot("poles", figure, tr("The poles of the plant, and under the continuous LQR."), data)
