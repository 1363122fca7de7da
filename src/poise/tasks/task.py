"""What every task declares."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, Self

import numpy as np

from poise.compiled import Memory, Vector
from poise.errors import PoiseError
from poise.files.reading import PathLike
from poise.settings import Settings, TaskSettings, refuse_unknown, shown
from poise.tasks.dynamics import Dynamics

PRESETS = {"default": "a recipe that just works", "textbook": "the classic set-up, with no aids"}


class Task(ABC):
    name: str
    path: PathLike | None = None  # the file that it was read from
    # Two groups of settings: those that define the problem, and those that help a learner.
    Own: ClassVar[type[TaskSettings]] = TaskSettings
    Coaching: ClassVar[type[Settings]] = Settings
    axes: tuple[str, ...] = ()  # of a continuous state
    states: int = 0  # how many, if they are numbered
    deterministic = False  # one greedy episode tells all
    ending_is_success: bool | None = True  # None if there is no telling
    serial = False  # it lives in Python, and can play one episode at a time
    own_part = ""  # what of it is the user's own code, which no file holds
    missing = False  # and it came from a run file, without that part
    branching = 32  # room for the different outcomes of one action, in a learned model

    def __init__(self, **settings: Any) -> None:
        refuse_unknown(settings, self.Own)
        self.settings: Any = self.Own.pick(settings)

    def changed(self, settings: Mapping[str, Any]) -> Self:
        """A copy that takes those of the settings that are the task's own."""
        task = copy.copy(self)
        task.settings = self.Own.pick({**self.given(), **settings})
        return task

    def limited(self, steps: int) -> Self:
        return self.changed({"max_steps": steps})

    def given(self) -> dict[str, Any]:
        return dict(self.settings.model_dump(exclude_unset=True))

    @property
    def max_steps(self) -> int:
        return int(self.settings.max_steps or self.own_limit())

    @property
    def haste(self) -> int:
        """1 where a shorter episode is better, and -1 where the aim is to last."""
        return -1 if self.ending_is_success is False else 1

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
    def preset(self, name: str, algo: str) -> dict[str, Any]:
        """Values for any settings. Those that the learner does not have are passed over."""

    @abstractmethod
    def actions(self, coaching: Any) -> tuple[Any, ...]:
        """The table's actions, as the task takes them."""

    @abstractmethod
    def dynamics(self, memory: Memory, coaching: Any) -> Dynamics:
        """The task as it is scored."""

    def coached(self, memory: Memory, coaching: Any, discount: float) -> Dynamics:
        """The task as a learner meets it, with its aids."""
        return self.dynamics(memory, coaching)

    def drives(self, coaching: Any) -> Vector:
        """Each action's force or voltage, if the task has a plant."""
        return ()

    def action_names(self, coaching: Any) -> list[str]:
        return [shown(action) for action in self.actions(coaching)]

    def entry_name(self, entry: int) -> str:
        return str(entry)

    def symmetric(self, coaching: Any) -> bool:
        """Whether negating the state and reversing the list of actions changes nothing."""
        return False

    def check(self) -> None:  # noqa: B027 (most tasks have nothing to say)
        """Refuse, before training, if there is nothing to learn."""

    def need_ranges(self) -> None:  # noqa: B027
        """Say which axes have no bounds of their own, when no setting gives any."""

    def require(self) -> None:
        if self.missing:
            raise PoiseError(
                f"this run used your own {self.own_part}, which a run file does not hold: "
                "pass it again, as in poise.load(path, task=...)"
            )

    def succeeded(self, state: Vector, gain: float, length: int, ended: bool, last: float) -> bool:
        """Whether an episode that came to this was a success."""
        return ended == self.ending_is_success

    def source(self) -> dict[str, Any]:
        """What a run file needs, beside the settings, to make the task again."""
        return {"name": self.name}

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
