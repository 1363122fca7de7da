"""The standard trials and the endurance test, or a user's own trial."""

from dataclasses import dataclass, replace
from typing import Annotated, NamedTuple

from pydantic import Field, field_validator

from poise.control.controllers import LqrSettings
from poise.domains.balance.task import Extent
from poise.domains.balance.trial import Push, Testbed, Trial
from poise.domains.task import Task
from poise.engine.workers import share_out
from poise.errors import PoiseError, unknown
from poise.evaluation.measures import Measures, measure
from poise.evaluation.simulation import Bench, Response
from poise.plants.rig import Rig
from poise.settings import Json, Settings, setting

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
        """A push may be just its size, or its size and time."""
        listed = (
            p if isinstance(p, list) else [p]
            for p in (pushes if isinstance(pushes, list) else [pushes])
        )
        return [Push(*push) if 0 < len(push) < 3 else push for push in listed]

    @property
    def standard(self) -> bool:
        return (self.start, self.position, self.angle, self.pushes) == (None, None, None, ())

    def trials(self, rig: Rig) -> list[Trial]:
        trials = Testbed(rig).trials() if self.standard else [self.own_trial(rig)]
        return [self.applied(rig, replace(t, duration=self.duration or t.duration)) for t in trials]

    def own_trial(self, rig: Rig) -> Trial:
        start = Testbed(rig).at_rest(
            self.position or 0.0, 180 * rig.hangs if self.angle is None else self.angle
        )
        if self.start is not None:
            if (self.position, self.angle) != (None, None):
                raise PoiseError("give either start, or position and angle")
            start = _in_radians(rig, "start", self.start)
        return Trial("own", start, tuple(Push(*push) for push in self.pushes))

    def applied(self, rig: Rig, trial: Trial) -> Trial:
        for name in self.change.keys() - set(rig.parameters()):
            raise unknown("plant setting", name, rig.parameters())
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
    position: float | None  # the worst final RMS with the usual pole; None after a fall
    angle: float | None  # in degrees
    endurance: int  # steps
    endured: bool
    lqr_fails_too: tuple[str, ...] = ()  # those of its falls, and "endurance", that LQR shares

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

    def beside(self, lqr: "Verdict | None") -> "Verdict":
        shared = (name for name in self.failures if lqr and name in lqr.failures)
        return self._replace(lqr_fails_too=tuple(shared))

    def as_dict(self) -> Json:
        facts = {"passed": self.passed, "falls": self.falls, "never_settles": self.restless}
        return facts | self._asdict() | {"measures": [each.as_dict() for each in self.measures]}


def judge(bench: Bench, conditions: Conditions) -> Verdict:
    rig, trials = bench.rig, conditions.trials(bench.rig)
    measures = [measure(rig, bench.run(trial)) for trial in trials]
    usual = [m for m in measures if m.usual]
    position = angle = None
    if all(m.fell_at is None for m in usual):
        position = max(m.position.final_rms or 0.0 for m in usual)
        angle = max(m.angle.final_rms or 0.0 for m in usual)
    long_run = bench.run(conditions.applied(rig, bench.testbed.endurance()))
    return Verdict(measures, position, angle, len(long_run.time) - 1, not long_run.fell)


def lqr_verdict(task: Task, conditions: Conditions) -> Verdict | None:
    """Of the default LQR, on a rig that has one."""
    try:
        rig = task.plant_rig()
        controller = None if rig.hangs else LqrSettings().controller(rig)
    except PoiseError:
        return None
    return judge(Bench(task, controller), conditions) if controller else None


@dataclass(frozen=True)
class Trials:
    """Some controllers, such as a run's seeds, and how they did on a plant."""

    benches: list[Bench]
    conditions: Conditions
    verdicts: list[Verdict]

    @classmethod
    def of(
        cls, benches: list[Bench], conditions: Conditions, lqr: Verdict | None = None
    ) -> "Trials":
        verdicts = share_out(lambda bench, _: judge(bench, conditions).beside(lqr), benches)
        return cls(benches, conditions, verdicts)

    def __bool__(self) -> bool:
        return bool(self.benches)

    def responses(self, index: int = 0) -> list[Response]:
        """One controller's time series, for each trial."""
        bench = self.benches[index]
        return [bench.run(trial) for trial in self.conditions.trials(bench.rig)]

    def as_dict(self) -> Json:
        return {
            "settings": self.benches[0].task.settings.in_force(),
            "conditions": self.conditions.in_force(),
            "controller": self.benches[0].tuning,
            "runs": [{"trials": verdict.as_dict()} for verdict in self.verdicts],
        }
