"""Everything that defines a run: from a task, a preset and a user's settings to checked groups."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from poise.api.registry import ALGORITHMS
from poise.compiled import Memory
from poise.engine.budget import limits
from poise.engine.training import Training, declare
from poise.errors import PoiseError, unknown
from poise.learners.settings import Blueprint
from poise.settings import Settings
from poise.tables.settings import TableSettings
from poise.tables.table import States, Table
from poise.tasks.task import PRESETS, Task

# Giving the first setting withdraws a preset's values for the others.
RIVALS = {
    "steps": ("episodes", "patience"),
    "episodes": ("steps", "patience"),
    "bins": ("edges",),
    "ranges": ("edges",),
}


@dataclass(frozen=True)
class Setup:
    task: Task
    algo: str
    preset: str
    coaching: Any
    layout: Any  # of the table
    learner: Any
    budget: Settings

    @classmethod
    def from_preset(cls, task: Task, algo: str, preset: str, given: Mapping[str, Any]) -> "Setup":
        if preset not in PRESETS:
            raise unknown("preset", preset, PRESETS)
        defaults = task.changed(given).preset(preset, algo)
        return cls.resolve(task, algo, preset, defaults | task.given(), given)

    @classmethod
    def resolve(
        cls, task: Task, algo: str, preset: str, base: Mapping[str, Any], given: Mapping[str, Any]
    ) -> "Setup":
        if algo not in ALGORITHMS:
            raise unknown("learner", algo, ALGORITHMS)
        withdrawn = {rival for name in given for rival in RIVALS.get(name, ())}
        values = {name: base[name] for name in base.keys() - withdrawn} | dict(given)
        task = task.changed(values)
        setup = cls(
            task.changed({"max_steps": task.max_steps}),
            algo,
            preset,
            task.Coaching.pick(values),
            (Settings if task.states else TableSettings).pick(values),
            ALGORITHMS[algo].settings.pick(values),
            ALGORITHMS[algo].budget.pick(values),
        )
        setup._refuse_strays(given)
        return setup

    def changed(self, given: Mapping[str, Any]) -> "Setup":
        return self.resolve(self.task, self.algo, self.preset, self.settings, given)

    @property
    def groups(self) -> dict[str, Settings]:
        return {
            "task": self.task.settings,
            "coaching": self.coaching,
            "table": self.layout,
            "learner": self.learner,
            "budget": self.budget,
        }

    @property
    def settings(self) -> dict[str, Any]:
        return {k: v for group in self.groups.values() for k, v in group.in_force().items()}

    @property
    def aids(self) -> dict[str, Any]:
        return {k: v for group in self.groups.values() for k, v in group.aids().items()}

    @property
    def method(self) -> dict[str, Any]:
        """The settings that are neither aids, on or off, nor a schedule that stays constant."""
        notes = {name: note for group in self.groups.values() for name, note in group.notes()}
        return {k: v for k, v in self.settings.items() if not notes[k].aid and v != "constant"}

    @cached_property
    def table(self) -> Table:
        table: Table = (
            States(self.task.states) if self.task.states else self.layout.build(self.task.axes)
        )
        return table

    @property
    def actions(self) -> tuple[Any, ...]:
        return self.task.actions(self.coaching)

    @property
    def corners(self) -> int:
        """How many entries share one state."""
        return len(self.table.locate(self.task.origin)[0])

    def training(self, seeds: range) -> Training:
        task, memory, algorithm = self.task, Memory(len(seeds)), ALGORITHMS[self.algo]
        mirrored = self.settings.get("mirror")
        if mirrored and not (task.symmetric(self.coaching) and self.layout.symmetric()):
            raise PoiseError("mirror needs a task, table and actions that are symmetric about 0")
        sizes = self.table.entries(), len(self.actions), self.corners, len(task.axes)
        agent = algorithm.agent(self.learner, Blueprint(memory, *sizes, task.drives(self.coaching)))
        declare(memory, len(task.axes), task.states, self.corners)
        dynamics = task.coached(memory, self.coaching, self.learner.discount)
        budget = limits(self.budget, task.max_steps)
        return algorithm.training(dynamics, self.table, agent, self.learner, budget, memory, seeds)

    def _refuse_strays(self, given: Mapping[str, Any]) -> None:
        notes = {
            name: (group, note) for group in self.groups.values() for name, note in group.notes()
        }
        for name in given:
            if name not in notes:
                hint = f"{self.algo} on {self.task.name} has none such; `poise list TASK` shows all"
                raise unknown("setting", name, notes, hint)
            if name in ALGORITHMS[self.algo].ignores:
                raise PoiseError(f"{name} does not apply to {self.algo}")
            group, note = notes[name]
            if not group.applies(note):
                raise PoiseError(f"{name} does not apply here: it needs {note.condition}")
