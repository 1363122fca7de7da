"""Writes the reference pages from the source: python docs/reference/write.py"""

import inspect
import re
import textwrap
from pathlib import Path

import typer

import poise
from poise.api.registry import METHODS
from poise.api.teaching import Episode, Update
from poise.cli.main import app
from poise.domains.registry import TASKS, open_task
from poise.features.settings import TableSettings
from poise.reports.document import Report

NOTICE = "<!-- Written by write.py from the source. Edit that, and not this. -->"
# The names of each section, and the members of each class that are for users.
SECTIONS = {
    "Learning": "train prepare resume load predict episodes updates",
    "Exact answers and scores": "solve policy_values evaluate analyze",
    "Tasks": "Problem MDP Maze generate Changing Balance CartPole SwingUp Rotary Double",
    "Experiments and output": "sweep study report watch export identify shaking open_lab",
    "Looking things up": "catalogue list_settings",
    "Results": "Run Prediction Solution Evaluation Trials Marks Analysis Identification "
    "Sweep Report Update Episode",
    "Errors": "PoiseError Interrupted",
    "Writing a learner": "Agent ValueAgent ValueSettings ExploringSettings setting Traits "
    "AgentSpec Transition Context Values Floats Integers entry state_of largest put inline",
}
MEMBERS = {
    "Problem": "states actions",
    "Run": "q policy table values scores settings steps episodes seconds finished curve curves "
    "checkpoints to_frame gain gains firmware experience average_reward arrays learn save plot",
    "Prediction": "value values exact history errors settings to_frame plot",
    "Solution": "value values q policy score best_return exact history as_dict animate plot",
    "Evaluation": "scores verdicts trials optimum lqr best diagnosis as_dict",
    "Trials": "verdicts responses as_dict",
    "Marks": "score mistakes wrong optimum diagnosis as_dict",
    "Analysis": "A B poles gain discrete_gain system transfer_functions place as_dict plot",
    "Identification": "settings estimates unfixed notes as_dict plot",
    "Sweep": "points winner score rows to_frame report as_dict",
    "Report": "figures tables write",
    "Update": " ".join(Update._fields),
    "Episode": " ".join(Episode._fields),
    "Agent": "memory policy act update foresees",
    "ExploringSettings": "behaviour",
    "Traits": "on_policy bootstraps action_values needs_cells",
    "AgentSpec": "table state_table memory entries actions require_cells",
    "Transition": "state action reward next_state continues done next_action",
    "Context": "age episode progress uniform below normal",
    "Values": "at of add correct",
}
UNEXPORTED = {"Report": Report, "Update": Update, "Episode": Episode}  # they are only returned
CONSTRUCTED = [*SECTIONS["Tasks"].split(), "Traits"]
ALIASES = {
    "Floats": "The type of a NumPy array of floats, for a field of an agent.",
    "Integers": "The type of a NumPy array of whole numbers, for a field of an agent.",
}


def page(title, *parts):
    return "\n\n".join([f"# {title}", NOTICE, *filter(None, parts)]) + "\n"


def table(headings, rows):
    lines = [headings, ["---"] * len(headings), *rows]
    cells = ([" ".join(cell.split()).replace("|", "\\|") for cell in line] for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)


def call(name, function):
    """Without its types, which an editor shows."""
    every = inspect.signature(function).parameters.values()
    shown = (each for each in every if each.name not in ("self", "progress", "on_poll"))
    bare = [each.replace(annotation=each.empty) for each in shown]
    return f"{name}{inspect.Signature(bare)}"


def member(owner, name):
    """A field is explained by its comment, and any other member by its docstring."""
    for base in owner.__mro__:
        if name in vars(base).get("__annotations__", ()) and base.__module__.startswith("poise"):
            note = re.search(rf"\n    {name}: .*# (.*)", inspect.getsource(base))[1]
            return f"`{name}`", f"{note[0].upper()}{note[1:]}."
    value = getattr(owner, name)
    return f"`{call(name, value) if callable(value) else name}`", inspect.getdoc(value)


def entry(name):
    if name in ALIASES:
        return f"### {name}\n\n{ALIASES[name]}"
    value = UNEXPORTED.get(name) or getattr(poise, name)
    parts = [f"### {name}", inspect.getdoc(value)]
    if inspect.isfunction(value) or name in CONSTRUCTED:
        line = textwrap.fill(call(f"poise.{name}", value), 84, subsequent_indent="    ")
        parts.insert(1, f"```text\n{line}\n```")
    if name in MEMBERS:
        parts.append(table(["member", "is"], [member(value, m) for m in MEMBERS[name].split()]))
    return "\n\n".join(parts)


def python():
    sections = (
        "\n\n".join([f"## {title}", *map(entry, names.split())])
        for title, names in SECTIONS.items()
    )
    lead = "Every public name. `**settings` stands for any of [the settings](settings.md)."
    return page("Python names", lead, *sections)


def settings_of(group, leaving=()):
    rows = []
    for name, note in group.notes():
        if name not in leaving:
            default = group.model_fields[name].default
            remarks = [note.about, "an aid" * note.aid, note.needs and f"needs {note.condition}"]
            shown = "" if default is None else f"`{default}`"
            rows.append([f"`{name}`", shown, note.unit, "; ".join(filter(None, remarks))])
    return table(["setting", "default", "unit", "meaning"], rows) if rows else "It has no others."


def settings():
    usual = METHODS["q-learning"]
    shared, common = usual.settings.model_fields, open_task("cliff").Own.model_fields
    parts = [
        "Give a setting as a keyword in Python, as `--set NAME=VALUE`, or in a `--config` file. "
        "A preset replaces many of these defaults: `poise list TASK --algo NAME` shows the values "
        "that a run would use.",
        "## The budget",
        settings_of(usual.budget),
        "## Tables for continuous states",
        settings_of(TableSettings),
        "## Tasks",
        "Every task has these.",
        settings_of(open_task("cliff").Own),
    ]
    seen = {}
    for name, (_, about) in TASKS.items():
        task = open_task(name)
        parts += [f"### {name}", f"{about[0].upper()}{about[1:]}."]
        for group, what in ((task.Own, "settings"), (task.Aids, "aids")):
            if group.model_fields.keys() - common.keys():
                first = seen.setdefault(text := settings_of(group, common), name)
                parts.append(text if first == name else f"Its {what} are those of `{first}`.")
    parts += ["## Learners", "A learner has those settings of Q-learning that apply to it."]
    for method in METHODS.values():
        own = settings_of(method.settings, () if method is usual else shared)
        parts += [f"### {method.name}", f"{method.about[0].upper()}{method.about[1:]}.", own]
    return page("Settings", *parts)


def spelled(parameter):
    is_option = parameter.opts[0].startswith("-")
    return " ".join(parameter.opts) if is_option else parameter.metavar or parameter.name.upper()


def commands():
    parts = []
    for name, command in typer.main.get_command(app).commands.items():
        rows = [[f"`{spelled(each)}`", each.help or ""] for each in command.params]
        parts += [f"## poise {name}", inspect.cleandoc(command.help), table(["give", "for"], rows)]
    return page("Commands", "`poise COMMAND --help` prints the same, with the defaults.", *parts)


PAGES = {"python.md": python, "settings.md": settings, "commands.md": commands}

if __name__ == "__main__":
    for file, text in PAGES.items():
        Path(__file__).with_name(file).write_text(text(), encoding="utf-8", newline="\n")
