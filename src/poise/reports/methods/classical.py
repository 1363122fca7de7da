"""The laws of the classical controllers, with their numbers. LQR's gain is in the analysis."""

from poise.control.controllers import Cascade, EnergyControl
from poise.evaluation.comparison import Entrant
from poise.language import tr
from poise.reports.document import Formula, Item, Maths, Text
from poise.reports.methods.notation import coordinates, number, plus, size


def laws(entrant: Entrant) -> list[Item]:
    bench = entrant.benches[0]
    match bench.controller, coordinates(bench.task):
        case Cascade((p, i, d), (p2, i2, d2), lean), (x, speed, angle, spin):
            said = tr(
                "PID is a cascade. The outer loop asks for a lean $w$, of at most {most} either "
                "way, and the inner loop holds it. $I$ is an integral over time, which rests while "
                "its loop is saturated.",
                most=f"${number(lean)}$",
            )
            lines = [
                rf"w = {number(p)}\,{x}{plus(i)}\,I({x}){plus(d)}\,{speed}",
                rf"u = {number(p2)}\,(w - {angle}){plus(i2)}\,I(w - {angle}){plus(-d2)}\,{spin}",
            ]
        case EnergyControl(_, falling, swing, spring, damping, mass, within), (
            x,
            speed,
            angle,
            spin,
        ):
            near = (
                f"${size(angle)} < {number(within)}$",
                f"${size(spin)} < {number(2 * falling * within)}$",
            )
            said = tr(
                "Energy control hands over to LQR while {near} and {slow}. Elsewhere it pumps in "
                "the energy $E$ that is lacking, where sat limits a number to one either way:",
                near=near[0],
                slow=near[1],
            )
            lines = [
                rf"E = 1 - \cos({angle}){plus(-0.5 / falling**2)}\,{{{spin}}}^2",
                rf"w = \mathrm{{sat}}(8\,E)\,\mathrm{{sign}}({spin}\,\cos({angle}))",
                rf"u = {number(mass * swing)}\,w{plus(-mass * spring)}\,{x}"
                rf"{plus(-mass * damping)}\,{speed}",
            ]
        case _:
            return []
    return [Text(Maths(said)), *map(Formula, lines)]
