"""`predict`: a given policy's values, learned from experience, beside the exact ones."""

import logging
from collections.abc import Callable, Sequence, Sized
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from poise.agents.agent import Learner, Traits
from poise.agents.prediction import ORDINARY, TD, WEIGHTED
from poise.agents.values import values_in
from poise.api.display import Displayed
from poise.api.frames import frame
from poise.api.run import Run
from poise.api.setup import Setup
from poise.api.training import posed
from poise.compile import Floats
from poise.compile.callback import reraise
from poise.domains.finite.solution import Solution
from poise.domains.followed import Followed
from poise.domains.policies import PolicyLike
from poise.domains.registry import TaskLike, featured
from poise.domains.task import Task
from poise.errors import PoiseError, unknown
from poise.files.reading import PathLike
from poise.planners.policies import policy_values
from poise.settings import Given, Json

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame

SAMPLING = {"ordinary": ORDINARY, "weighted": WEIGHTED}


@dataclass(frozen=True)
class Prediction(Displayed):
    """What `predict` returns. An `index` is a seed's place, so `value(0)` is the first seed's."""

    task: Task
    run: Run  # on the task with the policy in it, which leaves one action
    v: Floats | None  # the exact values, by the rows of `values`; None where there is no model

    @property
    def settings(self) -> Json:
        """Every setting that was in force, by name."""
        return self.run.settings | self.task.settings.in_force()

    @property
    def values(self) -> Floats:
        """Seeds x states; or the entries of the table, where states are continuous."""
        values = self.run.tables[..., 0].copy()
        values[:, self.task.unused] = 0
        return values

    def value(self, index: int = 0) -> Callable[[Any], float]:
        """A function from a state to one seed's estimate."""
        q, lookup = values_in(self.values[self.run.row(index), :, None]), self.run.setup.lookup

        def estimate(state: object) -> float:
            value = q.of(lookup.locate(self.task.state(state)), 0)
            reraise()
            return value

        return estimate

    @cached_property
    def exact(self) -> Any:
        """As `policy_values` gives them, or None."""
        return None if self.v is None else Solution(self.task, 0.0).by_state(self.v)

    @cached_property
    def history(self) -> Floats:
        """Seeds x checkpoints x states."""
        return np.array([self.run.checkpoints(n).q[..., 0] for n in range(len(self.run.seeds))])

    @cached_property
    def errors(self) -> Floats:
        """Seeds x checkpoints: the RMS error over the states that can occur; NaN if unknown."""
        if self.v is None:
            return np.full(self.history.shape[:2], np.nan)
        with np.errstate(all="ignore"):  # the values may have diverged
            gaps = (self.history - self.v)[..., self.task.exact_model().live]
            return np.asarray(np.sqrt(np.mean(gaps**2, axis=2)))

    def to_frame(self) -> "DataFrame":
        """A row for each seed and checkpoint, with its `error`."""
        points = [self.run.checkpoints(index) for index in range(len(self.run.seeds))]
        return frame(
            {
                "seed": np.repeat(self.run.seeds, self.errors.shape[1]),
                "steps": np.ravel([point.steps for point in points]),
                "episodes": np.ravel([point.episodes for point in points]),
                "error": self.errors.ravel(),
            }
        )

    def facts(self) -> Json:
        facts = {name: self.settings[name] for name in ("task", "algo", "discount", "seeds")}
        facts |= {
            "steps": f"{self.run.steps.sum():,}",
            "aids": ", ".join(self.run.setup.aids) or "none",
        }
        return facts | (
            {} if self.v is None else {"mean RMS error": float(self.errors[:, -1].mean())}
        )

    def draw(self, panel: "Axes") -> None:
        """The mean estimates, and the exact values."""
        from poise.reports.values import draw_by_state

        tables = {"estimate": self.values.mean(axis=0)} | (
            {} if self.v is None else {"exact": self.v}
        )
        rows = len(self.task.labels.states) if self.task.labels else None
        draw_by_state(panel, self.task, {name: v[:rows, None] for name, v in tables.items()})

    def __repr__(self) -> str:
        error = "" if self.v is None else f", RMS error {self.errors[:, -1].mean():.3g}"
        return f"<Prediction by {self.settings['algo']} on {self.task.name}{error}>"


def predict(
    task: TaskLike,
    policy: PolicyLike,
    *,
    algo: str = TD.name,
    behaviour: PolicyLike | None = None,
    sampling: str | None = None,
    starts: Sequence[object] | None = None,
    preset: str = "default",
    seeds: int = 1,
    seed: int = 0,
    jobs: int | None = None,
    config: PathLike | None = None,
    **settings: object,
) -> Prediction:
    """Estimate a policy's values, by temporal differences or Monte Carlo.

    A policy is a function from a state to an action or to each action's chance, a table of either,
    or "random". With `behaviour`, that policy acts, and `sampling` is "weighted" or "ordinary".
    `starts` lists the states that episodes begin in.
    """
    if starts is not None and not (
        isinstance(starts, Sized) and len(starts) and not isinstance(starts, str)
    ):
        raise PoiseError(f"starts cannot be {starts!r:.60}: it is a list of one or more states")
    opened, given = posed(task, config, settings)
    learner = _learner(algo, sampling, behaviour is not None, given)
    opened = _settled(opened, given)
    followed = Followed(opened, policy, behaviour, [] if starts is None else list(starts))
    discount = opened.model.usual_discount if opened.model else opened.discount
    usual = {} if discount is None else {"discount": discount}
    run = Run(Setup.from_preset(followed, learner, preset, usual | given), seeds, seed)
    exact = None
    if opened.model:
        graph, ends = Solution(opened, 0.0).graph, opened.model.problem.ends
        exact = policy_values(graph, ends, followed.chances, run.settings["discount"])
    if not np.isfinite(run.learn(jobs).q).all():
        logging.getLogger("poise").warning("The estimates diverged until they overflowed.")
    return Prediction(opened, run, exact)


def _learner(algo: str, sampling: str | None, off_policy: bool, given: Given) -> Learner:
    if algo not in (names := (TD.name, ORDINARY.name)):
        raise unknown("way to predict", algo, names)
    if sampling is None:
        stepped = "features" in given or any(name.startswith("step_size") for name in given)
        return TD if algo == TD.name else WEIGHTED if off_policy and not stepped else ORDINARY
    if algo == TD.name or not off_policy:
        raise PoiseError(f"sampling does not apply here: it needs {ORDINARY.name} and a behaviour")
    if sampling not in SAMPLING:
        raise unknown("sampling", sampling, SAMPLING)
    return SAMPLING[sampling]


def _settled(task: Task, given: Json) -> Task:
    """With its own settings, its actions and any features, which it takes out of those given."""
    task = task.changed({name: given.pop(name) for name in given.keys() & task.Own.model_fields})
    levels = [name for name in task.Aids.model_fields if name.endswith("_levels")]
    usual = task.recipe("default", Traits(), given) if levels else {}
    task = task.aided({name: given.pop(name, usual.get(name)) for name in levels})
    task = task.changed(task.pinned())
    task.check()
    return featured(task, given)
