"""A sweep file, checked from end to end before any work starts."""

import hashlib
import json
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import isfinite, prod
from pathlib import Path
from typing import Any, NamedTuple

from poise.api.registry import Algo, open_algo, usual_algo
from poise.api.run import seed_range
from poise.api.setup import Setup
from poise.api.training import as_written
from poise.domains.registry import featured, open_task
from poise.domains.script import script_of
from poise.domains.task import Task
from poise.errors import PoiseError, unknown, whole_number
from poise.files.reading import PathLike
from poise.settings import Given, Json, by_own_names, pairs, plain, shown

KEYS = ("task", "seeds", "seed", "algo", "preset", "steps", "episodes", "trials")
TABLES = ("set", "grid", "search")
MOST_ROWS = 5_000_000
MOST_CONFIGURATIONS = 100_000
PIECE = 32  # seeds

Point = Json  # one value for each swept setting


class Range(NamedTuple):
    low: float
    high: float
    log: bool


@dataclass(frozen=True)
class Plan:
    task: Task
    seeds: range
    fixed: Json
    space: dict[str, list[object] | Range]
    trials: int  # of a search; 0 for a grid

    @property
    def is_plain_data(self) -> bool:
        """Whether the fingerprint covers all of it. It cannot see into a user's own code."""
        named = all(isinstance(self.algo(point), str) for point in self.points)
        return named and not (self.task.own_code or callable(self.task.settings.success))

    def algo(self, point: Point) -> Algo:
        algo: Algo = (self.fixed | point).get("algo", usual_algo(self.task))
        return algo

    def setup(self, point: Point) -> Setup:
        given = by_own_names(self.fixed | point)
        algo, preset = given.pop("algo", usual_algo(self.task)), given.pop("preset", "default")
        try:
            return Setup.from_preset(self.task, algo, str(preset), given)
        except PoiseError as error:
            raise PoiseError(f"at {pairs(point, ', ')}: {error}" if point else error) from None

    @cached_property
    def points(self) -> list[Point]:
        """The whole grid, with the last key varying fastest; or the corners of a search."""
        ends = (axis[:2] if isinstance(axis, Range) else axis for axis in self.space.values())
        return [dict(zip(self.space, values, strict=True)) for values in product(*ends)]

    def check(self) -> None:
        """Refuse any point that cannot run."""
        _ = self.fingerprint

    @cached_property
    def fingerprint(self) -> str:
        """Of all that decides the results, presets included. Taking it checks every point."""
        own = bool(self.task.own_part)  # then the recipe follows code, and no piece is kept anyway
        source = [self.task.name, self.fixed] if own else self.task.plain_source()
        digest = hashlib.sha256(
            json.dumps([source, self.trials, self.seeds, self.space], default=shown).encode()
        )
        for point in self.points:
            setup = self.setup(point)
            try:
                setup.task.check()
                setup.process(self.seeds[:PIECE])
            except PoiseError as error:
                raise PoiseError(f"at {pairs(point, ', ')}: {error}") from None
            digest.update(
                json.dumps(
                    [setup.method.name, None if own else setup.settings],
                    sort_keys=True,
                    default=shown,
                ).encode()
            )
        return digest.hexdigest()


def read_plan(source: PathLike | Given, overrides: Given) -> Plan:
    """From a file, or from a dict with the same keys. A map's path counts from the file."""
    spec = plain(dict(source)) if isinstance(source, Mapping) else as_written(source, {})
    for key in spec:
        if key not in KEYS + TABLES:
            raise unknown("key", key, KEYS + TABLES, "settings go under [set], [grid] or [search]")
        if (key in TABLES) != isinstance(spec[key], dict):
            raise PoiseError(f"{key} must {'be a table' if key in TABLES else 'not be a table'}")
    for key in ("task", "seeds"):
        if key not in spec:
            raise PoiseError(f"a sweep needs {key}")
    if ("grid" in spec) == ("search" in spec):
        raise PoiseError("a sweep needs either [grid] or [search]")

    swept = dict(spec["grid" if "grid" in spec else "search"])
    trials = swept.pop("trials", spec.get("trials")) if "search" in spec else spec.get("trials", 0)
    if "grid" in spec and "trials" in spec:
        raise PoiseError("trials does not apply to a grid")
    if "search" in spec:
        trials = whole_number("trials", trials, 1, MOST_CONFIGURATIONS)
    fixed = {key: spec[key] for key in ("algo", "preset", "steps", "episodes") if key in spec}
    for name in (
        *fixed.keys() & spec.get("set", {}),
        *{*fixed, *spec.get("set", {}), *overrides} & swept.keys(),
    ):
        raise PoiseError(f"{name} is given twice")
    if isinstance(swept.get("algo"), list):
        swept["algo"] = [open_algo(_beside(source, algo)) for algo in swept["algo"]]
    space = dict(_axes(swept, searching=bool(trials)))
    seeds = seed_range(spec["seeds"], spec.get("seed", 0))
    size = prod(2 if isinstance(axis, Range) else len(axis) for axis in space.values())
    if size > MOST_CONFIGURATIONS or (trials or size) * len(seeds) > MOST_ROWS:
        raise PoiseError(
            f"a sweep is limited to {MOST_CONFIGURATIONS:,} configurations and {MOST_ROWS:,} runs"
        )

    fixed |= spec.get("set", {}) | dict(overrides)
    if "algo" in fixed:
        fixed["algo"] = open_algo(_beside(source, fixed["algo"]))
    task = open_task(_beside(source, spec["task"]), fixed)
    task = featured(task, fixed)
    task = task.changed({"success": fixed["success"]} if "success" in fixed else {})
    return Plan(task, seeds, fixed, space, trials)


def _beside(source: PathLike | Given, name: Any) -> Any:
    """A file's path counts from the sweep's own."""
    if not isinstance(name, str) or isinstance(source, Mapping):
        return name
    beside = Path(source).parent / name
    return beside if os.path.isfile((script_of(beside) or (beside,))[0]) else name


def _axes(swept: Given, searching: bool) -> Iterator[tuple[str, list[object] | Range]]:
    if not swept:
        raise PoiseError("the sweep varies nothing")
    for name, axis in swept.items():
        if searching and isinstance(axis, list) and len(axis) == 2 and all(map(_is_number, axis)):
            axis = {"low": axis[0], "high": axis[1]}
        if searching and isinstance(axis, dict):
            yield name, _range(name, axis)
        elif not isinstance(axis, list) or not axis:
            raise PoiseError(f"{name} needs a list with at least one value")
        elif len({shown(value, digits=17) for value in axis}) < len(axis):
            raise PoiseError(f"{name} lists a value twice")
        else:
            yield name, axis


def _range(name: str, given: Given) -> Range:
    for key in given.keys() - Range._fields:
        raise unknown(f"key of {name}", key, Range._fields)
    low, high, log = given.get("low"), given.get("high"), given.get("log", False)
    if not (_is_number(low) and _is_number(high) and low < high and isinstance(log, bool)):  # type: ignore[operator]
        raise PoiseError(f"{name} needs numbers low and high, with low below high")
    if log and given["low"] <= 0:
        raise PoiseError(f"{name} needs a positive low for a log scale")
    return Range(given["low"], given["high"], log)


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and isfinite(value)
