"""What fills one board: a learner, step by step, or a planner, sweep by sweep."""

from abc import ABC, abstractmethod
from time import perf_counter

import numpy as np

from poise.api.changing import changed, moved_to
from poise.api.run import Run
from poise.api.teaching import Update, arithmetic, next_update
from poise.compile import Array, Floats, Integers
from poise.domains.finite.solution import METHODS, Solution
from poise.domains.maps.picture import UNDECIDED
from poise.domains.task import Task
from poise.engine.budget import BUDGETS
from poise.evaluation.scores import Score, score
from poise.features.features import States
from poise.lab.commands import follows_its_budget
from poise.lab.maze.world import World
from poise.lab.shared import advance, curve_of
from poise.language import tr
from poise.planners.policies import action_values
from poise.settings import Json

QUICK = 0.01  # seconds, for a score that can be worked out in every frame


def planners() -> dict[str, str]:
    return dict(zip(METHODS, (tr("Value iteration"), tr("Policy iteration")), strict=True))


class Panel(ABC):
    world: World
    run: Run | None = None
    done: bool
    _scored: tuple[int, Score] | None = None
    _cost = 0.0

    @property
    @abstractmethod
    def settings(self) -> Json: ...

    @property
    @abstractmethod
    def clock(self) -> int:
        """Its steps or sweeps so far."""

    @abstractmethod
    def advance(self, steps: int, seconds: float, spelled_out: bool) -> None: ...

    @abstractmethod
    def moved_to(self, task: Task) -> "Panel":
        """Another, which goes on in a changed map."""

    @abstractmethod
    def table(self) -> tuple[Floats, Floats, Integers]:
        """The actions' values, the states' values, and the policy."""

    @abstractmethod
    def details(self) -> Json: ...

    def go_on(self) -> None:  # noqa: B027 (a planner that is done has nothing left to do)
        """Make room for more, if it is done."""

    @property
    def greedy(self) -> Score | None:
        return self._scored[1] if self._scored and self._scored[0] == self.clock else None

    def judge(self, hurried: bool) -> bool:
        """Score the greedy policy, unless there is no time for that. Return whether it is news."""
        if self.greedy or (hurried and self._cost > QUICK):
            return False
        began, task = perf_counter(), self.world.task
        choices = np.eye(len(task.actions))[self.table()[2]]
        (found,) = score(task, States(task.facts.states), choices[None], jobs=1)
        self._scored, self._cost = (self.clock, found), perf_counter() - began
        return True

    def picture(self, all_values: bool) -> Json:
        (q, values, policy), world = self.table(), self.world
        grid, live = world.grid, world.live

        def on_cells(numbers: Array) -> list[object]:
            cells = np.full(grid.shape, None).ravel()
            known = live[np.isfinite(numbers[live])]
            cells[grid.cells[known]] = numbers[known]
            return list(cells.tolist())

        undecided = q.max(axis=1) == q.min(axis=1)
        arrows = np.where(undecided & self.hides_ties, UNDECIDED, np.argsort(grid.moves)[policy])
        return {
            "map": grid.rows,
            "marks": grid.marks,
            "values": on_cells(values.round(4)),
            "q": [on_cells(q[:, action].round(4)) for action in grid.moves] if all_values else None,
            "arrows": on_cells(arrows),
            "path": world.path(policy) if self.greedy and self.greedy.success else [],
            "verdict": world.verdict(self.greedy) if self.greedy else "",
        } | self.details()

    @property
    def hides_ties(self) -> bool:
        return True


class Learning(Panel):
    run: Run

    def __init__(self, run: Run, batch: int | None = None, repeats: bool = True) -> None:
        self.run, self.stepper, self.repeats = run, run.process.stepper(0), repeats
        self.unit = next(unit for unit in BUDGETS if unit in run.settings)
        self.batch = batch or int(run.settings[self.unit])
        self.update: Update | None = None
        self.began, self._worlds = self.clock, dict[Task, World]()
        _ = self.world

    @property
    def world(self) -> World:  # type: ignore[override]
        if (task := self.run.task.stage(self.clock)) not in self._worlds:
            self._worlds[task] = World(task, self.run.settings["discount"])
        return self._worlds[task]

    @property
    def settings(self) -> Json:
        return self.run.setup.settings | {self.unit: self.batch}

    @property
    def clock(self) -> int:
        return int(self.run.steps[0])

    @property
    def done(self) -> bool:  # type: ignore[override]
        return self.stepper.done

    @property
    def target(self) -> str:
        """What the next state is worth, if one update tells all."""
        return self.run.setup.method.target if self.run.settings.get("n_steps", 1) == 1 else ""

    def go_on(self) -> None:
        """A spent budget is granted again."""
        if self.done:
            old, spent = self.run, int(getattr(self.run, self.unit)[0])
            self.run = changed(old, {self.unit: spent + self.batch})
            self.stepper = self.run.process.stepper(0)
            if not follows_its_budget(old.settings):
                self.run.changes = old.changes  # it is just one longer run

    def advance(self, steps: int, seconds: float, spelled_out: bool) -> None:
        if spelled_out and self.target:
            for _ in range(steps):
                self.update = self.update if self.done else next_update(self.run, self.stepper)
        elif steps:
            self.update = None
            advance(self.run, self.stepper, steps, seconds)

    def moved_to(self, task: Task) -> "Learning":
        return Learning(moved_to(self.run, task), self.batch, self.repeats)

    def table(self) -> tuple[Floats, Floats, Integers]:
        q = self.run.table()
        return q, q.max(axis=1), q.argmax(axis=1)

    def details(self) -> Json:
        run, grid, arrays, update = self.run, self.world.grid, self.run.arrays, self.update
        # An episode's last state stays in view until the next one begins.
        under_way = arrays["age"][0] or self.clock > self.began
        agent = int(arrays["state"][0, 0]) if under_way else self.world.start
        episode, traps = run.episodes[0] + bool(arrays["age"][0]), "".join(grid.rows)
        sprung = np.flatnonzero(arrays["sprung"][0] == episode if "sprung" in arrays else [])
        places = [cell for cell, symbol in enumerate(traps) if symbol == "x"]
        return {
            "agent": None if agent is None else int(grid.cells[agent]),
            "sprung": [places[trap] for trap in sprung if under_way],
            "updated": update and int(grid.cells[update.entry]),
            "count": tr("{count:,} episodes", count=int(run.episodes[0])),
            "steps": self.clock,
            "curve": curve_of(run, "episodes", "lengths" if run.task.board else "returns"),
            "rule": self._rule(),
            "move": update
            and f"{grid.name(update.entry)} {grid.move(update.action)} \N{RIGHTWARDS ARROW} "
            + grid.name(update.next_entry),
            "formula": update and arithmetic(run, update),
        }

    def _rule(self) -> str:
        if not self.run.setup.method.traits.action_values:
            return tr("The numbers are preferences, and not values.")
        if not self.target:
            return tr("This learner has no single update to show.")
        error = tr("reward + discount \N{MULTIPLICATION SIGN} {worth} - Q(s, a)", worth=self.target)
        if self.run.settings.get("trace_decay"):
            return tr("error = {error}, which corrects the latest steps too", error=error)
        return tr(
            "Q(s, a) \N{LEFTWARDS ARROW} Q(s, a) + step size \N{MULTIPLICATION SIGN} ({error})",
            error=error,
        )


class Planning(Panel):
    def __init__(self, task: Task, discount: float, method: str) -> None:
        self.world, self.method, self.sweeps = World(task, discount), method, 0
        solution = Solution(task, discount, method)
        solution.check()
        self._iterates = solution.iterates()
        self.iterate, self._next = next(self._iterates), next(self._iterates, None)

    @property
    def settings(self) -> Json:
        task = self.world.task
        own = {"max_steps": task.max_steps, "discount": self.world.optimum.discount}
        return task.settings.in_force() | own

    @property
    def clock(self) -> int:
        return self.sweeps

    @property
    def done(self) -> bool:  # type: ignore[override]
        return self._next is None

    @property
    def hides_ties(self) -> bool:
        return self.method == METHODS[0]  # policy iteration has a policy from the first

    def advance(self, steps: int, seconds: float, spelled_out: bool) -> None:
        goal, deadline = self.sweeps + steps, perf_counter() + seconds
        while self._next and self.sweeps < goal and (spelled_out or perf_counter() < deadline):
            self.iterate, self._next = self._next, next(self._iterates, None)
            self.sweeps += 1

    def moved_to(self, task: Task) -> "Planning":
        task = task.changed(self.world.task.given() | task.given())
        return Planning(task, self.world.optimum.discount, self.method)

    def table(self) -> tuple[Floats, Floats, Integers]:
        optimum, (values, policy) = self.world.optimum, self.iterate
        return action_values(optimum.finite.problem.model, values, optimum.discount), values, policy

    def details(self) -> Json:
        if self.method == METHODS[0]:
            count = tr("sweep {count:,}", count=self.sweeps)
            rule = tr(
                "Each sweep sets V(s) to the best action's mean of reward + discount "
                "\N{MULTIPLICATION SIGN} V(s')."
            )
        else:
            count = tr("improvement {count:,}", count=self.sweeps)
            rule = tr("Each improvement takes the greedy policy, and works out its exact values.")
        move = tr("The values have settled.") * self.done
        return {"count": count, "steps": self.sweeps, "rule": rule, "move": move, "formula": ""}
