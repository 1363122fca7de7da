"""A controller and a plant in closed loop. Every kind of controller is judged here."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, cast

import numpy as np

from poise.compile import Floats, Memory, Vector
from poise.compile.callback import reraise
from poise.compile.random import context_of
from poise.control.controllers import Saturated
from poise.control.observer import observing
from poise.domains.balance.testbeds import testbed_of
from poise.domains.balance.trial import Trial
from poise.domains.balance.wiring import wired
from poise.domains.task import Task
from poise.engine.rollout import UNRECORDED, Policy, rollout
from poise.envs.balancing import Balancing, fallen
from poise.envs.disturbances import Delay, Pushes, SensorNoise
from poise.envs.env import Env, rebuilt
from poise.envs.wrappers import Box, TimeLimit
from poise.errors import PoiseError
from poise.plants.rig import Rig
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


class Live:
    """A bench's loop, one sample at a time."""

    env: Env

    def __init__(self, bench: "Bench", start: Vector) -> None:
        self.policy, self.state, self.samples, self.push = bench.policy(), start, 0, np.zeros(1)
        self.integrals: Vector = (0.0, 0.0)
        self.rig: Rig | None = None
        self.move_to(bench.rig)

    def move_to(self, rig: Rig) -> None:
        """Go on in another rig, which the controller is not told of."""
        if self.rig and self.rig.hardware == rig.hardware:  # so inputs on their way still arrive
            self.env = rebuilt(self.env, motion=rig.motion)
        else:
            here = Box(self.state, (0.0,) * len(self.state))
            plant = Pushes(Balancing(rig.motion, rig.bounds, here), self.push)
            self.env = wired(plant, rig, Memory(1))
            self.env.reset(context_of(NOISE_SEED, 0, 0))
        self.rig = rig

    def step(self, push: float = 0.0, command: float | None = None) -> float:
        """Return the controller's command, unless one is given in its place."""
        self.samples, self.push[0] = self.samples + 1, push
        now = context_of(NOISE_SEED, self.samples, 0)._replace(age=0)
        if command is None:
            command, self.integrals = self.policy.act(
                self.env.observe(self.state, now), self.integrals
            )
        self.state = self.env.step(self.state, command, now).state
        return float(command)


class Bench:
    """Runs trials of one controller on one task's rig."""

    def __init__(self, task: Task, controller: Policy) -> None:
        self.task, self.rig, self.controller = task, task.plant_rig(), controller
        self.testbed = testbed_of(self.rig)

    @property
    def tuning(self) -> Json:
        fields = cast(NamedTuple, self.controller)._asdict().items()
        return {name: getattr(value, "gain", value) for name, value in fields}

    def policy(self) -> Policy:
        """From readings to a command, with nothing yet remembered."""
        controller = observing(self.controller, self.rig) if self.rig.observed else self.controller
        return Saturated(controller, self.rig.input_limit)

    def run(self, trial: Trial) -> Response:
        return next(self.runs(trial, [trial.start]))

    def runs(self, trial: Trial, starts: Iterable[Vector]) -> Iterator[Response]:
        """The trial from each of these starts. Wiring it up takes far longer than playing it."""
        rig, sample_time, axes = self.rig, self.rig.sample_time, len(trial.start)
        if (samples := rig.steps_in(trial.duration) + 1) > MAX_SAMPLES:
            raise PoiseError(f"a trial is limited to {MAX_SAMPLES:,} samples")
        time, pushes = np.arange(samples, dtype=np.float64) * sample_time, np.zeros(samples)
        for size, begins, length in trial.pushes:  # a part of a sample gets that part of the push
            overlap = np.minimum(time + sample_time, begins + length) - np.maximum(time, begins)
            pushes += size * np.round(overlap.clip(0) / sample_time, 9)
        luck = np.random.default_rng(NOISE_SEED)
        noise = luck.normal(0, trial.noise, (samples, len(trial.noise)))
        altered, bounds, still = self.testbed.altered(trial), rig.bounds, (0.0,) * axes
        plant = Pushes(Balancing(altered.motion, bounds, Box(still, still)), pushes)
        late = Delay(
            wired(plant, altered, Memory(1)), trial.delay / sample_time, np.empty((samples, axes))
        )
        env, policy = TimeLimit(SensorNoise(late, noise), samples - 1), self.policy()
        play, remembers = rollout.compiled_for(env, policy, 0, 0, UNRECORDED), rig.observed
        for start in starts:
            record, box = np.empty((samples, axes + 1)), Box(tuple(map(float, start)), still)
            episode = play(rebuilt(env, starts=box), policy, 0, 0, record)
            reraise()
            end = 1 if fallen(box.centre, bounds) else episode.length + 1
            fell = end == 1 or episode.terminated
            if rig.hangs:  # it must be up, for good, by the last quarter
                fell = fell or bool(abs(record[3 * end // 4 : end, 2]).max() > rig.limits[2])
            states, drives = record[:end, :-1], record[:end, -1]
            yield Response(trial, time[:end], states, drives, pushes[:end], fell)
            policy = self.policy() if remembers else policy
