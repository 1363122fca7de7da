"""`Problem`: a task that is written as a function."""

from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from inspect import CO_VARARGS, isfunction
from itertools import islice
from typing import Any

from poise.domains.finite.task import Tabulated
from poise.domains.finite.walk import MAX_ACTIONS, TooLargeError, check_actions
from poise.domains.problem.draws import Unknowable
from poise.domains.problem.finding import Functions, Step, find_model
from poise.domains.problem.sampled import Sampled
from poise.domains.task import Domain, Task
from poise.errors import PoiseError
from poise.settings import Objective, TaskSettings, refuse_unknown


class Problem:
    """Your own problem: `step(state, action, rng)` returns `(next_state, reward, terminated)`.

    States and actions are any hashable values, and `rng` is used like NumPy's `Generator`. `start`
    is a state, or a function of `rng`. `actions` is a sequence, or a function that lists a state's
    legal ones. In place of `step`, `outcomes(state, action)` may list each
    `(probability, next_state, reward, terminated)`. The settings are `max_steps` and `success`.
    `discount` is the one to solve and learn at, unless those are given another.
    """

    def __init__(
        self,
        step: Step | None = None,
        *,
        start: object,
        actions: Iterable[Hashable] | Callable[[Any], Iterable[Hashable] | None],
        outcomes: Callable[[Any, Any], Iterable[Any]] | None = None,
        name: str = "problem",
        discount: float | None = None,
        **settings: object,
    ) -> None:
        if callable(step) == callable(outcomes) or None not in (step, outcomes):
            raise PoiseError("a Problem needs one function: either step or outcomes")
        if isinstance(actions, str):
            raise PoiseError(f"actions cannot be {actions!r}: list them, as in [{actions!r}]")
        if (
            isfunction(step)
            and step.__code__.co_argcount < 3
            and not step.__code__.co_flags & CO_VARARGS
        ):
            raise PoiseError(
                "step takes (state, action, rng); give a list of outcomes as outcomes="
            )
        if isinstance(actions, Iterable):  # it may be an iterator, or an Enum's class
            check_actions(listed := list(islice(actions, MAX_ACTIONS + 1)))
            actions = actions if isinstance(actions, set | frozenset) else listed
        elif not callable(actions):
            raise PoiseError(f"actions cannot be {actions!r}: list them, as in range(4)")
        refuse_unknown(settings, TaskSettings)
        TaskSettings.pick(settings)
        self.functions = Functions(step, outcomes, start, actions)
        self.name, self.settings = name, settings
        self.discount = Objective.pick({"discount": discount}).discount

    @cached_property
    def task(self) -> Task:
        """It is found when it is first needed, and only once."""
        task: Task
        try:
            outcomes, labels = find_model(self.functions)
            task = Tabulated(outcomes, self.name, labels=labels)
        except (Unknowable, TooLargeError) as reason:
            endless = isinstance(reason, TooLargeError)
            task = Sampled.surveyed(self.functions, self.name, str(reason), endless, self.settings)
        task.discount = self.discount
        return task.changed(self.settings)

    @property
    def states(self) -> list[Hashable]:
        """The states that were found, in the order of a table's rows."""
        return list(self.task.own_labels().states.values)

    @property
    def actions(self) -> list[Hashable]:
        """The actions, in the order of a table's columns."""
        return list(self.task.actions)

    def __repr__(self) -> str:
        return f"<Problem {self.name}: {self.task.about}>"


DOMAIN = Domain(
    stored={"sampled": Sampled.restored},
    opened=lambda task, _: task.task if isinstance(task, Problem) else None,
)
