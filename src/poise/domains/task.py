"""A task: a problem's settings and facts, its env, and the records that only some problems have."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping
from functools import cached_property
from itertools import product
from math import inf
from pathlib import Path
from types import MappingProxyType
from typing import ClassVar, NamedTuple, Self, cast

import numpy as np

from poise.agents.agent import Traits
from poise.compile import Flags, Floats, Integers, Memory, Vector
from poise.domains.basis import Basis
from poise.domains.labels import Labels, as_cell, brief, text
from poise.domains.maps.board import Board
from poise.engine.rollout import Policy
from poise.envs.env import Env
from poise.envs.tabular import Outcomes
from poise.errors import PoiseError, trying, yes_or_no
from poise.features.features import Features
from poise.files.reading import PathLike
from poise.planners.model import Finite
from poise.plants.rig import Rig
from poise.recipes.learners import Hints
from poise.settings import FUNCTION, Given, Json, Settings, TaskSettings, refuse_unknown, shown

PRESETS = {"default": "a recipe that just works", "textbook": "the classic set-up, with no aids"}


class Facts(NamedTuple):
    """What a task declares. Nothing guesses these from rewards."""

    limit: int  # of an episode, where no setting gives one
    states: int = 0  # how many, if they are numbered
    axes: tuple[str, ...] = ()  # or else those of a continuous state
    deterministic: bool = False  # one greedy episode tells all
    haste: int = 0  # 1 where the aim is to arrive, -1 where it is to last, and 0 if that is unknown
    serial: bool = False  # it lives in Python, and can play one episode at a time
    branching: int = 32  # room for the different outcomes of one action, in a learned model
    masked: bool = False  # its env says at each step which actions are legal
    off_policy: bool = False  # its steps are weighed by importance ratios


class Task(ABC):
    name: str
    path: PathLike | None = None  # the file that it was read from
    script = ""  # or the FILE.py or FILE.py:NAME that it was given as
    own_part = ""  # what of it is the user's own code, which no file holds
    missing = False  # and it came from a run file, without that part
    labels: Labels | None = None  # where states and actions are a user's own values
    discount: float | None = None  # if a user has given it one of its own
    basis: Basis | None = None  # a user's own features, which take the place of a table
    why = "it is not a map, an MDP, a Problem or a true P table"  # if it has no exact answer
    options: Given = MappingProxyType({})  # that its Gymnasium environment was made with
    made_with: tuple[str, ...] = ()  # all that it could have been
    apart_from = inf  # the budget at which seeds get processes, if it can be made again in those
    # Two groups of settings: those that define the problem, and those that help a learner.
    Own: ClassVar[type[TaskSettings]] = TaskSettings
    Aids: ClassVar[type[Settings]] = Settings

    def __init__(self, **settings: object) -> None:
        refuse_unknown(settings, self.Own)
        self.settings, self.aids = self.Own.pick(settings), self.Aids()

    @abstractmethod
    def declare(self) -> Facts: ...

    @property
    @abstractmethod
    def actions(self) -> tuple[Hashable, ...]:
        """The table's actions."""

    def action(self, number: int) -> object:
        """As the task takes it."""
        return self.labels.actions.values[number] if self.labels else self.actions[number]

    @property
    def levels(self) -> Vector:
        """What each action puts into the plant, if there is one."""
        return cast(Vector, self.actions)

    @abstractmethod
    def env(self, memory: Memory) -> Env:
        """The task as it is scored, with numbered actions and no time limit."""

    def training_env(self, memory: Memory, discount: float) -> Env:
        """The same, wrapped in its aids."""
        return self.env(memory)

    @abstractmethod
    def recipe(self, preset: str, traits: Traits, given: Given) -> Json:
        """Values for any settings. Those that the learner does not have are passed over.

        `given` are the user's settings, which may overrule the facts that a recipe is told.
        """

    @property
    def model(self) -> Finite | None:
        """For an exact answer."""
        return None

    @property
    def rig(self) -> Rig | None:
        """For linear models, trials and the picture of a plant."""
        return None

    @property
    def board(self) -> Board | None:
        """For drawing its states on a map."""
        return None

    @property
    def unused(self) -> Integers:
        """The rows of a table in which no action is ever taken, such as a goal's. They hold 0."""
        return self.model.unused if self.model else np.empty(0, int)

    @property
    def legal(self) -> Flags | None:
        """States x actions, where that is known beforehand and some are not."""
        return self.model.legal if self.model else None

    @property
    def hints(self) -> Hints:
        rewards = self.model.problem.model.rewards if self.model else np.zeros(1)
        largest = float(abs(rewards[rewards > -inf]).max())
        return Hints(
            self.max_steps,
            self.facts.states,
            largest or 1.0,
            self.basis.power if self.basis else 0.0,
        )

    def stage(self, steps: int) -> "Task":
        """The task in force after so many training steps, for one that changes."""
        return self

    def exact_model(self) -> Finite:
        if (model := self.model) is None:
            raise PoiseError(f"{self.name} has no exact answer: {self.why}")
        return model

    @property
    def outcomes(self) -> Outcomes:
        """All that can happen, in a task that has a model."""
        raise PoiseError(f"{self.name} has no exact model: {self.why}")

    def own_labels(self) -> Labels:
        if self.labels is None:
            raise PoiseError(f"the states of {self.name} have no names of their own")
        return self.labels

    @property
    def about(self) -> str:
        """What Poise has found out about it, if it had to."""
        return ""

    def continuous_env(self, memory: Memory) -> Env:
        """With the control input as its action."""
        raise PoiseError(f"{self.name} is not a plant: try cartpole")

    def controller(self, features: Features, q: Floats) -> Policy | None:
        """What acts in that env, unless a table's greedy action is all that there is."""
        return None

    def plant_rig(self) -> Rig:
        if (rig := self.rig) is None:
            raise PoiseError(f"{self.name} is not a plant: try cartpole")
        return rig

    @cached_property
    def facts(self) -> Facts:
        facts = self.declare()
        return facts._replace(serial=True) if self.basis and self.basis.serial else facts

    @property
    def max_steps(self) -> int:
        return self.settings.max_steps or self.facts.limit

    @property
    def origin(self) -> Vector:
        """Some state, as an example of their type."""
        return (0,) if self.facts.states else (0.0,) * len(self.facts.axes)

    @property
    def symmetric(self) -> bool:
        """Whether negating the state and reversing the list of actions changes nothing."""
        return False

    def given(self) -> Json:
        return dict(self.settings.model_dump(exclude_unset=True))

    def pinned(self) -> Json:
        """Settings that the task has worked out for itself, which a run keeps for good."""
        return {"max_steps": self.max_steps}

    def changed(self, settings: Given) -> Self:
        """A copy that takes those of the settings that are the task's own."""
        values = {**self.given(), **settings}
        if isinstance(values.get("success"), str) and callable(self.settings.success):
            values["success"] = self.settings.success  # and not the words that stand for it
        return self._with(settings=self.Own.pick(values))

    def aided(self, settings: Given) -> Self:
        return self._with(aids=self.Aids.pick(settings))

    def with_basis(self, basis: Basis | None) -> Self:
        return self._with(basis=basis)

    def named(self, name: str) -> Self:
        return self._with(name=name)

    def read_from(self, path: Path, name: str | None, script: str) -> Self:
        """As the task of a Python file, which names it unless it has a name of its own."""
        unnamed = self.name in ("problem", "mdp")
        own = path.name + (f":{name}" if name else "")
        return self._with(path=path, script=script, name=own if unnamed else self.name)

    @property
    def own_code(self) -> str:
        """That part, or else features that are a function."""
        return self.own_part or ("features" if self.basis and not self.facts.states else "")

    @property
    def again(self) -> str:
        """What a later command needs beside the run file."""
        return f" --task {self.script}" if self.own_part and self.script else ""

    def limited(self, steps: int) -> Self:
        return self.changed({"max_steps": steps})

    def _with(self, **attributes: object) -> Self:
        task = copy.copy(self)
        vars(task).update(attributes)
        for derived in ("facts", "model", "first_stage"):
            vars(task).pop(derived, None)
        return task

    def check(self) -> None:
        """Refuse, before training, if there is nothing to learn or no way to judge it."""
        self.goal_states()

    def take_up(self, memory: Memory) -> None:  # noqa: B027 (most tasks keep nothing elsewhere)
        """Make ready to go on from the episodes that are under way in this memory."""

    def require(self) -> None:
        if self.basis:
            self.basis.require()
        if self.missing:
            raise PoiseError(
                f"this run used your own {self.own_part}, which a run file does not hold: "
                "pass it again, as in --task FILE.py or poise.load(path, task=...)"
            )

    def with_code_of(self, other: "Task") -> Self | None:
        """What a run file holds of a task, with the user's own part; None if that is another's."""
        return None

    def mask(self, observation: object) -> Floats | None:
        """1 for each legal action, where only the task's own code can tell."""
        return None

    def succeeded(self, state: Vector, ended: bool) -> bool | None:
        """Whether an episode that came to this was a success; None where nobody has said."""
        success = self.settings.success
        if success is None:
            return self.own_success(state, ended)
        if callable(success):
            with trying("success"):
                return yes_or_no("success", success(self.observation(state)))
        goals = self.goal_states()
        return None if goals is None else state[0] in goals

    def own_success(self, state: Vector, ended: bool) -> bool | None:
        return None

    def goal_states(self) -> list[int] | None:
        """The numbers of the states that the setting `success` lists, if it lists any."""
        success = self.settings.success
        if success is None or callable(success) or success == FUNCTION:
            return None
        listed = success if isinstance(success, list) else [success]
        words = not self.labels and any(isinstance(state, bool | str) for state in listed)
        if words or not self.facts.states:
            either = "a set of states, or " * bool(self.facts.states)
            raise PoiseError(
                f"success cannot be {shown(success)}: it is {either}a function of a state"
            )
        try:
            return sorted({int(self.state(state)[0]) for state in listed})
        except PoiseError as error:
            hint = ". List the states, as in [(1, 2)]" * bool(self.labels)
            raise PoiseError(f"success cannot be {shown(success)}: {error}{hint}") from None

    def observation(self, state: Vector) -> object:
        """A state as a user knows it."""
        if self.labels:
            return self.labels.states.values[int(state[0])]
        return state[0] if self.facts.states else np.array(state)

    def state(self, observation: object) -> Vector:
        """Check a state that a user gives."""
        if self.labels:
            if (number := self.labels.states.find(observation)) is None:
                raise PoiseError(f"{brief(observation)} is no state that {self.name} reaches")
            return (number,)
        axes = self.facts.axes
        try:
            state = np.asarray(observation, float)
        except (TypeError, ValueError):
            state = np.empty(0)
        if state.shape != (len(axes),) or not np.isfinite(state).all():
            raise PoiseError(f"a state is {len(axes)} finite numbers: {', '.join(axes)}")
        return tuple(state.tolist())

    def action_names(self) -> list[str]:
        return list(map(text if self.labels else shown, self.actions))

    def entry_name(self, entry: int) -> str:
        return text(self.labels.states.values[entry]) if self.labels else str(entry)

    def cell(self, entry: int) -> object:
        """An entry as a spreadsheet names it."""
        return as_cell(self.labels.states.values[entry]) if self.labels else entry

    def interface(self) -> list[str]:
        """What an exported policy takes and gives, in words."""
        names = self.facts.axes or ("the state's number",)
        return [
            *(f"state[{n}]: {name}" for n, name in enumerate(names)),
            "Returns the action's number.",
        ]

    def source(self) -> Json:
        """What a run file needs, beside the settings, to make the task again."""
        return {"name": self.name, "built_in": type(self).name}

    def whole_source(self) -> Json:
        return self.source() | (self.basis.source() if self.basis else {})

    def plain_source(self) -> Json:
        """The same with lists for arrays, so that it can be compared or written as JSON."""
        return {key: np.asarray(value).tolist() for key, value in self.whole_source().items()}

    def __repr__(self) -> str:
        settings = "".join(f", {name}={value!r}" for name, value in self.given().items())
        return f"<task {self.name}{settings}>"


def checked_mask(mask: object, actions: int) -> Floats:
    """It has a number for each action, or an array for each axis of MultiDiscrete actions."""
    if isinstance(mask, tuple) and all(np.ndim(axis) == 1 for axis in mask):
        mask = list(map(all, product(*mask)))
    legal = np.asarray(mask, object)
    if legal.shape != (actions,):
        raise PoiseError(
            f"the action mask {mask!r:.100} needs a 0 or 1 for each of {actions} actions"
        )
    if not legal.any():
        raise PoiseError("an action mask allows no action, in a state where the episode goes on")
    return legal.astype(bool).astype(float)


class Domain(NamedTuple):
    """A kind of task, as the registry holds it."""

    built_in: Mapping[str, tuple[Callable[[], object], str]] = {}  # each with a line about it
    stored: Mapping[str, Callable[[Given], Task]] = {}  # by the `kind` in a task's source
    # From anything else that a user gives, to a task or to something more to open. It takes out
    # of the settings those that it has used.
    opened: Callable[[object, Json], object] = lambda task, settings: None
