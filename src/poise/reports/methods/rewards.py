"""What a learner is paid on a plant, as formulas."""

from math import inf, pi

from poise.domains.task import Task
from poise.language import paragraph, tr
from poise.plants.rig import Rig
from poise.reports.document import Formula, Item, Maths, Text
from poise.reports.methods.notation import coordinates, number, size
from poise.settings import Given


def rewards(task: Task, settings: Given) -> list[Item]:
    if (rig := task.rig) is None:
        return []
    now, then = coordinates(task), coordinates(task, "'")
    if "lqr_q" in settings:
        weights = zip([*settings["lqr_q"], settings["lqr_r"]], [*now, "u"], strict=True)
        terms = " + ".join(rf"{number(weight)}\,{{{z}}}^2" for weight, z in weights if weight)
        return [_said(tr("With $z$ for the state, a step costs")), Formula(f"c(z, u) = {terms}")]
    limits = (
        f"${size(z)} > {number(b)}$" for z, b in zip(then, rig.bounds, strict=True) if b < inf
    )
    fall, others = "-1", ["r = 0"]
    if settings["shaping"] and rig.angles:
        fall, others = _shaped(rig, settings, now, then)
    elif settings["shaping"]:
        costs = [(settings["state_cost"], z, b) for z, b in zip(then, rig.bounds, strict=True)]
        others = ["r = -c", f"c = {_sum(*costs, (settings['force_cost'], 'u', rig.input_limit))}"]
    said = tr(
        "A step falls if {limits}. Then {fall}.",
        limits=tr(" or ").join(limits),
        fall=f"$r = {fall}$",
    )
    if rig.hangs and not settings["shaping"]:
        up = f"${size(then[2])} \\leq {number(rig.limits[2])}$"
        said = paragraph(said, tr("A step that ends upright, with {up}, pays $r = 1$.", up=up))
    levels = ", ".join(number(share * rig.input_limit) for share in settings["force_levels"])
    actions = tr("The actions are {levels}.", levels=rf"$u \in \{{{levels}\}}$")
    return [_said(paragraph(actions, said, tr("Any other step pays"))), *map(Formula, others)]


def _shaped(rig: Rig, settings: Given, now: list[str], then: list[str]) -> tuple[str, list[str]]:
    """At a fall, and else."""
    reach, lean = rig.bounds[0], min(rig.bounds[2], pi)
    position = rf"{number(settings['position_cost'])}\,\sqrt{{{size(then[0])} / {number(reach)}}}"
    angles = ((settings["angle_cost"], then[axis], lean) for axis in rig.angles)
    cost = f"c = {position} + {_sum(*angles, (settings['force_cost'], 'u', rig.input_limit))}"
    if not settings["potential"]:
        return "-1", ["r = -c", cost]

    def ahead(axis: int, kind: str, limit: float) -> tuple[float, str, float]:
        time = number(settings[f"{kind}_lookahead"])
        return settings["potential"], rf"{now[axis]} + {time}\,{now[axis + 1]}", limit

    depth = _sum(ahead(0, "position", reach), *(ahead(n, "angle", lean) for n in rig.angles))
    return "-1 + D(s)", [r"r = -c + D(s) - \gamma\,D(s')", cost, f"D(s) = {depth}"]


def _sum(*terms: tuple[float, str, float]) -> str:
    """Of weights times sizes, each as a share of its limit."""
    return " + ".join(
        rf"{number(weight)}\,\frac{{{size(term)}}}{{{number(limit)}}}"
        for weight, term, limit in terms
        if limit < inf
    )


def _said(words: str) -> Text:
    return Text(Maths(words))
