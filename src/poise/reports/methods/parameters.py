"""The first and last lines of a learner's pseudocode: its numbers, and its aids."""

from poise.language import tr
from poise.reports.methods.notation import number, offset
from poise.settings import Given

SYMBOLS = {
    "discount": r"\gamma",
    "step_size": r"\alpha",
    "epsilon": r"\varepsilon",
    "temperature": r"\tau",
    "bonus": "c",
    "trace_decay": r"\lambda",
    "advantage": r"\eta",
    "n_steps": "n",
    "planning_steps": "n_p",
    "kappa": r"\kappa",
    "average_rate": r"\beta",
    "actor_rate": r"\alpha_H",
    "critic_rate": r"\alpha_V",
    "actor_decay": r"\lambda_H",
    "critic_decay": r"\lambda_V",
    "baseline_step_size": r"\alpha_V",
    "sweeps": "n_p",
    "random_episodes": "n_0",
    "replan_every": "n_r",
    "excitation": r"\sigma",
}
UNUSED = {"trace_decay": 0, "advantage": 0, "n_steps": 1}  # no line has the symbol then


def parameters(settings: Given) -> list[str]:
    given = (name for name in SYMBOLS if settings.get(name, None) not in (None, UNUSED.get(name)))
    values = (f"${SYMBOLS[name]} = {scheduled(name, settings)}$" for name in given)
    return [tr("Given {values}", values=tr("; ").join(values))]


def scheduled(name: str, settings: Given) -> str:
    first, last = settings[name], settings.get(f"{name}_end")
    match settings.get(f"{name}_schedule", "exponential" if last else "constant"):
        case "linear":
            return rf"{number(first - (last or 0))}\,(1 - p){offset(last or 0)}"
        case "quadratic":
            return rf"{number(first - (last or 0))}\,{{(1 - p)}}^2{offset(last or 0)}"
        case "exponential":
            return rf"{number(first)} \cdot {number(last / first if last else 0.01)}^p"
        case "per-visit":
            return rf"{number(first)} / N^{{{number(settings[f'{name}_power'])}}}"
    return number(first)


def remarks(settings: Given) -> list[str]:
    """On what is in force, and would clutter the loop."""
    said = {
        "trace_length": tr("A trace lasts {trace_length} steps."),
        "random_first_action": tr("An episode's first action is random."),
        "adaptive_steps": tr("Each entry's step size shrinks as far as its errors are noise."),
        "centering": tr("From time to time the whole table is shifted by its common error."),
        "ideal_rig": tr("It learns on the ideal rig, from the true state."),
        "mirror": tr("Each step is also learned with left and right swapped."),
        "calm": tr(
            "Near rest, the finished controller acts by the linear law that fits the table."
        ),
    }
    lines = [words.format_map(settings) for name, words in said.items() if settings.get(name)]
    if settings.get("hold", 1) > 1:
        lines.append(tr("In training, an action lasts {hold} samples.", hold=settings["hold"]))
    return lines
