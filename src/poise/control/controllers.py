"""LQR and cascaded PID. Their default tuning follows from the rig's model and limits."""

from math import copysign, cos, sqrt
from typing import Any, NamedTuple

from pydantic import field_validator

from poise.compile import Vector, part
from poise.compile.numbers import clipped
from poise.control.linear import Linear, linearise
from poise.engine.rollout import Policy
from poise.errors import PoiseError
from poise.plants.pendulum import Pendulum
from poise.plants.rig import Rig
from poise.settings import Settings, setting

Gains = tuple[float, float, float]


@part
class StateFeedback(NamedTuple):
    gain: Vector

    def act(self, state: Vector, integrals: Vector) -> tuple[float, Vector]:
        control = 0.0
        for axis in range(len(state)):
            control -= self.gain[axis] * state[axis]
        return control, integrals


@part
class Cascade(NamedTuple):
    """An outer PID on the position asks for a lean, and an inner one on the angle holds it.

    Derivatives are the measured velocities. An integral rests while its output is saturated.
    """

    outer: Gains
    inner: Gains
    lean_limit: float
    input_limit: float
    sample_time: float

    def act(self, state: Vector, integrals: Vector) -> tuple[float, Vector]:
        wanted = self.outer[0] * state[0] + self.outer[1] * integrals[0] + self.outer[2] * state[1]
        error = clipped(wanted, -self.lean_limit, self.lean_limit) - state[2]
        control = self.inner[0] * error + self.inner[1] * integrals[1] - self.inner[2] * state[3]
        return control, (
            integrals[0] + self.sample_time * state[0] * (abs(wanted) < self.lean_limit),
            integrals[1] + self.sample_time * error * (abs(control) < self.input_limit),
        )


@part
class EnergyControl(NamedTuple):
    """Astrom and Furuta (2000), with a weak spring that keeps the cart near the middle."""

    catch: StateFeedback
    falling: float  # the rate at which the pole falls
    swing: float  # the largest acceleration to pump with
    spring: float
    damping: float
    mass: float
    within: float  # the angle at which LQR takes over

    def act(self, state: Vector, integrals: Vector) -> tuple[float, Vector]:
        x, velocity, angle, spin = state
        if abs(angle) < self.within and abs(spin) < self.falling * 2 * self.within:
            return self.catch.act(state, integrals)
        lacking = 1 - cos(angle) - (spin / self.falling) ** 2 / 2  # 0 at rest upright, 2 hanging
        pump = clipped(8 * lacking, -1.0, 1.0) * copysign(self.swing, spin * cos(angle))
        return self.mass * (pump - self.spring * x - self.damping * velocity), integrals


@part
class Saturated(NamedTuple):
    controller: Policy
    limit: float

    def act(self, observation: Vector, integrals: Vector) -> tuple[float, Vector]:
        control, integrals = self.controller.act(observation, integrals)
        return clipped(control, -self.limit, self.limit), integrals


def model_of(rig: Rig) -> Linear:
    return linearise(rig.plant, (*rig.axes, rig.control.name))


class LqrSettings(Settings):
    lqr_q: tuple[float, ...] | None = setting(
        None, "the weights of the state; unless set, Bryson's rule on the limits", "SI, radians"
    )
    lqr_r: float = setting(1.0, "the weight of the input", gt=0)

    @field_validator("lqr_q", mode="before")
    @classmethod
    def _diagonal(cls, q: Any) -> Any:
        if not (
            isinstance(q, list)
            and q
            and all(isinstance(row, list) and len(row) == len(q) for row in q)
        ):
            return q
        if any(weight for n, row in enumerate(q) for weight in row[:n] + row[n + 1 :]):
            raise ValueError("give a weight for each state, or a diagonal matrix")
        return [row[n] for n, row in enumerate(q)]

    def weights(self, rig: Rig) -> tuple[Vector, float]:
        """By default, Bryson's rule."""
        bryson = tuple((rig.input_limit / size) ** 2 for size in rig.dear)
        return bryson if self.lqr_q is None else self.lqr_q, self.lqr_r

    def controller(self, rig: Rig) -> StateFeedback:
        gain = model_of(rig).sampled(rig.sample_time).lqr(*self.weights(rig))
        return StateFeedback(tuple(gain.tolist()))


class PidSettings(Settings):
    position_pid: Gains | None = setting(None, "P, I and D from position to lean", "SI, radians")
    angle_pid: Gains | None = setting(None, "P, I and D from angle to input", "SI, radians")

    def controller(self, rig: Rig) -> Cascade:
        if not isinstance(rig, Pendulum) or rig.poles > 1:
            raise PoiseError("pid holds one pole, on a cart or an arm: use lqr")
        a, b, *_ = model_of(rig)
        if not (a[3, 2] > 0 and b[3] and b[1] * a[3, 2] != a[1, 2] * b[3]):
            raise PoiseError("pid holds a pole that falls, and that moves its cart: use lqr")
        falling = sqrt(a[3, 2])  # the rate at which the pole falls
        fast, slow = 2.2 * falling, 0.17 * falling
        stiffness = (fast**2 + falling**2) / b[3]
        inner = stiffness, stiffness * slow / 10, 2 * fast / b[3]
        # The inner loop holds a little more lean than it is asked for, and a lean accelerates.
        pull = (b[1] * a[3, 2] / b[3] - a[1, 2]) * (1 + (falling / fast) ** 2)
        outer = slow**2 / pull, slow**3 / pull / 20, 1.6 * slow / pull
        return Cascade(
            _floats(self.position_pid or outer),
            _floats(self.angle_pid or inner),
            rig.limits[2] / 2,
            rig.input_limit,
            rig.sample_time,
        )


class EnergySettings(LqrSettings):
    def controller(self, rig: Rig) -> "EnergyControl":  # type: ignore[override]
        if not rig.hangs:
            raise PoiseError("energy control swings a hanging pole up: try --task swingup")
        model, track = model_of(rig), rig.limits[0]
        falling, push = (
            sqrt(model.a[3, 2] - model.b[3] / model.b[1] * model.a[1, 2]),
            rig.input_limit * model.b[1],
        )
        swing = min(push / 2, 0.4 * track * falling**2)  # which keeps the cart on its track
        spring = 0.6 * swing / track
        return EnergyControl(
            super().controller(rig),
            falling,
            swing,
            spring,
            0.9 * sqrt(spring),
            1 / float(model.b[1]),
            1.5 * rig.limits[2],
        )


def _floats(gains: Gains) -> Gains:
    return float(gains[0]), float(gains[1]), float(gains[2])


class Controller(NamedTuple):
    title: str
    settings: type[LqrSettings | PidSettings]
    about: str


CONTROLLERS = {
    "lqr": Controller("LQR", LqrSettings, "the linear-quadratic regulator, for the sample time"),
    "pid": Controller("PID", PidSettings, "a PID on the position around a PID on the angle"),
    "energy": Controller(
        "Energy control", EnergySettings, "swings a hanging pole up, for LQR to catch"
    ),
}
