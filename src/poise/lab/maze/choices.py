"""From what a user has chosen to panels, and from an opened run to those choices."""

from poise.api.registry import DEFAULT, Algo, method_of
from poise.api.run import Run
from poise.api.setup import Setup
from poise.domains.maze.task import Maze
from poise.domains.task import Task
from poise.engine.budget import BUDGETS
from poise.errors import PoiseError
from poise.lab.commands import departures
from poise.lab.maze.grid import Grid, empty_map, rows_of
from poise.lab.maze.learning import Learning
from poise.lab.maze.panels import Panel
from poise.lab.maze.planning import Planning, planners
from poise.lab.setups import MazeSetup
from poise.lab.shared import Opened, algo_named, built_in, learners, task_named
from poise.language import tr
from poise.settings import Json

BOOK: Json = {"step_size": 0.5, "episodes": 500}
# With the settings that each begins with.
TASKS: dict[str, Json] = {
    "maze": {},
    "cliff": BOOK,
    "windy-grid": BOOK,
    "gridworld": BOOK | {"max_steps": 100},
    "corner-grid": BOOK,
    "four-by-three": {"episodes": 2000},
    "dyna-maze": {"discount": 0.95, "episodes": 50, "max_steps": 10_000},
    "blocking-maze": {"discount": 0.95, "step_size": 1.0, "steps": 3000, "planning_steps": 10},
    "shortcut-maze": {
        "discount": 0.95,
        "step_size": 1.0,
        "steps": 6000,
        "planning_steps": 50,
        "kappa": 0.001,
    },
}
SIZES = {
    f"{rows} x {columns}": (rows, columns)
    for rows, columns in ((5, 9), (9, 15), (15, 25), (25, 41))
}
LAKE = "frozen lake"
ON_THE_LAKE: Json = {
    "slip": 2 / 3,
    "goal_reward": 1,
    "discount": 0.99,
    "episodes": 5000,
    "max_steps": 100,
}
PLACES = ("format", "start", "goal")  # settings that say how to read one map
MOST = {
    "episodes": 100_000,
    "steps": 10**8,
    "max_steps": 100_000,
    "planning_steps": 1000,
    "checkpoints": 100,
}


def labels() -> dict[str, str]:
    """The settings that the page offers, wherever they apply."""
    return {
        "step_size": tr("Step size"),
        "discount": tr("Discount"),
        "epsilon": tr("Epsilon"),
        "trace_decay": tr("Lambda"),
        "n_steps": tr("n steps"),
        "planning_steps": tr("Planning steps"),
        "kappa": tr("Kappa"),
        "initial_value": tr("Initial value"),
        "episodes": tr("Episodes"),
        "steps": tr("Steps"),
        "max_steps": tr("Step limit"),
        "slip": tr("Slip"),
        "goal_reward": tr("Goal reward"),
        "step_reward": tr("Step reward"),
        "trap_reward": tr("Trap reward"),
        "hole_reward": tr("Hole reward"),
        "random_starts": tr("Start each episode anywhere"),
    }


def algos(opened: Opened | None) -> dict[str, str]:
    return learners(lambda traits: traits.table and traits.action_values, opened) | planners()


def bare_task(setup: MazeSetup, opened: Opened | None) -> Task:
    """What a command would make of its name."""
    if setup.map:
        return Maze(setup.map, name=tr("the map"))
    return task_named(setup.task, TASKS, opened)


def panels_for(setup: MazeSetup, opened: Opened | None) -> list[Panel]:
    allowed = opened.run.settings if opened else {}  # a link may come from anyone
    for name, most in MOST.items():
        value = setup.settings.get(name)
        if isinstance(value, float | int) and value > max(most, allowed.get(name, 0)):
            raise PoiseError(tr("{name} is at most {most:,} in the lab", name=name, most=most))
    task = bare_task(setup, opened).changed(setup.settings)
    Grid.of(task)  # refuses a large one before any work
    panels: list[Panel] = []
    for name in setup.algos:
        if name in planners():
            usual = _resolved(task, DEFAULT, setup)
            panels.append(Planning(usual.task, usual.settings["discount"], name))
        else:
            algo = algo_named(name, algos(opened), opened)
            panels.append(Learning(Run(_resolved(task, algo, setup), 1, setup.seed)))
    return panels


def _resolved(task: Task, algo: Algo, setup: MazeSetup) -> Setup:
    """A setting that this learner lacks is kept for the next one that has it."""
    usual, chosen = Setup.from_preset(task, algo, setup.preset, {}).settings, setup.settings
    budget = {name: chosen[name] for name in method_of(algo).budget.model_fields if name in chosen}
    return Setup.resolve(task, algo, setup.preset, usual | chosen, budget)


def with_task(setup: MazeSetup, name: str) -> MazeSetup:
    """The same learners, on a task with its own settings."""
    if name in SIZES:
        return with_map(setup, empty_map(*SIZES[name]))
    if name == LAKE:
        return MazeSetup(map="S...\n.U.U\n...U\nU..G", algos=setup.algos, settings=ON_THE_LAKE)
    return MazeSetup(task=name, algos=setup.algos, settings=TASKS.get(name, {}))


def with_map(setup: MazeSetup, text: str) -> MazeSetup:
    """A new map. The settings stay if they were a maze's, but the step limit follows its size."""
    layout = Maze(text, name=tr("that file")).layout
    kept = setup.settings if setup.task == "maze" else {}
    settings = {name: kept[name] for name in kept if name not in (*PLACES, "success")}
    limit = {"max_steps": max(30, 2 * len(layout.walkable))}
    return setup.but(task="maze", map=text, settings=settings | limit)


def with_setting(setup: MazeSetup, name: str, value: bool | float | str) -> MazeSetup:
    rivals = BUDGETS if name in BUDGETS else ()
    settings = {key: setup.settings[key] for key in setup.settings if key not in rivals}
    together = ["random_first_action"] * (name == "random_starts")
    return setup.but(settings=settings | dict.fromkeys([name, *together], value))


def as_drawn(settings: Json, task: Task) -> Json:
    """A run's settings for the lab's own drawing of its map, which marks the start and the goal."""
    family = {name: value for name, value in task.pinned().items() if name in PLACES}
    return {name: settings[name] for name in settings if name not in PLACES} | family


def setup_of(run: Run) -> MazeSetup:
    rows = Grid.of(task := run.task).rows
    if task.basis or run.setup.method.traits.average:
        cause = "its own features" if task.basis else "an average reward"
        raise PoiseError(f"the lab cannot show a run that learns with {cause}: try poise report")
    drawn = "\n".join(rows) if task.board and task.board.text else ""
    name = "maze" if drawn else built_in(task, TASKS)
    text = drawn * (rows != rows_of(Maze().layout))
    setup = MazeSetup(task=name, map=text, algos=(run.setup.method.name,))
    bare = bare_task(setup, Opened(run, False))
    wanted = as_drawn(run.setup.settings, bare)
    own = departures(run, bare, wanted)
    settings = wanted if own is None else own
    return setup.but(preset=run.setup.preset, seed=run.seeds[0], settings=settings)
