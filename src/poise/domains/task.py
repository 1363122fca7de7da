"""What every task declares."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, Self

import numpy as np

from poise.compile import Integers, Memory, Vector
from poise.envs.env import Dynamics
from poise.errors import PoiseError, trying, yes_or_no
from poise.files.reading import PathLike
from poise.settings import FUNCTION, Settings, TaskSettings, refuse_unknown, shown

PRESETS = {"default": "a recipe that just works", "textbook": "the classic set-up, with no aids"}


class Task(ABC):
    name: str
    path: PathLike | None = None  # the file that it was read from
    # Two groups of settings: those that define the problem, and those that help a learner.
    Own: ClassVar[type[TaskSettings]] = TaskSettings
    AidSettings: ClassVar[type[Settings]] = Settings
    axes: tuple[str, ...] = ()  # of a continuous state
    states: int = 0  # how many, if they are numbered
    deterministic = False  # one greedy episode tells all
    haste = 0  # 1 where the aim is to arrive, -1 where it is to last, and 0 if that is unknown
    serial = False  # it lives in Python, and can play one episode at a time
    own_part = ""  # what of it is the user's own code, which no file holds
    missing = False  # and it came from a run file, without that part
    branching = 32  # room for the different outcomes of one action, in a learned model

    def __init__(self, **settings: Any) -> None:
        refuse_unknown(settings, self.Own)
        self.settings: Any = self.Own.pick(settings)

    def changed(self, settings: Mapping[str, Any]) -> Self:
        """A copy that takes those of the settings that are the task's own."""
        task, values = copy.copy(self), {**self.given(), **settings}
        if isinstance(values.get("success"), str) and callable(self.settings.success):
            values["success"] = self.settings.success  # and not the words that stand for it
        task.settings = self.Own.pick(values)
        return task

    def named(self, name: str) -> Self:
        task = copy.copy(self)
        task.name = name
        return task

    def limited(self, steps: int) -> Self:
        return self.changed({"max_steps": steps})

    def given(self) -> dict[str, Any]:
        return dict(self.settings.model_dump(exclude_unset=True))

    @property
    def max_steps(self) -> int:
        return int(self.settings.max_steps or self.own_limit())

    @property
    def origin(self) -> Vector:
        """Some state, as an example of their type."""
        return (0,) if self.states else (0.0,) * len(self.axes)

    def pinned(self) -> dict[str, Any]:
        """Settings that the task has worked out for itself, which a run keeps for good."""
        return {"max_steps": self.max_steps}

    @abstractmethod
    def own_limit(self) -> int:
        """An episode's limit where no setting gives one."""

    @abstractmethod
    def preset(self, name: str, algo: str, given: Mapping[str, Any]) -> dict[str, Any]:
        """Values for any settings. Those that the learner does not have are passed over.

        `given` are the user's settings, which may overrule the facts that a recipe is told.
        """

    @abstractmethod
    def actions(self, aid_settings: Any) -> tuple[Any, ...]:
        """The table's actions, as the task takes them."""

    @abstractmethod
    def dynamics(self, memory: Memory, aid_settings: Any) -> Dynamics:
        """The task as it is scored."""

    def coached(self, memory: Memory, aid_settings: Any, discount: float) -> Dynamics:
        """The task as a learner meets it, with its aids."""
        return self.dynamics(memory, aid_settings)

    def drives(self, aid_settings: Any) -> Vector:
        """Each action's force or voltage, if the task has a plant."""
        return ()

    def action_names(self, aid_settings: Any) -> list[str]:
        return [shown(action) for action in self.actions(aid_settings)]

    def entry_name(self, entry: int) -> str:
        return str(entry)

    def unused_entries(self) -> Integers:
        """The rows of a table in which no action is ever taken, such as a goal's. They hold 0."""
        return np.empty(0, int)

    def symmetric(self, aid_settings: Any) -> bool:
        """Whether negating the state and reversing the list of actions changes nothing."""
        return False

    def check(self) -> None:
        """Refuse, before training, if there is nothing to learn or no way to judge it."""
        self.goal_states()

    def take_up(self, memory: Memory) -> None:  # noqa: B027 (most tasks keep nothing elsewhere)
        """Make ready to go on from the episodes that are under way in this memory."""

    def need_ranges(self) -> None:  # noqa: B027
        """Say which axes have no bounds of their own, when no setting gives any."""

    def require(self) -> None:
        if self.missing:
            raise PoiseError(
                f"this run used your own {self.own_part}, which a run file does not hold: "
                "pass it again, as in poise.load(path, task=...)"
            )

    def succeeded(self, state: Vector, ended: bool) -> bool | None:
        """Whether an episode that came to this was a success; None where nobody has said."""
        success = self.settings.success
        if success is None:
            return self.own_success(state, ended)
        if callable(success):
            with trying("success"):
                return yes_or_no("success", success(self.observation(state)))
        return None if (goals := self.goal_states()) is None else state[0] in goals

    def own_success(self, state: Vector, ended: bool) -> bool | None:
        return None

    def goal_states(self) -> list[int] | None:
        """The numbers of the states that the setting `success` lists, if it lists any."""
        success = self.settings.success
        if success is None or callable(success) or success == FUNCTION:
            return None
        listed = success if isinstance(success, list) else [success]
        if not self.states or any(isinstance(state, bool | str) for state in listed):
            either = "a set of states, or " * bool(self.states)
            raise PoiseError(
                f"success cannot be {shown(success)}: it is {either}a function of a state"
            )
        try:
            return sorted({int(self.state(state)[0]) for state in listed})
        except PoiseError as error:
            raise PoiseError(f"success cannot be {shown(success)}: {error}") from None

    def observation(self, state: Vector) -> Any:
        """A state as a user knows it."""
        return state[0] if self.states else np.array(state)

    def source(self) -> dict[str, Any]:
        """What a run file needs, beside the settings, to make the task again."""
        return {"name": self.name, "built_in": type(self).name}

    def plain_source(self) -> dict[str, Any]:
        """The same with lists for arrays, so that it can be compared or written as JSON."""
        return {key: np.asarray(value).tolist() for key, value in self.source().items()}

    def state(self, observation: Any) -> Vector:
        """Check a state that a user gives."""
        try:
            state = np.asarray(observation, float)
        except (TypeError, ValueError):
            state = np.empty(0)
        if state.shape != (len(self.axes),) or not np.isfinite(state).all():
            raise PoiseError(f"a state is {len(self.axes)} finite numbers: {', '.join(self.axes)}")
        return tuple(state.tolist())

    def __repr__(self) -> str:
        settings = "".join(f", {name}={value!r}" for name, value in self.given().items())
        return f"<task {self.name}{settings}>"
