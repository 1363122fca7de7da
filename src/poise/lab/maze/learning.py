"""A learner on a board, step by step."""

import numpy as np

from poise.api.changing import changed, moved_to
from poise.api.run import Run
from poise.api.teaching import Update, arithmetic, next_update
from poise.compile import Floats, Integers
from poise.domains.task import Task
from poise.engine.budget import BUDGETS
from poise.lab.commands import follows_its_budget
from poise.lab.maze.panels import Panel
from poise.lab.maze.world import World
from poise.lab.shared import advance, curve_of
from poise.language import tr
from poise.settings import Json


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
            "spells": bool(self.target),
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
