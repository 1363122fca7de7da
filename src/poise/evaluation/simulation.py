"""A controller and a plant in closed loop. Every kind of controller is judged here."""

from dataclasses import dataclass
from typing import NamedTuple, cast

import numpy as np

from poise.compile import Floats
from poise.compile.callback import reraise
from poise.control.controllers import Saturated
from poise.domains.balance.testbeds import testbed_of
from poise.domains.balance.trial import Trial
from poise.domains.task import Task
from poise.engine.rollout import Policy, rollout
from poise.envs.balancing import Balancing, fallen
from poise.envs.disturbances import Delay, Pushes, SensorNoise
from poise.envs.wrappers import Box, TimeLimit
from poise.errors import PoiseError
from poise.settings import Json

MAX_SAMPLES = 10**7
NOISE_SEED = 0  # every controller meets the same noise


@dataclass(frozen=True)
class Response:
    trial: Trial
    time: Floats
    states: Floats  # one row a sample, in SI units and radians
    drives: Floats  # the controller's input from each sample to the next
    pushes: Floats
    fell: bool

    @property
    def applied(self) -> Floats:
        """The inputs that reached the plant: all but the last sample's."""
        return self.drives[:-1]


class Bench:
    """Runs trials of one controller on one task's rig."""

    def __init__(self, task: Task, controller: Policy) -> None:
        self.task, self.rig, self.controller = task, task.plant_rig(), controller
        self.testbed = testbed_of(self.rig)

    @property
    def tuning(self) -> Json:
        fields = cast(NamedTuple, self.controller)._asdict().items()
        return {name: getattr(value, "gain", value) for name, value in fields}

    def run(self, trial: Trial) -> Response:
        rig, sample_time, axes = self.rig, self.rig.sample_time, len(trial.start)
        if (samples := rig.steps_in(trial.duration) + 1) > MAX_SAMPLES:
            raise PoiseError(f"a trial is limited to {MAX_SAMPLES:,} samples")
        time, pushes = np.arange(samples, dtype=np.float64) * sample_time, np.zeros(samples)
        for size, begins, length in trial.pushes:  # a part of a sample gets that part of the push
            overlap = np.minimum(time + sample_time, begins + length) - np.maximum(time, begins)
            pushes += size * np.round(overlap.clip(0) / sample_time, 9)
        luck = np.random.default_rng(NOISE_SEED)
        noise = luck.normal(0, trial.noise, (samples, len(trial.noise)))

        start = Box(tuple(map(float, trial.start)), (0.0,) * axes)
        plant = Pushes(Balancing(self.testbed.altered(trial).motion, rig.bounds, start), pushes)
        late = Delay(plant, trial.delay / sample_time, np.empty((samples, axes)))
        env, record = (
            TimeLimit(SensorNoise(late, noise), samples - 1),
            np.empty((samples, axes + 1)),
        )
        episode = rollout(env, Saturated(self.controller, rig.input_limit), 0, 0, record)
        reraise()

        end = 1 if fallen(start.centre, rig.bounds) else episode.length + 1
        fell = end == 1 or episode.terminated
        if rig.hangs:  # it must be up, for good, by the last quarter
            fell = fell or bool(abs(record[3 * end // 4 : end, 2]).max() > rig.limits[2])
        return Response(trial, time[:end], record[:end, :-1], record[:end, -1], pushes[:end], fell)
