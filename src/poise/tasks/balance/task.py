"""What all balancing tasks share. A state is (position, velocity, angle, angular velocity, ...)."""

from abc import abstractmethod
from math import radians
from typing import Annotated, Any, Literal, Self

from pydantic import Field

from poise.compiled import Memory, Vector
from poise.drawing.shapes import Scene
from poise.errors import PoiseError
from poise.plants.integrators import INTEGRATORS, Motion, Plant
from poise.settings import Settings, setting
from poise.tasks.balance.derivation import Derivation
from poise.tasks.balance.dynamics import Balancing, Shaped, Unshaped
from poise.tasks.balance.trial import Push, Trial
from poise.tasks.task import Task, TaskSettings

Share = Annotated[float, Field(ge=-1, le=1)]
Extent = Annotated[float, Field(ge=0, le=1e6)]
ENDURANCE = 100_000  # steps


class RigSettings(TaskSettings):
    sample_time: float = setting(0.02, "how long an input is held", "s", ge=1e-4, le=1)
    integrator: Literal["rk4", "euler"] = setting("rk4", "fourth-order Runge-Kutta, or Euler")
    angle_limit: float = setting(12.0, "the pole has fallen past this", "degrees", ge=1, le=90)
    start_spread: float = setting(
        0.05, "random starts in each coordinate; 0 is from rest", "SI, radians", ge=0, le=1
    )


def _weight(about: str, unit: str = "") -> Any:
    return setting(0.0, about, unit, aid=True, needs="shaping", ge=0, le=1e3)


class BalanceCoaching(Settings):
    force_levels: tuple[Share, ...] = setting(
        (-1.0, 1.0), "the actions, as shares of the limit", aid=True, min_length=2, max_length=32
    )
    training_starts: tuple[Extent, ...] | None = setting(
        None, "spread training starts this far on each axis", "SI, radians", aid=True
    )
    shaping: bool = setting(False, "learn from costs and a potential, and -1 a fall", aid=True)
    position_cost: float = _weight("a step's cost at the position limit, by its square root")
    angle_cost: float = _weight("a step's cost at the angle limit")
    force_cost: float = _weight("a step's cost at the force limit")
    potential: float = _weight("the shaping potential's depth at either limit")
    position_lookahead: float = _weight("how far the potential extrapolates the position", "s")
    angle_lookahead: float = _weight("how far it extrapolates the angle", "s")


class BalanceTask(Task):
    Coaching = BalanceCoaching
    ending_is_success = False
    step_reward, fall_reward = 0.0, -1.0
    rig: Any  # the settings of the plant
    plant_settings: tuple[str, ...]  # those of them that the equations use

    @property
    @abstractmethod
    def plant(self) -> Plant: ...

    @property
    @abstractmethod
    def limits(self) -> Vector:
        """Where the plant has fallen, on each axis."""

    @property
    @abstractmethod
    def drive_limit(self) -> float: ...

    @property
    @abstractmethod
    def scale(self) -> Vector:
        """The size of each axis beside the standard rig's. Starts, trials and tables follow it."""

    @property
    @abstractmethod
    def strength(self) -> float:
        """The size of pushes beside the standard rig's."""

    @abstractmethod
    def longer(self, times: float) -> dict[str, float]:
        """The settings of a pole with the same mass, so many times as long; none if unknown."""

    @abstractmethod
    def derivation(self) -> Derivation | None: ...

    @abstractmethod
    def scene(self, state: Vector, drive: float) -> Scene: ...

    @property
    def motion(self) -> Motion:
        return INTEGRATORS[self.rig.integrator](self.plant, self.rig.sample_time)

    @property
    def deterministic(self) -> bool:  # type: ignore[override]
        return not self.rig.start_spread

    def own_limit(self) -> int:
        return self.steps_in(20.0)

    def steps_in(self, seconds: float) -> int:
        return max(1, round(float(seconds / self.rig.sample_time)))

    def scaled(self, state: Vector) -> Vector:
        return tuple(value * scale for value, scale in zip(state, self.scale, strict=True))

    def at_rest(self, position: float = 0.0, degrees: float = 0.0) -> Vector:
        return (position, 0.0, radians(degrees), *[0.0] * (len(self.axes) - 3))

    def lean_trial(self, degrees: float) -> Trial:
        return Trial(f"angle {degrees:+.3g} deg", self.at_rest(0, degrees))

    def position_trial(self, position: float) -> Trial:
        return Trial(f"position {position:+.3g} m", self.at_rest(position, 0.5 * self.scale[2]))

    def push_trial(self, size: float) -> Trial:
        return Trial(f"push {size:+.3g} N", self.at_rest(0, 0.5 * self.scale[2]), (Push(size),))

    def pole_trial(self, times: float) -> Trial:
        return Trial(f"pole x {times:g}", self.at_rest(0, 5 * self.scale[2]), stretch=times)

    def experiments(self) -> dict[str, list[Trial]]:
        """The standard trials, by what they vary."""
        experiments = {
            "angle": [self.lean_trial(size * self.scale[2]) for size in (-10, -5, 5, 10)],
            "position": [self.position_trial(x * self.scale[0]) for x in (-1.5, -0.5, 0.5, 1.5)],
            "push": [self.push_trial(size * self.strength) for size in (5, -10, 12)],
            "pole": [self.pole_trial(times) for times in (0.5, 1.5, 2)],
        }
        return (
            experiments if self.longer(2) else {k: v for k, v in experiments.items() if k != "pole"}
        )

    def trials(self) -> list[Trial]:
        return [trial for trials in self.experiments().values() for trial in trials]

    def endurance(self) -> Trial:
        start = self.scaled(self.at_rest(degrees=1))
        return Trial("endurance", start, duration=ENDURANCE * self.rig.sample_time)

    def show(self) -> Trial:
        """The trial that animations play."""
        start = self.scaled(self.at_rest(-1, 8))
        return Trial("show", start, (Push(-10 * self.strength),), duration=10)

    def altered(self, trial: Trial) -> Self:
        """The rig as a trial has it."""
        task = self.changed(trial.changes) if trial.changes else self
        return task if trial.stretch == 1 else task.changed(task.longer(trial.stretch))

    def drives(self, coaching: BalanceCoaching) -> Vector:
        return tuple(level * self.drive_limit for level in coaching.force_levels)

    def actions(self, coaching: BalanceCoaching) -> tuple[Any, ...]:
        return self.drives(coaching)

    def symmetric(self, coaching: BalanceCoaching) -> bool:
        return self.drives(coaching) == tuple(-drive for drive in self.drives(coaching)[::-1])

    def dynamics(self, memory: Memory, coaching: BalanceCoaching) -> Balancing:
        spread = self.scaled((self.rig.start_spread,) * len(self.axes))
        rewards = self.step_reward, self.fall_reward
        return Balancing(
            self.motion, self.drives(coaching), self.limits, spread, *rewards, Unshaped()
        )

    def coached(self, memory: Memory, coaching: BalanceCoaching, discount: float) -> Balancing:
        dynamics = self.dynamics(memory, coaching)
        if coaching.training_starts is not None:
            if len(coaching.training_starts) != len(self.axes):
                raise PoiseError(f"training_starts needs one item each for {', '.join(self.axes)}")
            dynamics = dynamics._replace(spread=coaching.training_starts)
        if coaching.shaping:
            dynamics = dynamics._replace(shaping=self._shaping(coaching, discount))
        return dynamics

    def _shaping(self, coaching: BalanceCoaching, discount: float) -> Shaped:
        return Shaped(
            per_position=1 / self.limits[0],
            per_angle=1 / self.limits[2],
            per_drive=1 / self.drive_limit,
            position_cost=coaching.position_cost,
            angle_cost=coaching.angle_cost,
            drive_cost=coaching.force_cost,
            potential=coaching.potential,
            position_lookahead=coaching.position_lookahead,
            angle_lookahead=coaching.angle_lookahead,
            discount=discount,
        )
