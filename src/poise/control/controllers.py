"""LQR and cascaded PID. Their default tuning follows from the rig's model and limits."""

from math import inf, sqrt
from typing import NamedTuple

from poise.compile import Vector, part
from poise.compile.numbers import clipped
from poise.control.linear import Linear, linearise
from poise.errors import PoiseError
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


def model_of(rig: Rig) -> Linear:
    return linearise(rig.plant, (*rig.axes, rig.input.name))


class LqrSettings(Settings):
    lqr_q: tuple[float, ...] | None = setting(
        None, "the weights of the state; unless set, Bryson's rule on the limits", "SI, radians"
    )
    lqr_r: float = setting(1.0, "the weight of the input", gt=0)

    def weights(self, rig: Rig) -> tuple[Vector, float]:
        """By default, full input costs as much as the angle limit, or twice the position limit.

        Reaching the angle limit within 0.1 s costs the same, which damps a pole that is too long.
        """
        sizes = [2 * rig.limits[0], inf]
        for limit in rig.limits[2::2]:
            sizes += limit, limit / 0.1
        bryson = tuple((rig.input_limit / size) ** 2 for size in sizes)
        return bryson if self.lqr_q is None else self.lqr_q, self.lqr_r

    def controller(self, rig: Rig) -> StateFeedback:
        gain = model_of(rig).sampled(rig.sample_time).lqr(*self.weights(rig))
        return StateFeedback(tuple(gain.tolist()))


class PidSettings(Settings):
    position_pid: Gains | None = setting(None, "P, I and D from position to lean", "SI, radians")
    angle_pid: Gains | None = setting(None, "P, I and D from angle to input", "SI, radians")

    def controller(self, rig: Rig) -> Cascade:
        if rig.poles > 1:
            raise PoiseError("pid holds one pole: use lqr")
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


def _floats(gains: Gains) -> Gains:
    return float(gains[0]), float(gains[1]), float(gains[2])


CONTROLLERS: dict[str, tuple[type[LqrSettings | PidSettings], str]] = {
    "lqr": (LqrSettings, "the linear-quadratic regulator, designed for the sample time"),
    "pid": (PidSettings, "a PID on the position around a PID on the angle"),
}
