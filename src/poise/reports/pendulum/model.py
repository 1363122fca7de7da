"""The model: forces, equations and analysis."""

import re

import numpy as np
from matplotlib.axes import Axes

from poise.compile import Floats
from poise.control.analysis import Analysis, listed, polynomial
from poise.plants.derivation import with_powers
from poise.reports import charts
from poise.reports.page import Formula, Item, Plot, Precise, Table, Text
from poise.settings import shown


def model(analysis: Analysis) -> list[Item]:
    derivation = analysis.rig.derivation()
    if derivation is None:
        return _transfer_functions(analysis)
    figure, axes = charts.grid(1, 1, 3.8)
    charts.draw(axes[0, 0], derivation.diagram)
    values, symbols = analysis.rig.in_force(), derivation.symbols
    rig = [
        [name, symbols.get(name, ""), shown(values[name]), note.unit, note.about]
        for name, note in analysis.rig.notes()
        if name in values and name != "max_steps"
    ]
    items: list[Item] = [
        Plot("forces", figure, derivation.caption),
        Table("rig", ["setting", "symbol", "value", "unit", "meaning"], rig, "The rig."),
    ]
    for text, formulas in derivation.steps:
        items += [Text(text), *map(Formula, formulas)]
    return [
        *items,
        Text("With the rig's numbers, the transfer functions about upright are"),
        *_transfer_functions(analysis),
    ]


def _transfer_functions(analysis: Analysis) -> list[Item]:
    formulas: list[Item] = []
    for name, axis in analysis.outputs.items():
        top, bottom = (_latex(side) for side in analysis.model.transfer(axis))
        ratio = rf"\dfrac{{{_words(name)}}}{{{_words(analysis.input)}}}"
        formulas.append(Formula(rf"{ratio} = \dfrac{{{top}}}{{{bottom}}}"))
    return formulas


def _words(name: str) -> str:
    """A user's, with nothing that LaTeX would act on."""
    return r"\mathrm{" + re.sub(r"[^\w\[\]]|_", r"\\ ", name) + "}"


def _latex(coefficients: Floats) -> str:
    return with_powers(polynomial(coefficients, 6)).replace(" s", r"\,s")


def analysis_of(analysis: Analysis) -> list[Item]:
    linear, axes = analysis.model, analysis.rig.axes
    rows = zip(axes, analysis.A.tolist(), analysis.B.tolist(), strict=True)
    matrices = [[name, *map(Precise, (*row, b))] for name, row, b in rows]
    unstable, rank = int(np.sum(analysis.poles.real > 0)), linear.controllable_rank()
    observed = "; ".join(f"{r} from {sensors}" for sensors, r in analysis.observable_ranks.items())
    return [
        Table(
            "linear-model",
            ["rate of", *(f"A: {name}" for name in axes), "B"],
            matrices,
            "The linear model z' = A z + B u, "
            f"{'in SI units and radians, ' * bool(analysis.rig.angles)}from the simulator.",
        ),
        *[Text(analysis.left_out)] * bool(analysis.left_out),
        Text(
            f"The poles are {listed(analysis.poles, 5)}, with {unstable} in the right half-plane. "
            f"The controllability matrix has rank {rank} of {len(axes)}. "
            f"The observability matrix has rank {observed}."
        ),
        Text(
            f"With Q = diag({listed(analysis.lqr_q, 4)}) and R = {analysis.lqr_r:g}, the "
            f"continuous LQR gain of u = -K z is K = ({listed(analysis.gain, 5)}). The LQR in this "
            f"report is the discrete one for {analysis.rig.sample_time:g} s: "
            f"K = ({listed(analysis.discrete_gain, 5)})."
        ),
        _poles(analysis),
    ]


def _loops(analysis: Analysis) -> dict[str, np.ndarray]:
    return {"open loop": analysis.poles, "with LQR": analysis.model.poles(analysis.gain)}


def draw_poles(panel: Axes, analysis: Analysis) -> None:
    panel.axvline(0, color="#7b8794", linewidth=0.8)
    for (name, poles), marker, style in zip(
        _loops(analysis).items(), "xo", charts.LINES, strict=False
    ):
        panel.plot(
            poles.real, poles.imag, marker, color=style["color"], ms=8, mfc="none", label=name
        )
    panel.set(xlabel="real part (1/s)", ylabel="imaginary part (rad/s)")
    panel.margins(0.05, 0.2)
    panel.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False)


def _poles(analysis: Analysis) -> Plot:
    figure, axes = charts.grid(1, 1, 2.8)
    draw_poles(axes[0, 0], analysis)
    rows = [
        [name, p.real, p.imag] for name, poles in _loops(analysis).items() for p in poles.tolist()
    ]
    data = Table("poles", ["loop", "real", "imaginary"], rows)
    return Plot("poles", figure, "The poles of the plant, and under the continuous LQR.", data)
