"""A run: the tables of some seeds, with all that is needed to judge, save and resume them."""

import io
import re
from collections.abc import Callable, Hashable, Mapping
from functools import cache
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, BinaryIO, Literal, Protocol

import numpy as np

from poise.agents.average_reward import AVERAGE
from poise.agents.masks import Masks
from poise.agents.own import PREFIX
from poise.agents.values import values_in
from poise.api.display import AverageSolution, Displayed, Solution
from poise.api.frames import frame
from poise.api.processes import learn_apart
from poise.api.registry import is_absent, is_agent
from poise.api.setup import Setup
from poise.compile import Array, Floats, Integers
from poise.compile.callback import reraise
from poise.control.firmware import Firmware
from poise.domains.finite.solution import Limited
from poise.domains.task import Task, checked_mask
from poise.engine import rollout, runfile
from poise.engine.checkpoints import Checkpoints, checkpoints_of
from poise.engine.curves import LENGTH, RETURN, SINGLE, Curve
from poise.engine.rollout import Greedy, decide
from poise.engine.workers import cores
from poise.errors import PoiseError, unknown, whole_number
from poise.evaluation.progress import MEASURES, Yardstick
from poise.evaluation.scores import Score, pooled_interval, score
from poise.evaluation.statistics import curve_band
from poise.features.quadratic import greedy_gain
from poise.files.reading import PathLike
from poise.files.writing import Guard, claimed, replacing
from poise.recipes.finite import FACTS
from poise.settings import Given, Json
from poise.signals import uninterrupted

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame

MAX_SEEDS = 100_000
MAX_SEED = 2**62
TASK = "task_"  # begins the names of a task's own arrays in a run file


def seed_range(seeds: int, seed: int) -> range:
    first = whole_number("seed", seed, 0, MAX_SEED)
    return range(first, first + whole_number("seeds", seeds, 1, MAX_SEEDS))


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped the learning. `run` can be saved and resumed."""

    def __init__(self, run: "Run") -> None:
        self.run = run


class Policy(Protocol):
    def __call__(self, observation: object, /, mask: object = None) -> Any:
        """The action, which may be any value of a user's. `mask` has 1 for each legal one."""


def _continuous(task: Task, controller: rollout.Policy) -> Policy:
    compiled = decide.compiled_for(controller, task.origin)

    def act(observation: object, /, mask: object = None) -> float:
        if mask is not None:
            raise PoiseError("a mask does not apply to a continuous input")
        control: float = compiled(controller, task.state(observation))
        reraise()
        return control

    return act


class Run(Displayed):
    """What `train` returns: the settings, and each seed's table and learning curve.

    An `index` is a seed's place in the run, so `policy(0)` is the first seed's policy.
    """

    def __init__(self, setup: Setup, seeds: int = 1, seed: int = 0) -> None:
        self.seeds = seed_range(seeds, seed)
        self.setup = setup
        self.process = setup.process(self.seeds)
        self.changes: list[Json] = []  # settings that were in force before a resume
        self.clear_unused()

    @property
    def task(self) -> Task:
        """The task that it learns."""
        return self.setup.task

    @property
    def settings(self) -> Json:
        """Every setting that is in force, by name."""
        setup = self.setup
        names = {"task": self.task.name, "algo": setup.method.name, "preset": setup.preset}
        return (
            names
            | {"seeds": len(self.seeds), "seed": self.seeds[0]}
            | dict(self.task.options)
            | setup.settings
        )

    @property
    def q(self) -> Floats:
        """The Q tables, as an array of seeds x states (or entries) x actions."""
        return self.process.memory.arrays["q"]

    @property
    def tables(self) -> Floats:
        """The same, with a row for each state where `q` holds the weights of your own features."""
        return self.setup.tables(self.q)

    @property
    def idle_rows(self) -> Integers:
        """Those of `q` in which no action is ever taken."""
        return np.empty(0, int) if self.task.basis else self.task.unused

    @property
    def experience(self) -> Floats:
        """The seconds of a plant's time that each seed's learning took."""
        rig, acts = self.task.plant_rig(), self.setup.method.traits.model != "given"
        return np.asarray(self.steps * rig.sample_time * self.settings.get("hold", 1) * acts, float)

    def gain(self, index: int = 0) -> Floats:
        """The K of u = -K z, for a learner of a quadratic Q-function."""
        self.gains(index)
        return greedy_gain(self.q[index])

    def gains(self, index: int = 0) -> Floats:
        """How that gain changed: a row for each of the first episodes, with the steps and K."""
        if self.setup.method.traits.table:
            raise PoiseError(f"{self.setup.method.name} learns a table, and no gain")
        rows: Floats = self.arrays["gains"][self.row(index)]
        return rows[rows[:, 0] > 0]

    @property
    def average_reward(self) -> Floats:
        """Each seed's estimate of the mean reward of a step, for a differential learner."""
        if AVERAGE not in self.arrays:
            raise PoiseError(f"{self.setup.method.name} keeps no average reward")
        return self.arrays[AVERAGE]

    @property
    def steps(self) -> Integers:
        """The steps that each seed has taken."""
        return self.process.memory.arrays["steps"]

    @property
    def episodes(self) -> Integers:
        """The episodes that each seed has finished."""
        return self.process.memory.arrays["episodes"]

    @property
    def seconds(self) -> float:
        """The wall time of learning, without compiling or scoring."""
        return self.process.seconds

    @property
    def finished(self) -> bool:
        """Whether every seed has spent its budget, or has stopped changing."""
        return bool(self.process.done().all())

    @property
    def progress(self) -> float | None:
        """The share of the work that is done, or None if patience will decide."""
        return None if "patience" in self.settings else float(self.process.spent().mean())

    @property
    def arrays(self) -> Mapping[str, Array]:
        """All that the run keeps, by name, with a row for each seed."""
        return MappingProxyType(self.process.memory.arrays)

    def curve(self, index: int = 0) -> Curve:
        """One seed's training returns and lengths: 1,000 single episodes, and then bins."""
        return self.process.curve(self.row(index))

    def curves(self, quantity: Literal["returns", "lengths", "steps"] = "returns") -> Floats:
        """Seeds x episodes, for as many of the first 1,000 as every seed has finished."""
        if quantity not in (known := ("returns", "lengths", "steps")):
            raise unknown("quantity", quantity, known)
        sums = self.arrays["curves"][:, : min(SINGLE, self.episodes.min())]
        singly: Floats = sums[..., RETURN if quantity == "returns" else LENGTH]
        return singly.cumsum(axis=1) if quantity == "steps" else singly.copy()

    def first_unbroken(self, index: int = 0) -> int | None:
        """The first training episode to last to its limit, if it is among the first 1,000."""
        unbroken = np.flatnonzero(self.curve(index).ended[:SINGLE] == 0)
        return int(unbroken[0]) + 1 if len(unbroken) else None

    def greedy(self, index: int = 0) -> Greedy:
        if self.task.basis:
            self.task.basis.require()
        return Greedy(self.setup.lookup, values_in(self.setup.tables(self.q[self.row(index)])))

    def policy(self, index: int = 0) -> Policy:
        """A function from a state to the action that the run has learned, as the task takes it."""
        greedy, task, features = self.greedy(index), self.task, self.setup.lookup
        if controller := task.controller(features, self.q[self.row(index)]):
            return _continuous(task, controller)
        compiled, count = decide.compiled_for(greedy, task.origin), len(task.actions)
        legal = self._legal(index)

        def act(observation: object, /, mask: object = None) -> object:
            state = task.state(observation)
            if mask is None and (mask := task.mask(observation)) is None and legal is not None:
                if not task.facts.states:
                    raise PoiseError(
                        "this policy needs the legal actions: mask=info['action_mask']"
                    )
                mask = legal[int(state[0])]
            if mask is None:
                number = compiled(greedy, state)
            else:
                masks = Masks(checked_mask(mask, count), 0)
                number = decide(Greedy(features, greedy.q._replace(masks=masks)), state)
            reraise()
            return task.action(number)

        return act

    def firmware(self, index: int = 0) -> Firmware:
        """A plant's policy with its observer and guards, just as it is exported to C."""
        self.task.require()
        return Firmware(self.controller(index), self.task.plant_rig())

    def controller(self, index: int = 0, task: Task | None = None) -> rollout.Policy:
        """A plant's policy, as a part."""
        task = task or self.task
        own = task.controller(self.setup.lookup, self.q[self.row(index)])
        return own or rollout.TableController(self.greedy(index), task.levels)

    def table(self, index: int = 0) -> Floats:
        """One seed's values as they are shown and exported: -inf for an illegal action."""
        q: Floats = self.setup.tables(self.q[self.row(index)]).copy()
        q[self.task.unused] = 0
        if self.task.facts.states and (legal := self._legal(index)) is not None:
            q[legal == 0] = -np.inf
        return q[: len(self.task.labels.states)] if self.task.labels else q

    def values(self, index: int = 0) -> dict[Hashable, dict[Hashable, float]]:
        """One seed's values as a dictionary, by a problem's own states and legal actions."""
        q = self.table(index)
        return self.task.own_labels().table(q, np.setdiff1d(range(len(q)), self.task.unused))

    def _legal(self, index: int) -> Floats | None:
        """The mask that each entry was last seen with."""
        legal = self.process.memory.arrays.get("legal")
        return None if legal is None else legal[self.row(index)].reshape(self.q.shape[1:])

    def scores(self, task: Task | None = None, jobs: int | None = None) -> list[Score]:
        """The return, length and success of each seed's greedy policy."""
        task = task or self.task.stage(int(self.steps.max()))
        return score(task, self.setup.lookup, self.tables, self.seeds, jobs)

    def optimum(self, task: Task | None = None) -> Solution | None:
        """The exact answer to what the run's learner seeks, if the task has one."""
        task = task or self.task
        if task.model is None:
            return None
        if self.setup.method.traits.average:
            return AverageSolution(task, 1.0)
        return Solution(task, self.settings["discount"])

    def checkpoints(self, index: int = 0) -> Checkpoints:
        """One seed's tables on the way. A run that kept none has its present one."""
        row = self.row(index)
        points = checkpoints_of(self.arrays, row, bool(self.process.done(row)))
        q = self.setup.tables(points.q)
        q[:, self.task.unused] = 0
        return points._replace(q=q)

    def measures(self, jobs: int | None = None) -> list[Floats]:
        """For each seed, checkpoints x the columns of `to_frame`."""
        self.task.require()
        task, setup = self.task, self.setup
        own = task.aids.aids().keys() <= {*FACTS} and task.stage(0) is task
        own &= self.process.limits.episode_steps == task.max_steps
        yardstick = Yardstick(task, setup.lookup, setup.method.traits, cache(self.optimum), own)
        return [yardstick.measure(s, self.checkpoints(n), jobs) for n, s in enumerate(self.seeds)]

    def to_frame(self) -> "DataFrame":
        """A row for each seed and checkpoint, with its greedy return, regret and error."""
        tables = self.measures()
        seeds = np.repeat(self.seeds, list(map(len, tables)))
        return frame({"seed": seeds, **dict(zip(MEASURES, np.vstack(tables).T, strict=True))})

    def row(self, index: int) -> int:
        return whole_number("a seed's place in the run", index, 0, len(self.seeds) - 1)

    def place_of(self, seed: int) -> int:
        return whole_number("seed", seed, self.seeds[0], self.seeds[-1]) - self.seeds[0]

    def learn(
        self,
        jobs: int | None = None,
        on_poll: Callable[[], None] = lambda: None,
        until: float = 1.0,
    ) -> "Run":
        """Spend the budget, or pause at the share `until` of it."""
        if not 0 < until <= 1:
            raise PoiseError(f"until cannot be {until}: it is a share of the budget")
        self.require()
        try:
            rows = np.flatnonzero(self.process.spent() < until).tolist()
            workers = min(cores(jobs), len(rows))
            travels = self.process.compiled and not is_agent(self.setup.algo)
            if travels and workers > 1 and self.process.limits.steps >= self.task.apart_from:
                learn_apart(self.process, self.only, rows, workers, on_poll, until)
            else:
                self.process.run(jobs, on_poll, until)
        except KeyboardInterrupt:
            raise Interrupted(self) from None
        finally:
            self.clear_unused()  # centering moves every row
        return self

    def require(self) -> None:
        """Make ready to learn, which a stand-in for the user's own part cannot."""
        self.task.require()
        if is_absent(self.setup.algo):
            raise PoiseError(
                "this run used your own learner: pass it again, as in --algo FILE.py or "
                "poise.load(path, algo=...)"
            )
        self.task.take_up(self.process.memory)

    def clear_unused(self) -> None:
        """No action is taken in a goal, a hole or a wall, so their values are 0. An illegal action
        is worth -inf, so that it is never chosen, and never a state's best."""
        if (legal := self.task.legal) is not None:
            self.q[:, ~legal] = -np.inf
        rows = self.idle_rows
        if self.q[:, rows].any():  # a table of zeros costs no memory until it is written
            self.q[:, rows] = 0

    def only(self, index: int) -> "Run":
        """A copy of one seed."""
        return self.under(self.setup, slice(self.row(index), index + 1))

    def under(self, setup: Setup, rows: slice = slice(None)) -> "Run":
        """A copy of these seeds, under another setup that keeps the same arrays."""
        run = Run(setup, len(self.seeds[rows]), self.seeds[rows][0])
        arrays = {name: array[rows] for name, array in self.process.memory.arrays.items()}
        run.__setstate__((arrays, self.seconds, self.changes))
        return run

    def save(self, path: PathLike | None = None, *, force: bool = False) -> Path:
        """Write the run file. Without a path it gets a new name in the current folder.

        A file that is no run file is replaced only with `force`.
        """
        if path is None:
            return self.save_new(self.usual_name)
        return self._save(Guard(force, (self.task.path,)).target(path, runfile.RUN_FILE))

    def save_new(self, stem: PathLike) -> Path:
        """Write it as stem-1.npz, or the next such name that is free."""
        with uninterrupted(), claimed(stem, ".npz") as path:
            return self._save(path)

    @property
    def usual_name(self) -> str:
        name = re.sub(r"[^\w-]+", "-", f"{Path(self.task.name).stem}-{self.setup.method.name}")
        return name.strip("-")[-80:]

    def _save(self, path: Path) -> Path:
        with uninterrupted(), replacing(path) as file:
            self._write(file)
        return path

    def to_bytes(self) -> bytes:
        """What `save` would write."""
        self._write(file := io.BytesIO())
        return file.getvalue()

    def _write(self, file: BinaryIO) -> None:
        source = self.task.whole_source()
        arrays = {
            TASK + key: source.pop(key)
            for key in list(source)
            if isinstance(source[key], np.ndarray)
        }
        header = {
            "task": source,
            "settings": self.settings,
            "seconds": self.seconds,
            "changes": self.changes,
        }
        if self.setup.method.name.startswith(PREFIX):
            aids = self.setup.learner.aids()
            own = {name: name in aids for name in self.setup.learner.in_force()}
            header["agent"] = {"aids": own, "traits": self.setup.method.traits._asdict()}
        runfile.write(file, header, self.process.memory.arrays | arrays)

    def facts(self) -> Json:
        facts = {name: self.settings[name] for name in ("task", "algo", "preset", "seeds")}
        facts |= {"steps": f"{self.steps.sum():,}", "aids": ", ".join(self.setup.aids) or "none"}
        facts |= {"problem": self.task.about} if self.task.about else {}
        if not self.task.missing:
            scores = self.scores()
            means = zip(
                ("return", "length", "success"), np.array(scores, float).mean(0), strict=True
            )
            facts |= {f"mean {name}": float(mean) for name, mean in means if not np.isnan(mean)}
            if interval := pooled_interval(scores):
                facts["the return's 95% interval"] = "{:.4g} to {:.4g}".format(*interval)
        if self.task.model and not self.task.model.caveat:
            facts["best possible return"] = Limited(self.task).best_return
        return facts

    def draw(self, panel: "Axes") -> None:
        """The learning curve."""
        from poise.reports.charts import LINES, draw_band

        lasting = self.task.facts.haste < 0 or self.task.facts.deterministic
        quantity, label = (
            ("lengths", "episode length (steps)") if lasting else ("returns", "return")
        )
        curves = [self.curve(index) for index in range(len(self.seeds))]
        if band := curve_band(curves, quantity, "episodes"):
            draw_band(panel, band, LINES[len(panel.lines) % len(LINES)])
        panel.set(xlabel="training episodes", ylabel=label, xscale="log")

    def __reduce__(self) -> tuple[object, ...]:
        """Compiled parts hold views of the arrays, which a copy made field by field would lose."""
        state = self.process.memory.arrays, self.seconds, self.changes
        return Run, (self.setup, len(self.seeds), self.seeds[0]), state

    def __setstate__(self, state: tuple[Given, float, list[Json]]) -> None:
        arrays, self.process.seconds, changes = state
        if is_absent(self.setup.algo):
            self.process.memory.adopt(arrays)
        self.process.memory.restore(arrays)
        self.changes = list(changes)

    def __deepcopy__(self, memo: object) -> "Run":
        """A setup never changes, and a user's environment may not survive being copied."""
        return self.under(self.setup)

    def __repr__(self) -> str:
        return (
            f"<Run of {self.setup.method.name} on {self.task.name}: {len(self.seeds)} seed(s), "
            f"{self.steps.sum():,} steps>"
        )
