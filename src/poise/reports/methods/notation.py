"""The symbols and numbers of formulas."""

from poise.domains.task import Task
from poise.language import joined, paragraph, tr
from poise.plants.derivation import with_powers
from poise.reports.document import Formula, Item, Maths, Text


def number(value: float) -> str:
    return with_powers(f"{value + 0:.6g}")


def plus(value: float) -> str:
    return f" {'-' if value < 0 else '+'} {number(abs(value))}"


def offset(value: float) -> str:
    return plus(value) * bool(value)


def size(latex: str) -> str:
    """LibreOffice reads a bare bar as a logical or."""
    return rf"\left|{latex}\right|"


def coordinates(task: Task, prime: str = "") -> list[str]:
    """A pendulum's are those of its equations."""
    if not (task.rig and task.rig.angles):
        return [f"z{prime}_{{{axis + 1}}}" for axis in range(len(task.facts.axes))]
    poles, position = len(task.rig.angles), "x" if task.rig.units[0] == 1 else r"\theta"
    letters = [(position, ""), *((r"\varphi", f"_{n + 1}" * (poles > 1)) for n in range(poles))]
    return [
        f"{form}{prime}{index}" for sign, index in letters for form in (sign, rf"\dot{{{sign}}}")
    ]


def notation(task: Task) -> list[Item]:
    symbols = paragraph(
        tr(
            "Below, $s$ is a state, $a$ an action and $r$ a reward, and a prime marks the next "
            "step. Where they appear, $p$ is the share of the budget that is spent, and $N$ "
            "counts visits."
        ),
        tr("The input is $u$.") * bool(task.rig),
        tr("Formulas are in SI units and radians.") * bool(task.rig and task.rig.angles),
    )
    if task.facts.states:
        return [Text(Maths(symbols))]
    axes = list(task.facts.axes)
    if task.rig and task.rig.angles:
        axes[0] = task.rig.gauges[0].quantity.name
    said = tr("The state is made of {axes}:", axes=joined(map(tr, axes)))
    return [Text(Maths(symbols)), Text(said), Formula(f"s = ({', '.join(coordinates(task))})")]
