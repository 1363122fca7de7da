"""The standard trials and the endurance test, or a user's own trial."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from types import MappingProxyType
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field, field_validator

from poise.compile import Floats
from poise.control.controllers import EnergySettings, LqrSettings
from poise.domains.balance.task import Extent
from poise.domains.balance.testbeds import testbed_of
from poise.domains.balance.trial import Push, Trial
from poise.domains.task import Task
from poise.engine.workers import share_out
from poise.envs.balancing import fallen
from poise.errors import PoiseError, unknown
from poise.evaluation.measures import Measures, measure
from poise.evaluation.simulation import Bench, Response
from poise.plants.rig import Rig
from poise.settings import Given, Json, Settings, setting

Number = Annotated[float, Field(ge=-1e6, le=1e6)]


class Conditions(Settings):
    """How a user wants a plant tried, in metres and degrees."""

    start: tuple[Number, ...] | None = setting(None, "the whole state")
    position: Number | None = setting(None, "start here, at rest")
    angle: Number | None = setting(None, "start at this lean, at rest")
    pushes: tuple[tuple[Number, Extent, Extent], ...] = setting((), "size, time and length of each")
    duration: float | None = setting(None, "of each trial", gt=0, le=1e6)
    change: Json = setting({}, "plant settings that the controller is not told of")
    noise: tuple[Extent, ...] = setting((), "each sensor's standard deviation")
    delay: Extent = setting(0.0, "of the measurements")

    @field_validator("pushes", mode="before")
    @classmethod
    def _complete(cls, pushes: object) -> object:
        """A push may be just its size, or its size and time. Plain numbers are one push."""
        given = pushes if isinstance(pushes, list) else [pushes]
        several = not given or list in map(type, given)
        listed = (p if isinstance(p, list) else [p] for p in (given if several else [given]))
        return [Push(*push) if 0 < len(push) < 3 else push for push in listed]

    @property
    def standard(self) -> bool:
        return (self.start, self.position, self.angle, self.pushes) == (None, None, None, ())

    def trials(self, rig: Rig) -> list[Trial]:
        trials = testbed_of(rig).trials() if self.standard else [self.own_trial(rig)]
        return [self.applied(rig, replace(t, duration=self.duration or t.duration)) for t in trials]

    def own_trial(self, rig: Rig) -> Trial:
        sizes = {
            name: size
            for name in ("position", "angle")
            if (size := getattr(self, name)) is not None
        }
        for name in sizes.keys() - {gauge.key for gauge in rig.gauges}:
            raise PoiseError(f"{name} is for a pendulum: give start, as {', '.join(rig.axes)}")
        start = testbed_of(rig).at(**{"angle": 180 * rig.hangs} | sizes)
        if self.start is not None:
            if (self.position, self.angle) != (None, None):
                raise PoiseError("give either start, or position and angle")
            start = _in_radians(rig, "start", self.start)
        if fallen(start, rig.bounds):
            raise PoiseError("that start is past the rig's limits, so it has fallen already")
        return Trial(
            "own", start, tuple(Push(*push) for push in self.pushes), duration=rig.duration
        )

    def applied(self, rig: Rig, trial: Trial) -> Trial:
        for name in self.change.keys() - rig.changeable:
            raise unknown("plant setting", name, rig.changeable)
        if any(push.time >= trial.duration for push in trial.pushes):
            raise PoiseError(f"a push comes too late: the trial lasts {trial.duration:g} s")
        noise = _in_radians(rig, "noise", self.noise) if self.noise else ()
        return replace(trial, changes=self.change, noise=noise, delay=self.delay)


def _in_radians(rig: Rig, name: str, values: tuple[float, ...]) -> tuple[float, ...]:
    if len(values) != len(rig.axes):
        raise PoiseError(f"{name} needs {len(rig.axes)} numbers: {', '.join(rig.axes)}")
    return tuple(value / unit for value, unit in zip(values, rig.units, strict=True))


class Verdict(NamedTuple):
    measures: list[Measures]  # of each trial
    endurance: int  # steps
    endured: bool
    lqr_fails_too: tuple[str, ...] = ()  # those of its falls, and "endurance", that LQR shares
    weights: Floats | None = None  # of the cost, if this is the reference
    cost_ratio: float | None = None  # of its quadratic cost to the reference's

    def rest(self, key: str) -> float | None:
        """A gauge's worst final RMS with the usual pole; None after a fall."""
        return self._worst(m.swings[key].final_rms for m in self.measures if m.usual)

    @property
    def position(self) -> float | None:
        return self.rest("position")

    @property
    def angle(self) -> float | None:
        """In degrees."""
        return self.rest("angle")

    @property
    def force_at_rest(self) -> float | None:
        """The same of the input."""
        return self._worst(m.final_effort for m in self.measures if m.usual)

    @staticmethod
    def _worst(values: Iterable[float | None]) -> float | None:
        worst = np.array(list(values), float).max()
        return None if np.isnan(worst) else float(worst)

    @property
    def trials(self) -> int:
        return len(self.measures)

    @property
    def falls(self) -> tuple[str, ...]:
        return tuple(m.trial for m in self.measures if m.fell_at is not None)

    @property
    def passed(self) -> bool:
        return not self.falls

    @property
    def failures(self) -> tuple[str, ...]:
        return self.falls + ("endurance",) * (not self.endured)

    @property
    def faults(self) -> tuple[str, ...]:
        """The failures that are held against it, because LQR shows that they can be avoided."""
        return tuple(name for name in self.failures if name not in self.lqr_fails_too)

    @property
    def restless(self) -> tuple[str, ...]:
        """The trials that it survives with the usual pole, but never settles in."""
        return tuple(
            m.trial for m in self.measures if m.usual and m.fell_at is None and not m.settled
        )

    def beside(self, reference: "Verdict | None", excuses: bool = True) -> "Verdict":
        """Costs are compared in the trials with the usual pole that the reference survives."""
        if reference is None or reference.weights is None:
            return self
        shared = tuple(name for name in self.failures if excuses and name in reference.failures)
        pairs = zip(self.measures, reference.measures, strict=True)
        both = [(own, other) for own, other in pairs if other.usual and other.fell_at is None]
        ours, theirs = (sum(pair[n].squares @ reference.weights for pair in both) for n in (0, 1))
        known = theirs > 0 and all(own.fell_at is None for own, _ in both)
        return self._replace(
            lqr_fails_too=shared, cost_ratio=float(ours / theirs) if known else None
        )

    def as_dict(self) -> Json:
        facts = {"passed": self.passed, "falls": self.falls, "never_settles": self.restless}
        rests = {key: self.rest(key) for key in self.measures[0].swings}
        others = {name: value for name, value in self._asdict().items() if name != "weights"}
        measures = [each.as_dict() for each in self.measures]
        return facts | rests | others | {"force_at_rest": self.force_at_rest, "measures": measures}


def judge(bench: Bench, conditions: Conditions, reference: Verdict | None = None) -> Verdict:
    rig, trials = bench.rig, conditions.trials(bench.rig)
    measures = [measure(rig, bench.run(trial)) for trial in trials]
    long_run = bench.run(conditions.applied(rig, bench.testbed.endurance()))
    verdict = Verdict(measures, len(long_run.time) - 1, not long_run.fell)
    return verdict.beside(reference, excuses=not rig.hangs)


def reference_name(rig: Rig) -> str:
    return "energy control" if rig.hangs else "LQR"


def reference_verdict(
    task: Task, conditions: Conditions, settings: Given = MappingProxyType({})
) -> Verdict | None:
    """Of LQR, with any weights among the settings; from hanging, energy control comes before it."""
    try:
        rig = task.plant_rig()
        tuning = (EnergySettings if rig.hangs else LqrSettings).pick(settings)
        controller, (q, r) = tuning.controller(rig), tuning.weights(rig)
    except PoiseError:
        return None
    verdict = judge(Bench(task, controller), conditions)
    return verdict._replace(weights=np.array([*q, r]), cost_ratio=1.0)


@dataclass(frozen=True)
class Trials:
    """Some controllers, such as a run's seeds, and how they did on a plant."""

    benches: list[Bench]
    conditions: Conditions
    verdicts: list[Verdict]  # for each controller, the trials that it passed and how it settled

    @classmethod
    def of(
        cls, benches: list[Bench], conditions: Conditions, reference: Verdict | None
    ) -> "Trials":
        jobs = 1 if benches[0].task.facts.serial else None
        verdicts = share_out(lambda bench, _: judge(bench, conditions, reference), benches, jobs)
        return cls(benches, conditions, verdicts)

    def __bool__(self) -> bool:
        return bool(self.benches)

    def responses(self, index: int = 0) -> list[Response]:
        """One controller's time series, for each trial."""
        bench = self.benches[index]
        return [bench.run(trial) for trial in self.conditions.trials(bench.rig)]

    def as_dict(self) -> Json:
        """What the command prints with `--json`."""
        return {
            "settings": self.benches[0].task.settings.in_force(),
            "conditions": self.conditions.in_force(),
            "controller": self.benches[0].tuning,
            "runs": [{"trials": verdict.as_dict()} for verdict in self.verdicts],
        }
