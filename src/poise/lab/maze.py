"""The maze in one tab."""

from time import perf_counter
from typing import cast

import numpy as np

from poise.api.changing import changed, moved_to
from poise.api.listing import list_settings
from poise.api.run import Run
from poise.api.teaching import arithmetic, next_update
from poise.api.training import prepare
from poise.domains.finite.solution import Solution
from poise.domains.maps.board import Board
from poise.domains.maps.layout import HOLE, WALL, Layout
from poise.domains.maze.task import Maze
from poise.errors import PoiseError
from poise.evaluation.scores import Score
from poise.files.reading import decoded
from poise.lab.messages import MOST_EPISODES, Act, Choose, Draw, Message, Pace, Upload
from poise.lab.shared import SLICE, command_line, curve_of, learners
from poise.settings import Json

LARGEST = 64  # rows or columns
SLOWLY = 30  # steps a second, up to which each update is spelled out
FIELDS = ("algo", "step_size", "discount", "epsilon", "slip", "episodes", "max_steps")


class MazeRoom:
    def __init__(self, run: Run | None) -> None:
        self.speed: float | None = 0.0
        self.begin(run or prepare(Maze(drawable(Maze().layout)), preset="textbook"))

    def begin(self, run: Run) -> None:
        self.run, self.stepper = run, run.process.stepper(0)
        self.maze, self.board = run.task, cast(Board, run.task.board)
        self.text = drawable(self.board.layout, walled=False)
        self.optimum = Solution(self.maze, run.settings["discount"])
        self.update: Json | None = None
        self.owed, self.changed = 0.0, True
        self.batch = min(run.settings.get("episodes", 200), MOST_EPISODES)

    def handle(self, message: Message) -> None:
        settings = self.run.settings
        match message:
            case Pace(speed=speed):
                self.speed, self.owed = speed, 1.0
                self._extend(speed != 0)
            case Act(do="step"):
                self.speed = 0.0
                self._extend(True)
                self._step()
            case Act(do="restart"):
                self._restart(self.board.text, self._choices(settings))
            case Choose():
                self._restart(self.board.text, message.model_dump(exclude={"do"}))
            case Upload(content=content):
                self.handle(Draw(do="load", text=decoded(content, "that file")))
            case Draw(do="load", text=text):
                layout = Maze(text, name="that map").layout
                self._restart(
                    drawable(layout),
                    self._choices(settings) | {"max_steps": max(30, 2 * len(layout.walkable))},
                )
            case Draw(text=text) if not self.run.steps[0]:
                self._restart(text, self._choices(settings))
            case Draw(text=text):
                batch, maze = self.batch, Maze(text, name="the maze", format="treasure")
                drawable(maze.layout)
                maze.check()
                self.begin(moved_to(self.run, maze))
                self.batch = batch
            case _:
                raise PoiseError("that does not apply to the maze")
        self.changed = True

    def tick(self, elapsed: float) -> Json | None:
        if self.speed != 0:
            self._learn(elapsed)
        due, self.changed = self.changed, False
        return self._frame() if due else None

    def _choices(self, settings: Json) -> Json:
        chosen = {name: settings.get(name, 0.1) for name in FIELDS} | {"episodes": self.batch}
        return chosen | {"anywhere": settings["random_starts"]}

    def _restart(self, text: str, choices: Json) -> None:
        maze = Maze(text, name="the maze", format="treasure")
        algo = choices.pop("algo")
        anywhere = choices.pop("anywhere")
        drawable(maze.layout)
        choices |= {"random_starts": anywhere, "random_first_action": anywhere}
        known = list_settings(maze, algo=algo, preset="textbook")
        given = {name: value for name, value in choices.items() if name in known}
        self.begin(prepare(maze, algo=algo, preset="textbook", **given))
        self.speed = 0.0

    def _extend(self, wanted: bool) -> None:
        """Going on after the last episode buys as many again."""
        if wanted and self.run.finished:
            episodes = int(self.run.episodes[0]) + self.batch
            batch = self.batch
            changes = self.run.changes
            self.begin(changed(self.run, {"episodes": episodes}))
            self.batch = batch
            if "linear" not in self.run.settings.values() and self.run.setup.preset == "textbook":
                self.run.changes = changes  # with nothing on a schedule, it is one longer run

    def _learn(self, elapsed: float) -> None:
        deadline, before = perf_counter() + SLICE, int(self.run.steps[0])
        self.owed += 1e9 if self.speed is None else self.speed * elapsed
        while self.owed >= 1 and not self.stepper.done and perf_counter() < deadline:
            if self.speed is not None and self.speed <= SLOWLY:
                self._step()
                self.owed -= 1
            else:
                ticks, self.update = int(min(self.owed, 20_000)), None
                self.stepper.advance(ticks)
                self.owed -= ticks
        self.owed %= 1
        self.speed = 0.0 if self.stepper.done else self.speed
        self.changed |= self.speed == 0 or self.run.steps[0] != before

    def _step(self) -> None:
        if not self.run.setup.method.target:
            self.stepper.advance(1)
            self.update = {"formula": f"{self.run.setup.method.name} has no single update to show."}
            return
        update = next_update(self.run, self.stepper)
        here, there = map(self.maze.entry_name, (update.entry, update.next_entry))
        move = f"{here} {self.maze.action_names()[update.action]} \N{RIGHTWARDS ARROW} {there}"
        self.update = update._asdict() | {"move": move, "formula": arithmetic(self.run, update)}

    def _frame(self) -> Json:
        run, q, arrays = self.run, self.run.table(), self.run.process.memory.arrays
        traps = np.flatnonzero(np.array(list(self.text.replace("\n", ""))) == "x")
        # An episode's last state stays in view until the next one begins.
        episode = run.episodes[0] + bool(arrays["age"][0])
        return {
            "view": "maze",
            "map": self.text.split("\n"),
            "values": np.nan_to_num(q.max(axis=1)).round(2).tolist(),
            "arrows": self.board.arrows(q).tolist(),
            "agent": int(arrays["state"][0, 0]) if run.steps[0] else self.board.layout.start_state,
            "sprung": traps[(arrays["sprung"][0] == episode) & (episode > 0)].tolist(),
            "steps": int(run.steps[0]),
            "episodes": int(run.episodes[0]),
            "running": self.speed != 0,
            "update": self.update,
            "curve": curve_of(run, "episodes"),
            "greedy": (greedy := run.scores()[0]),
            "optimum": self.optimum.score,
            "verdict": verdict(greedy, self.optimum),
            "choices": self._choices(run.settings),
            "learners": learners(lambda traits: traits.action_values),
            "target": run.setup.method.target,
            "command": command_line(run, "maze.txt"),
        }


def verdict(greedy: Score, optimum: Solution) -> str:
    def said(gain: float, length: float, success: float | None) -> str:
        return f"{length:.4g} steps, return {gain:.4g}" if success else "misses the treasure"

    gain, length, success = optimum.score
    if not success:
        within = f"within {optimum.task.max_steps:,} steps"
        best = f"At discount {optimum.discount:g}, the optimal policy gets no treasure {within}."
    elif optimum.finite.caveat:
        best = f"If traps never vanished, the optimum would be {said(*optimum.score)}."
    elif np.allclose(greedy[:2], (gain, length), rtol=1e-9, atol=0) and greedy.success:
        return f"The greedy policy is optimal: {said(*greedy)}."
    else:
        best = f"The optimum is {said(*optimum.score)}, at discount {optimum.discount:g}."
    about = "about " * bool(greedy.interval)
    return f"The greedy policy {f'takes {about}' * bool(greedy.success)}{said(*greedy)}. {best}"


def drawable(layout: Layout, walled: bool = True) -> str:
    """A layout as a treasure map, with a wall around it if it has none and one is wanted."""
    if max(layout.cells.shape) > LARGEST or HOLE in layout.cells:
        raise PoiseError(f"the lab takes maps of up to {LARGEST} x {LARGEST}, without holes")
    symbols = np.array(list(" .ox"))[layout.cells]
    symbols[layout.start] = "A"
    inner = np.sum(layout.cells[1:-1, 1:-1] != WALL)
    if walled and inner < np.sum(layout.cells != WALL):
        symbols = np.pad(symbols, 1, constant_values=".")
    return "\n".join(map("".join, symbols))
