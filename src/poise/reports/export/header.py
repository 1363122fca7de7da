"""A policy as one header for C99 or C++, with no heap."""

import logging
import re
import textwrap
from collections.abc import Hashable, Sequence
from math import prod
from numbers import Real
from typing import NamedTuple

import jinja2
import numpy as np

from poise.compile import Array, Floats, Memory
from poise.control.calm import Calm, in_bytes, shortfalls
from poise.control.controllers import Cascade, Saturated, StateFeedback
from poise.control.firmware import guards
from poise.control.observer import observer_for, whole_weights
from poise.domains.labels import as_data, text
from poise.domains.task import Task
from poise.engine.rollout import Policy
from poise.envs.observer import SLIDING, STEEP
from poise.errors import PoiseError
from poise.features.features import Features
from poise.features.grid import Grid
from poise.files.writing import Kind, head
from poise.plants.rig import Rig
from poise.reports.export.geometry import borders, nodes
from poise.settings import Json

SMALL_BOARD = 20_000  # bytes of flash that are left for a table
ORIGIN = "Learned by Poise:"
HEADER = Kind("a C header", ".h", lambda path: head(path).startswith(f"/*\n * {ORIGIN}".encode()))


class Source(NamedTuple):
    """What a header is made from. A table is for a run that has one."""

    task: Task
    origin: list[str]  # sentences
    controller: Policy | None = None
    table: tuple[Features, Floats] | None = None


def rendered(template: str, **fields: object) -> str:
    pages = jinja2.Environment(loader=jinja2.PackageLoader("poise.reports"), trim_blocks=True)
    pages.filters.update(numbers=_numbers, c=_literal, times=_products)
    return pages.get_template(template).render(**fields) + "\n"


def header(source: Source, bits: int | None, name: str) -> str:
    """`name` begins every name in it."""
    task, controller, fields, notes = (
        source.task,
        source.controller,
        Json(),
        source.task.interface(),
    )
    if source.table:
        keys, actions, notes = _interface(task, len(source.table[1]))
        bits = 8 if isinstance(controller, Calm) else bits or 32
        fields = _table(task, *source.table, bits) | {"keys": keys, "actions": actions}
        if (
            task.rig
            and task.rig.observed
            and (size := fields["entries"].size * bits // 8) > SMALL_BOARD
        ):
            logging.getLogger("poise").warning(
                f"Its table takes {size:,} bytes, which is too much for an ATmega328P."
            )
    if isinstance(controller, Saturated):
        controller = controller.controller
    if isinstance(controller, Calm | StateFeedback | Cascade):
        fields["pid" if isinstance(controller, Cascade) else "law"] = controller
    if rig := task.rig:
        fields |= {"wraps": rig.hangs, "axes": len(rig.axes), "limit": rig.input_limit}
        fields["limit"] = getattr(controller, "limit", rig.input_limit)
        stepping, said = _stepping(task, rig)
        fields, notes = fields | stepping, notes + said
    lines = map(_harmless, [f"{ORIGIN} {source.origin[0]}", *source.origin[1:], *notes])
    text = rendered("controller.h", notes=lines, **fields)
    return text.replace("poise_", f"{name}_").replace("POISE_", f"{name.upper()}_")


def _stepping(task: Task, rig: Rig) -> tuple[Json, list[str]]:
    """What `poise_step` needs, and what to say of it."""
    if not rig.has_trials:
        return {}, []
    try:
        task.require()
        observer = observer_for(rig, Memory(1))
    except PoiseError:
        return {}, ["It has no poise_step, because Poise has no observer for this plant."]
    starts, stops = (np.minimum(sizes, 1e30) for sizes in guards(rig))
    names = ", ".join(f"state[{axis}]" for axis in rig.outputs)
    within = ["any size" if size == 1e30 else f"{size:.3g}" for size in (*starts, *stops)]
    said = (
        f"That is poise_act. On a rig, call poise_step with only what the sensors read: {names}. "
        "Its observer uses the rig's model. It returns 0 until the readings are first within "
        f"{', '.join(within[: len(starts)])}; for a reading that is not finite; and from when one "
        f"passes {', '.join(within[len(starts) :])} until poise_reset. An input of 0 stops "
        "nothing that is moving, so brake while poise_is_driving() is 0."
    )
    said += " It swings the pole at once, so stand clear." * rig.hangs
    said += "" if rig.observed else " The trials were made on the true state, with no observer."
    weights, units = whole_weights(observer.expected[:, len(observer.gain) :])
    fields: Json = {"observer": observer, "starts": starts, "stops": stops, "weights": weights}
    fields["per_weight"] = units / observer.per_input
    return fields | {"sliding": SLIDING, "steep": STEEP}, ["", *textwrap.wrap(said, 92)]


def _table(task: Task, table: Features, q: Floats, bits: int) -> Json:
    legal = q != -np.inf
    if not (np.isfinite(q[legal]).all() and legal.any(axis=1).all()):
        raise PoiseError("this table has diverged, so it has no policy to export")
    gaps = shortfalls(q)
    entries = {8: in_bytes(gaps), 16: np.ceil(np.sqrt(gaps) * 65535).astype(int), 32: gaps}[bits]
    mirrored = isinstance(table, Grid) and np.array_equal(entries, entries[::-1, ::-1])
    tilings = (
        [] if task.facts.states else [nodes(table)] if isinstance(table, Grid) else borders(table)
    )
    sizes = [len(axis) for axis in tilings[0]] if tilings else []
    marks = np.concatenate([*(axis for tiling in tilings for axis in tiling), [0.0]])
    return {
        "entries": entries[: (len(q) + 1) // 2] if mirrored else entries,
        "rows": len(q),
        "mirrored": mirrored,
        "index": "int" if q.size < 2**15 else "long",
        "bits": bits,
        "grid": isinstance(table, Grid),
        "tilings": len(tilings),
        "sizes": np.array(sizes),
        "strides": [prod(sizes[axis + 1 :]) for axis in range(len(sizes))],
        "marks": marks,
        "per_width": 1 / np.diff(marks).clip(1e-30),
    }


def _interface(task: Task, rows: int) -> tuple[Floats | None, Floats, list[str]]:
    """The states to search among, if any; what is returned for each action; and that in words."""
    keys, notes = None, task.interface()
    if task.labels:
        states = task.labels.states.values[:rows]
        if (keys := _as_floats(states)) is None:
            notes = ["state[0]: the state's number, which is", *_legend(states)]
        else:
            notes = [f"state: its {keys.shape[1]} number(s), in the problem's own order"]
        notes.append("Returns the action.")
    if task.facts.masked and not task.facts.states:
        raise PoiseError("a C header cannot know which actions this environment allows: export csv")
    actions = _as_floats(task.actions)
    if actions is None or actions.shape[1] > 1:
        notes[-1:] = ["Returns the action's number, which is", *_legend(task.actions)]
        return keys, np.arange(len(task.actions), dtype=float), notes
    return keys, actions[:, 0], notes


def _as_floats(values: Sequence[Hashable]) -> Floats | None:
    """A row for each, if C's floats tell them all apart."""
    rows = [data if isinstance(data := as_data(value), tuple) else (data,) for value in values]
    if not all(
        len(row) == len(rows[0]) > 0 and all(isinstance(n, Real) for n in row) for row in rows
    ):
        return None
    numbers = np.array(rows, float)
    apart = abs(numbers).max() < 1e38 and len(np.unique(numbers.astype("f"), axis=0)) == len(
        set(rows)
    )
    return numbers if apart else None


def _legend(values: Sequence[Hashable]) -> list[str]:
    return [f"  {number} for {ascii(text(value))[1:-1]}" for number, value in enumerate(values)]


def _harmless(line: str) -> str:
    """Without anything that could end a C comment, such as in a map's name."""
    return re.sub(r"[^ -~]|[*?\\]", "_", line)


def _literal(value: float) -> str:
    """A float that is too small for C's type would draw a warning."""
    return f"{np.float32(value * (abs(value) > 1e-37))!s}f"


def _numbers(array: Array) -> str:
    words = map(str if array.dtype.kind == "i" else _literal, array.flat)
    return textwrap.fill(
        ", ".join(words), 98, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False
    )


def _products(factors: Sequence[float], array: str) -> str:
    """Their sum with an array's items. On a small board, each term that is left out counts."""
    terms = [
        f"{array}[{n}]" if np.float32(factor) == 1 else f"{_literal(factor)} * {array}[{n}]"
        for n, factor in enumerate(factors)
        if abs(factor) > 1e-12 * max(map(abs, factors))
    ]
    lines = (" + ".join(terms[n : n + 3]) for n in range(0, len(terms), 3))
    return "\n      + ".join(lines).replace("+ -", "- ") or "0.0f"
