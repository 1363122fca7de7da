"""Everything that defines a run: from a task, a preset and a user's settings to checked groups."""

from dataclasses import dataclass
from functools import cached_property
from typing import cast

from poise.agents.agent import AgentSpec
from poise.agents.masks import Masking, Masks, Unmasked
from poise.api.registry import METHODS, Algo, method_of
from poise.compile import Floats, Memory
from poise.compile.vectors import vectors
from poise.domains.task import PRESETS, Task
from poise.engine.budget import limits
from poise.engine.method import Method
from poise.engine.process import Job, Process
from poise.envs.wrappers import Levels
from poise.errors import PoiseError, unknown
from poise.features.features import Features, States
from poise.features.quadratic import Quadratic
from poise.features.settings import TableSettings
from poise.keywords import OPTIONS
from poise.recipes.finite import FACTS
from poise.recipes.learners import adjusted
from poise.settings import ALIASES, Given, Json, Settings, plain

# Giving the first setting withdraws a preset's values for the others.
RIVALS = {
    "steps": ("episodes", "patience"),
    "episodes": ("steps", "patience"),
    "n_steps": ("trace_decay", "trace_length"),
    "bins": ("edges",),
    "ranges": ("edges",),
    "initial_value": ("largest_reward",),
}
TAKEN = {*OPTIONS, *ALIASES}
# A table that has begun cannot follow these to other values.
SET_AT_THE_START = (
    "force_levels",
    "model_features",
    "trace_length",
    "mirror",
    *TableSettings.model_fields,
)


def recipe_for(task: Task, preset: str, method: Method, given: Given) -> Json:
    kept = {name: method.settings.model_fields[name].default for name in method.keeps}
    values = task.recipe(preset, method.traits, kept | dict(given))
    values = adjusted(values, preset, method.traits, task.hints, given)
    return {name: value for name, value in values.items() if name not in method.keeps}


@dataclass(frozen=True)
class Setup:
    task: Task
    algo: Algo
    preset: str
    layout: TableSettings | None  # where states are not numbered
    learner: Settings
    budget: Settings

    @classmethod
    def from_preset(cls, task: Task, algo: Algo, preset: str, given: Given) -> "Setup":
        if preset not in PRESETS:
            raise unknown("preset", preset, PRESETS)
        method = method_of(algo)
        defaults = recipe_for(task.changed(given), preset, method, given)
        for fact in given.keys() & {*FACTS} & task.Aids.model_fields.keys() - defaults.keys():
            raise PoiseError(
                f"{fact} does not apply: the {preset} preset of {method.name} has no use for it"
            )
        return cls.resolve(task, algo, preset, defaults | task.given(), given)

    @classmethod
    def resolve(cls, task: Task, algo: Algo, preset: str, base: Given, given: Given) -> "Setup":
        withdrawn = {rival for name in given for rival in RIVALS.get(name, ())}
        values = {name: base[name] for name in base.keys() - withdrawn} | dict(given)
        task, method = task.changed(values), method_of(algo)
        if not method.traits.table and (
            not task.rig or task.rig.hangs or not task.rig.has_trials or task.basis
        ):
            raise PoiseError(
                f"{method.name} holds a plant at rest by a continuous input, so it cannot do "
                f"{task.name}"
            )
        laid_out = method.traits.table and not (task.facts.states or task.basis)
        setup = cls(
            task.changed(task.pinned()).aided(values),
            algo,
            preset,
            TableSettings.pick(values) if laid_out else None,
            method.settings.pick(values),
            method.budget.pick(values),
        )
        setup._refuse_strays(given)
        return setup

    def changed(self, given: Given) -> "Setup":
        """What the preset chose for the old task follows the new one, if the table allows."""
        tasks = [self.task, self.task.changed(given)]
        if self.task.max_steps == self.task.facts.limit and "max_steps" not in given:
            tasks[1] = tasks[1].limited(tasks[1].facts.limit)
        old, new = (
            {"max_steps": task.max_steps} | plain(recipe_for(task, self.preset, self.method, {}))
            for task in tasks
        )
        kept = {name for name, value in self.settings.items() if old.get(name, value) != value}
        kept |= {*SET_AT_THE_START, *(rival for name in kept for rival in RIVALS.get(name, ()))}
        moved = {name for name in {*old, *new} - kept if old.get(name) != new.get(name)}
        base = {name: value for name, value in self.settings.items() if name not in moved}
        base |= {name: new[name] for name in moved & new.keys()}
        if "episodes" in self.settings:
            base.pop("steps", None)
        return self.resolve(self.task, self.algo, self.preset, base, given)

    def __reduce__(self) -> tuple[object, ...]:
        return Setup.resolve, (self.task, self.algo, self.preset, {}, self.settings)

    @cached_property
    def method(self) -> Method:
        return method_of(self.algo)

    @property
    def groups(self) -> dict[str, Settings]:
        table = {"table": self.layout} if self.layout else {}
        task = {"task": self.task.settings, "coaching": self.task.aids}
        return {**task, **table, "learner": self.learner, "budget": self.budget}

    @cached_property
    def settings(self) -> Json:
        values = (pair for group in self.groups.values() for pair in group.in_force().items())
        return {name: value for name, value in values if name not in self.method.ignores}

    @property
    def usual(self) -> Json:
        """The settings that the default preset has for this task and learner."""
        return self.from_preset(self.task, self.algo, "default", {}).settings

    @property
    def aids(self) -> Json:
        return {k: v for group in self.groups.values() for k, v in group.aids().items()}

    @property
    def plain_settings(self) -> Json:
        """The learner's settings that are neither aids, on or off, nor the plainest choice."""
        notes = {name: note for group in self.groups.values() for name, note in group.notes()}
        return {
            name: value
            for name, value in self.settings.items()
            if not (notes[name].aid or name in self.task.Own.model_fields)
            and value not in ("constant", "epsilon-greedy", "accumulating")
            and (name, value) != ("n_steps", 1)
        }

    @cached_property
    def features(self) -> Features:
        return self.task.basis.features if self.task.basis else self._layout

    @property
    def lookup(self) -> Features:
        """What reads the tables that `tables` gives."""
        return self._layout if self.task.facts.states else self.features

    def tables(self, q: Floats) -> Floats:
        """With a row for each state, if those are numbered."""
        return self.task.basis.tables(q) if self.task.basis else q

    @cached_property
    def _layout(self) -> Features:
        if not self.method.traits.table:
            return Quadratic(len(self.task.origin))
        if self.layout is None:
            return States(self.task.facts.states)
        return self.layout.build(self.task.facts.axes)

    def process(self, seeds: range) -> Process:
        task, memory, method = self.task, Memory(seeds), self.method
        if method.traits.average and task.model and task.model.problem.ends[task.model.live].any():
            raise PoiseError(f"{method.name} is for tasks that never end, and {task.name} can")
        if task.basis and (method.traits.model or task.legal is not None):
            cause = "a planner needs a grid" if method.traits.model else "some actions are illegal"
            raise PoiseError(f"features do not apply here: {cause}")
        symmetric = task.symmetric and self.layout and self.layout.symmetric()
        if self.settings.get("mirror") and not symmetric:
            raise PoiseError("mirror needs a task, table and actions that are symmetric about 0")
        budget, actions = limits(self.budget, task.max_steps), len(task.actions)
        corners = len(self.features.locate(task.origin)[0])
        masks: Masking = Unmasked()
        if task.facts.masked:
            legal = memory.floats("legal", self.features.entries() * actions, fill=1)
            masks = Masks(legal, actions)
        sizes = actions, corners, budget.episode_steps, task.facts.branching
        spec = AgentSpec(
            memory, self.features, *sizes, vectors(memory, actions), masks, task.facts.off_policy
        )
        env = task.training_env(memory, self.settings["discount"])
        limit = task.rig.input_limit if task.rig else 0.0
        if not method.traits.table:
            env = cast(Levels, env).env
        return method.start(
            self.learner,
            Job(env, spec, budget, seeds, task.origin, task.facts.states, task.facts.serial, limit),
        )

    def _refuse_strays(self, given: Given) -> None:
        names = [name for group in self.groups.values() for name in type(group).model_fields]
        for name in (name for name in self.method.keeps if names.count(name) > 1 or name in TAKEN):
            raise PoiseError(f"{self.method.title} cannot have a setting {name}: the name is taken")
        notes = {
            name: (group, note) for group in self.groups.values() for name, note in group.notes()
        }
        for name in given:
            if name not in notes and name in (*self.task.made_with, *self.task.options):
                raise PoiseError(
                    f"{name} goes into making the environment, so it is the same for a whole run "
                    "or sweep: give it to train, or under [set]"
                )
            elsewhere = (name in other.settings.model_fields for other in METHODS.values())
            if name in self.method.ignores or (name not in notes and any(elsewhere)):
                raise PoiseError(f"{name} does not apply to {self.method.name}")
            if name not in notes:
                hint = f"{self.method.name} on {self.task.name} has none such"
                raise unknown("setting", name, notes, f"{hint}; `poise list TASK` shows all")
            group, note = notes[name]
            if not group.applies(note):
                raise PoiseError(f"{name} does not apply here: it needs {note.condition}")
