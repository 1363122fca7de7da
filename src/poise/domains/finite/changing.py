"""A finite task that turns into another in the middle of a run."""

from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from poise.agents.agent import Traits
from poise.compile import Context, Integers, Memory, Vector
from poise.domains.finite.task import Tabulated
from poise.domains.labels import Labels, Numbering
from poise.domains.maps.layout import TRAP
from poise.domains.task import Domain, Facts, Task
from poise.engine.budget import MAX_BUDGET
from poise.envs.env import Env, Step
from poise.envs.tabular import Outcomes
from poise.envs.wrappers import StartsAmong
from poise.errors import PoiseError
from poise.planners.model import USUAL_DISCOUNT, problem_of
from poise.settings import Given, Json, TaskSettings, setting

EARLIER = "earlier_"  # begins the names of the first task's parts in a run file


class Switching(Env):
    """The episode that is under way at the change is cut off."""

    before: Env
    after: Env
    at: int
    steps: Integers

    def reset(self, now: Context) -> Vector:
        return self.before.reset(now) if self.steps[0] < self.at else self.after.reset(now)

    def step(self, state: Vector, action: int, now: Context) -> Step:
        self.steps[0] += 1
        env = self.before if self.steps[0] <= self.at else self.after
        state, reward, shaped, terminated, _ = env.step(state, action, now)
        return Step(state, reward, shaped, terminated, self.steps[0] == self.at)


class ChangingSettings(TaskSettings):
    change_at: int = setting(1000, "the training steps before it changes", ge=1, le=MAX_BUDGET)


class ChangingTask(Tabulated):
    """Its model, map and scores are those of the second task."""

    Own = ChangingSettings
    settings: ChangingSettings

    def __init__(self, before: Tabulated, after: Tabulated) -> None:
        if not np.array_equal(before.problem.model.legal, after.problem.model.legal):
            raise PoiseError(
                "a task cannot change its number of states, or which actions are legal"
            )
        vars(self).update(vars(after.changed({})))
        self.before, self.settings = before, self.Own.pick(after.given())
        self.live = np.union1d(before.live, after.live)

    @classmethod
    def between(cls, before: Task, after: Task) -> Self:
        if isinstance(before, cls) or isinstance(after, cls):
            raise PoiseError("a task can change only once, so neither part can be a changing one")
        if bool(before.labels) != bool(after.labels) or before.actions != after.actions:
            raise PoiseError(
                "a task cannot change its actions, their order, or the kind of its states"
            )
        if len({task.board.layout.cells.shape for task in (before, after) if task.board}) > 1:
            raise PoiseError("a task cannot change the size of its map")
        tables, labels = [before.outcomes, after.outcomes], None
        if before.labels and after.labels:
            labels, tables = _on_all_states([after.labels, before.labels], tables[::-1])
            tables.reverse()
        pair = (_tabulated(*both, labels) for both in zip((before, after), tables, strict=True))
        return cls(*pair)

    @classmethod
    def restored(cls, source: Given) -> "ChangingTask":
        earlier = {
            key.removeprefix(EARLIER): source[key] for key in source if key.startswith(EARLIER)
        }
        return cls(Tabulated.restored({**source, **earlier}), Tabulated.restored(source))

    def source(self) -> Json:
        earlier = {EARLIER + key: value for key, value in self.before.source().items()}
        return super().source() | earlier | {"kind": "changing"}

    def stage(self, steps: int) -> Task:
        return self.first_stage if steps <= self.settings.change_at else self

    @cached_property
    def first_stage(self) -> Task:
        parts = ("problem", "_outcomes", "map", "_goals")
        return self._with(**{name: getattr(self.before, name) for name in parts})

    def declare(self) -> Facts:
        facts = super().declare()
        return facts._replace(branching=facts.branching + self.before.facts.branching)

    def recipe(self, preset: str, traits: Traits, given: Given) -> Json:
        certain = all(np.diff(task.outcomes.first).max() == 1 for task in (self.before, self))
        told = {"certain_outcomes": certain, **given}
        return super().recipe(preset, traits, told) | {"latest_outcome": certain}

    def training_env(self, memory: Memory, discount: float) -> Env:
        before, after = (task.outcomes.general_sampler() for task in (self.before, self))
        env = Switching(before, after, self.settings.change_at, memory.integers("steps_in_task"))
        own_share = self.aids.own_starts if self.aids.random_starts else 1.0
        return StartsAmong(env, self.live, 0, own_share)


def _tabulated(task: Task, outcomes: Outcomes, labels: Labels | None) -> Tabulated:
    finite, board = task.exact_model(), task.board
    if board and TRAP in board.layout.cells:
        raise PoiseError(f"{task.name} has traps, which vanish: a changing task cannot hold that")
    goals = finite.goals
    if goals is not None and labels:
        goals = [labels.states.numbers[task.observation((goal,))] for goal in goals]
    placed = task.given().keys() & {"start", "goal", "format"}  # so its text does not draw it
    drawing = (board.text, board.moves) if board and not placed else ("", ())
    table = Tabulated(outcomes, task.name, *drawing, goals, labels)
    usual = finite.usual_discount
    table.discount = task.discount if usual == USUAL_DISCOUNT else usual
    return table.limited(task.max_steps)


def _on_all_states(labels: list[Labels], tables: list[Outcomes]) -> tuple[Labels, list[Outcomes]]:
    """Two tables with the same rows. Where one takes no action, it borrows the other's outcomes."""
    states = Numbering(dict.fromkeys(labels[0].states.values + labels[1].states.values))
    places = [np.array([states.numbers[state] for state in own.states.values]) for own in labels]
    actions, joined = len(labels[0].actions), list[Outcomes]()
    first = np.r_[tables[0].first[:-1], tables[1].first + tables[0].first[-1]]
    columns = [np.concatenate([places[n][tables[n].targets] for n in (0, 1)])]
    columns += [np.concatenate(pair) for pair in list(zip(*tables, strict=True))[2:5]]
    offsets, lives = (0, len(places[0])), [problem_of(table).reachable() for table in tables]
    for own in (0, 1):
        rows, starts = np.empty(len(states), int), np.zeros(len(states))
        for side, acting in ((1 - own, False), (own, False), (1 - own, True), (own, True)):
            taken = np.flatnonzero(lives[side] == acting)
            rows[places[side][taken]] = offsets[side] + taken
        starts[places[own]] = tables[own].starts
        slots = (rows[:, None] * actions + np.arange(actions)).ravel()
        sizes = np.diff(first)[slots]
        ends = sizes.cumsum()
        picked = np.arange(ends[-1]) + (first[slots] - ends + sizes).repeat(sizes)
        joined.append(Outcomes._make([np.r_[0, ends], *(c[picked] for c in columns), starts]))
    return Labels(states, labels[0].actions), joined


class Changing(NamedTuple):
    """A task that is `before` for `at` training steps, and then `after`. Both have exact models."""

    before: object
    after: object
    at: int
    name: str = "changing"


DOMAIN = Domain(stored={"changing": ChangingTask.restored})
