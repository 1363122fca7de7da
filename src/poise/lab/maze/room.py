"""The maze view of one tab. A choice takes effect whole, or else nothing changes."""

from collections import deque

from poise.api.run import Run
from poise.domains.maze.task import Maze
from poise.errors import PoiseError
from poise.files.reading import decoded
from poise.lab.commands import command_line
from poise.lab.maze import choices
from poise.lab.maze.learning import Learning
from poise.lab.maze.panels import Panel
from poise.lab.messages import Act, Choose, Message, Paint, Upload
from poise.lab.setups import OPENED, Link, MazeSetup
from poise.lab.shared import SLICE, Opened
from poise.language import tr
from poise.settings import Json

SPEEDS = (1, 3, 10, 30, 300, 3000, 10**9)  # steps a second
SLOWLY = 30  # up to which each update is spelled out
UNDONE = 100


class MazeRoom:
    def __init__(self, opened: Opened | None, link: Link) -> None:
        self.opened, self.view, self.running, self.owed = opened, link.maze_view, False, 0.0
        self.first = self.setup = choices.setup_of(opened.run) if opened else link.maze
        self.panels: list[Panel] = (
            [Learning(opened.run.only(0), repeats=opened.repeats)]
            if opened
            else choices.panels_for(self.setup, None)
        )
        self.past = deque[tuple[MazeSetup, list[Panel]]](maxlen=UNDONE)
        self.stroke: float | None = None
        self._hurried = True

    def open(self, link: Link) -> None:
        if link.maze != self.setup:
            self._begin(link.maze)
        self.view = link.maze_view

    def linked(self) -> Json:
        known = self.setup.task != OPENED and {*self.setup.algos} <= choices.algos(None).keys()
        return {"maze": self.setup, "maze_view": self.view} if known else {}

    def run(self, panel: int) -> Run:
        if panel >= len(self.panels) or (run := self.panels[panel].run) is None:
            raise PoiseError(tr("only a learner has a run"))
        return run

    def handle(self, message: Message) -> None:
        self._hurried = True
        match message:
            case Act(do="run" | "step" as act):
                if all(panel.done for panel in self.panels):
                    for panel in self.panels:
                        panel.go_on()
                self.running, self.owed = act == "run", 0.0
                self._advance(1, spelled_out=True)
            case Act(do="pause"):
                self.running = False
            case Act(do="restart"):
                self._begin(self.setup)
            case Act(do="undo"):
                if self.past:
                    (self.setup, self.panels), self.running = self.past.pop(), False
                    self.stroke = None
            case Choose(name=name, value=value):
                self._choose(name, value)
            case Upload(content=content):
                self._begin(choices.with_map(self.setup, decoded(content, tr("that file"))))
            case Paint():
                self._paint(message)
            case _:
                raise PoiseError(tr("that does not apply here"))

    def _choose(self, name: str, value: bool | float | str) -> None:
        setup = self.setup
        if name in type(self.view).model_fields:
            self.view = self.view.but(**{name: value})
            return
        if name == "task":
            setup = self.first if value == OPENED else choices.with_task(setup, str(value))
        elif name == "algo":
            setup = setup.but(algos=(value, *setup.algos[1:]))
        elif name == "rival":
            setup = setup.but(algos=(setup.algos[0], *[value] * bool(value)))
        elif name not in (fields := self.fields()):
            raise PoiseError(tr("that does not apply here"))
        elif value != fields[name]:
            setup = choices.with_setting(setup, name, value)
        if setup != self.setup:
            self._begin(setup)

    def _begin(self, setup: MazeSetup) -> None:
        self._become(setup, choices.panels_for(setup, self.opened))
        self.running = False

    def _become(self, setup: MazeSetup, panels: list[Panel], stroke: float | None = None) -> None:
        for panel in panels:
            panel.world.about()  # whatever fails, fails before anything has changed
        if stroke is None or stroke != self.stroke:
            self.past.append((self.setup, self.panels))
        self.setup, self.panels, self.stroke = setup, panels, stroke

    def _paint(self, paint: Paint) -> None:
        """Learners that have begun keep their tables, and adapt."""
        world = self.panels[0].world
        if not self.text:
            raise PoiseError(tr("only a maze can be drawn on"))
        if (rows := world.grid.painted(paint.symbol, paint.cells)) == world.grid.rows:
            return
        own = choices.bare_task(self.setup, self.opened).given() | self.setup.settings
        settings = {name: own[name] for name in own if name not in choices.PLACES}
        setup = self.setup.but(task="maze", map="\n".join(rows), settings=settings)
        if any(panel.run and panel.clock for panel in self.panels):
            maze = Maze(setup.map, format="hash", start=None, goal=None)
            panels = [panel.moved_to(maze) for panel in self.panels]
        else:
            panels = choices.panels_for(setup, self.opened)
        self._become(setup, panels, paint.stroke)

    @property
    def text(self) -> str:
        """The map as a file, if the task is nothing but a map."""
        world = self.panels[0].world
        return "\n".join(world.grid.rows) if world.task.board and world.task.board.text else ""

    def fields(self) -> Json:
        """The settings in force that a user may change. Panels share those that they both have."""
        values = {name: v for panel in self.panels[::-1] for name, v in panel.settings.items()}
        symbols = "".join(self.panels[0].world.grid.rows)
        idle = {"trap_reward": "x" not in symbols, "hole_reward": "U" not in symbols}
        return {k: values[k] for k in choices.labels() if k in values and not idle.get(k)}

    def tick(self, elapsed: float) -> bool:
        """Return whether there is news."""
        before, speed = self._progress(), SPEEDS[self.view.speed]
        if self.running:
            steps, self.owed = divmod(self.owed + speed * elapsed, 1)
            self._advance(int(steps), spelled_out=speed <= SLOWLY)
        # A slow score waits until the page has had its answer.
        hurried, self._hurried = self._hurried or self.running, False
        judged = [panel.judge(hurried) for panel in self.panels]
        return any(judged) or before != self._progress()

    def _progress(self) -> list[int]:
        return [self.running, *(panel.clock for panel in self.panels)]

    def _advance(self, steps: int, spelled_out: bool) -> None:
        for panel in self.panels:
            panel.advance(steps, SLICE / len(self.panels), spelled_out)
        self.running &= not all(panel.done for panel in self.panels)

    def frame(self) -> Json:
        world, setup, labels = self.panels[0].world, self.setup, choices.labels()
        titles, speed = choices.algos(self.opened), SPEEDS[self.view.speed]
        tasks = {name: tr(name) for name in choices.TASKS}
        tasks |= (
            {OPENED: self.opened.run.task.name} if self.opened and self.first.task == OPENED else {}
        )
        by_length, fields = bool(world.task.board), self.fields()
        return {
            "panels": [
                {"title": titles[name], "command": self._command(panel), "hasRun": bool(panel.run)}
                | panel.picture(self.view.all_values)
                for name, panel in zip(setup.algos, self.panels, strict=True)
            ],
            "controls": {
                "task": setup.task,
                "algo": setup.algos[0],
                "rival": "".join(setup.algos[1:]),
            }
            | fields
            | dict(self.view),
            "fields": {name: self._label(name, labels[name]) for name in fields},
            "menus": {
                "task": tasks,
                "new": {"": tr("New map")}
                | {name: tr(name) for name in (*choices.SIZES, choices.LAKE)},
                "algo": titles,
                "rival": {"": tr("nothing")} | titles,
            },
            "file": self.text,
            "needsFile": bool(setup.map),
            "running": self.running,
            "canUndo": bool(self.past),
            "speed": tr("{count:,} a second", count=speed)
            if speed < SPEEDS[-1]
            else tr("flat out"),
            "optimum": world.about(),
            "best": world.best[by_length] if world.best and world.best[2] != 0 else None,
            "curveTitle": tr("Steps in each episode")
            if by_length
            else tr("Return of each episode"),
        }

    def _label(self, name: str, label: str) -> str:
        """An opened run may have a rate that falls."""
        falls = (
            panel.settings.get(f"{name}_schedule", "constant") != "constant"
            or (name == "step_size" and panel.settings.get("adaptive_steps"))
            for panel in self.panels
        )
        return tr("{label}, at first", label=label) if any(falls) else label

    def _command(self, panel: Panel) -> str:
        """A table that is on the move has none."""
        if self.running or not (isinstance(panel, Learning) and panel.repeats):
            return ""
        if (name := "maze.txt" if self.setup.map else self.setup.task) == OPENED:
            return ""
        task = choices.bare_task(self.setup, self.opened)
        wanted = choices.as_drawn(panel.run.setup.settings, task)
        return command_line(panel.run, task, name, wanted)
