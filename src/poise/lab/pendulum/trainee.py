"""A run that learns while the page watches."""

from functools import cached_property

import numpy as np

from poise.api.evaluation import Evaluation
from poise.api.run import Run
from poise.control.analysis import listed
from poise.lab.commands import command_line
from poise.lab.pendulum.cart import Replay
from poise.lab.pendulum.plant import bare_task, rig_of
from poise.lab.setups import OPENED, PendulumSetup
from poise.lab.shared import advance, curve_of
from poise.language import tr

GROWTH = 0.06  # of the steps so far, in each frame, which keeps the curve moving on a log axis


class Trainee:
    """A table learns as fast as it can be watched. A gain learns in real time, fall by fall."""

    def __init__(self, run: Run, setup: PendulumSetup, learning: bool, repeats: bool) -> None:
        self.run, self.setup, self.learning, self.repeats = run, setup, learning, repeats
        self.table, self.rig = run.setup.method.traits.table, rig_of(run.task)
        self.stepper = run.process.stepper(0) if learning and self.table else None
        self.replay: Replay | None = None
        self.lqr_gain = Evaluation(run, run.task, []).lqr_gain
        self.quantity = "returns" if self.rig.hangs else "lengths"
        self._note()

    def learn(self) -> None:
        if self.stepper:
            advance(self.run, self.stepper, GROWTH * self.run.steps[0] + 200)
        elif self.replay and not self.replay.over:
            return
        self._note()  # of a gain, only what the episodes that have been shown have taught
        self.learning = not self.run.finished
        self.replay = self._episode() if self.learning and not self.table else None

    def _episode(self) -> Replay:
        run, before = self.run, int(self.run.steps[0])
        number = int(run.episodes[0]) + 1
        run.process.reach(run.process.limits._replace(episodes=number), jobs=1)
        samples = run.arrays["samples"][0].take(np.arange(before, run.steps[0]), 0, mode="wrap")
        return Replay(samples, self.rig, bool(run.curve().ended[-1]), number)

    def _note(self) -> None:
        run, hold = self.run, self.run.settings.get("hold", 1)
        x, y = curve_of(run, "steps", self.quantity)
        self.curve = [[hold * v for v in x], y if self.rig.hangs else [hold * v for v in y]]
        self.steps, self.gain = hold * int(run.steps[0]), None if self.table else run.gain()

    @property
    def command(self) -> str:
        return "" if self.learning or not self.repeats or self.setup.task == OPENED else self._line

    @cached_property
    def _line(self) -> str:
        task = bare_task(self.setup, None)
        return command_line(self.run, task, self.setup.task, self.run.setup.settings)

    def progress(self) -> str:
        if self.run.setup.method.traits.model == "given":
            return tr("planned, with no episodes")
        seconds = self.steps * self.rig.sample_time
        return tr("{steps:,} steps, or {seconds:,.0f} s", steps=self.steps, seconds=seconds)

    def gains(self) -> str:
        if self.gain is None or self.lqr_gain is None:
            return ""
        gain, lqr = listed(self.gain + 0.0, 4), listed(self.lqr_gain, 4)
        return tr("Its gain is ({gain}), and LQR's is ({lqr}).", gain=gain, lqr=lqr)
