"""Everything that defines a run: from a task, a preset and a user's settings to checked groups."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from poise.agents.settings import AgentSpec
from poise.api.registry import Algorithm, algorithm_named, algorithm_of
from poise.compile import Memory
from poise.domains.balance.task import BalanceTask
from poise.domains.task import PRESETS, Task
from poise.engine.budget import limits
from poise.engine.training import Training, declare
from poise.errors import PoiseError, unknown
from poise.features.features import States, Table
from poise.features.settings import TableSettings
from poise.recipes.finite import FACTS
from poise.settings import Settings, plain

# Giving the first setting withdraws a preset's values for the others.
RIVALS = {
    "steps": ("episodes", "patience"),
    "episodes": ("steps", "patience"),
    "bins": ("edges",),
    "ranges": ("edges",),
    "initial_value": ("largest_reward",),
}
# A table that has begun cannot follow these to other values.
SET_AT_THE_START = ("force_levels", "trace_length", "mirror")


@dataclass(frozen=True)
class Setup:
    task: Task
    algo: str
    algorithm: Algorithm
    preset: str
    aid_settings: Any
    layout: Any  # of the table
    learner: Any
    budget: Settings

    @classmethod
    def from_preset(cls, task: Task, algo: Any, preset: str, given: Mapping[str, Any]) -> "Setup":
        if preset not in PRESETS:
            raise unknown("preset", preset, PRESETS)
        name, algorithm = algorithm_of(algo)
        defaults = task.changed(given).preset(preset, algorithm.like or name, given)
        for fact in given.keys() & FACTS - defaults.keys():
            if fact in task.AidSettings.model_fields:
                raise PoiseError(
                    f"{fact} does not apply: the {preset} preset of {name} has no use for it"
                )
        return cls.resolve(task, name, algorithm, preset, defaults | task.given(), given)

    @classmethod
    def resolve(
        cls,
        task: Task,
        algo: str,
        algorithm: Algorithm,
        preset: str,
        base: Mapping[str, Any],
        given: Mapping[str, Any],
    ) -> "Setup":
        withdrawn = {rival for name in given for rival in RIVALS.get(name, ())}
        values = {name: base[name] for name in base.keys() - withdrawn} | dict(given)
        task = task.changed(values)
        setup = cls(
            task.changed(task.pinned()),
            algo,
            algorithm,
            preset,
            task.AidSettings.pick(values),
            (Settings if task.states else TableSettings).pick(values),
            algorithm.settings.pick(values),
            algorithm.budget.pick(values),
        )
        setup._refuse_strays(given)
        return setup

    def changed(self, given: Mapping[str, Any]) -> "Setup":
        """What the preset chose for the old task follows the new one, if the table allows."""
        tasks = [self.task, self.task.changed(given)]
        if self.task.max_steps == self.task.own_limit() and "max_steps" not in given:
            tasks[1] = tasks[1].limited(tasks[1].own_limit())
        old, new = (
            {"max_steps": task.max_steps}
            | plain(task.preset(self.preset, self.algorithm.like or self.algo, {}))
            for task in tasks
        )
        fixed = {*type(self.layout).model_fields, *SET_AT_THE_START}
        chosen = {name for name, value in self.settings.items() if old.get(name, value) == value}
        kept = {name for name, value in self.settings.items() if name not in chosen}
        kept |= {rival for name in kept for rival in RIVALS.get(name, ())}
        moved = {name for name in {*old, *new} - fixed - kept if old.get(name) != new.get(name)}
        base = {name: value for name, value in self.settings.items() if name not in moved}
        base |= {name: new[name] for name in moved & new.keys()}
        if "episodes" in self.settings:
            base.pop("steps", None)
        return self.resolve(self.task, self.algo, self.algorithm, self.preset, base, given)

    def __reduce__(self) -> tuple[Any, ...]:
        """A user's rule has to be made a part again in the process that unpickles it."""
        return _unpickled, (self.task, self.algorithm.rule or self.algo, self.preset, self.settings)

    @property
    def groups(self) -> dict[str, Settings]:
        return {
            "task": self.task.settings,
            "coaching": self.aid_settings,
            "table": self.layout,
            "learner": self.learner,
            "budget": self.budget,
        }

    @cached_property
    def settings(self) -> dict[str, Any]:
        return {k: v for group in self.groups.values() for k, v in group.in_force().items()}

    @property
    def usual(self) -> dict[str, Any]:
        """The settings that the default preset has for this task and learner."""
        recipe = self.task.preset("default", self.algorithm.like or self.algo, {})
        base = recipe | self.task.given()
        return self.resolve(self.task, self.algo, self.algorithm, "default", base, {}).settings

    @property
    def aids(self) -> dict[str, Any]:
        return {k: v for group in self.groups.values() for k, v in group.aids().items()}

    @property
    def method(self) -> dict[str, Any]:
        """The settings that are neither aids, on or off, nor the plainest choice."""
        notes = {name: note for group in self.groups.values() for name, note in group.notes()}
        return {
            k: v
            for k, v in self.settings.items()
            if not notes[k].aid and v not in ("constant", "epsilon-greedy")
        }

    @cached_property
    def table(self) -> Table:
        if self.task.states:
            return States(self.task.states)
        if not (self.layout.ranges or self.layout.edges):
            self.task.need_ranges()
        table: Table = self.layout.build(self.task.axes)
        return table

    @property
    def actions(self) -> tuple[Any, ...]:
        return self.task.actions(self.aid_settings)

    @cached_property
    def corners(self) -> int:
        """How many entries share one state."""
        return len(self.table.locate(self.task.origin)[0])

    def training(self, seeds: range) -> Training:
        task, memory, algorithm = self.task, Memory(len(seeds)), self.algorithm
        if isinstance(task, BalanceTask) and self.algo in task.rig.unfit:
            raise PoiseError(
                f"{self.algo} cannot do {task.name}: its model is linear, and this is far from it"
            )
        mirrored = self.settings.get("mirror")
        if mirrored and not (task.symmetric(self.aid_settings) and self.layout.symmetric()):
            raise PoiseError("mirror needs a task, table and actions that are symmetric about 0")
        budget = limits(self.budget, task.max_steps)
        sizes = len(self.actions), self.corners, budget.episode_steps, task.branching
        plan = AgentSpec(memory, self.table, *sizes, task.drives(self.aid_settings))
        agent = algorithm.agent(self.learner, plan)
        declare(memory, len(task.axes), task.states, self.corners)
        dynamics = task.coached(memory, self.aid_settings, self.learner.discount)
        training = algorithm.training(
            dynamics, self.table, agent, self.learner, budget, memory, seeds
        )
        training.serial = task.serial
        return training

    def _refuse_strays(self, given: Mapping[str, Any]) -> None:
        notes = {
            name: (group, note) for group in self.groups.values() for name, note in group.notes()
        }
        for name in given:
            if name not in notes:
                hint = f"{self.algo} on {self.task.name} has none such; `poise list TASK` shows all"
                raise unknown("setting", name, notes, hint)
            if name in self.algorithm.ignores:
                raise PoiseError(f"{name} does not apply to {self.algo}")
            group, note = notes[name]
            if not group.applies(note):
                raise PoiseError(f"{name} does not apply here: it needs {note.condition}")


def _unpickled(task: Task, algo: Any, preset: str, settings: Mapping[str, Any]) -> Setup:
    learner = (algo, algorithm_named(algo)) if isinstance(algo, str) else algorithm_of(algo)
    return Setup.resolve(task, *learner, preset, {}, settings)
