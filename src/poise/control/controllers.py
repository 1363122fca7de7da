"""LQR and cascaded PID. Their default tuning follows from the rig's model and limits."""

from math import inf, sqrt
from typing import Any, NamedTuple

from poise.compile import Vector, part
from poise.control.linear import Linear, linearise
from poise.domains.balance.task import BalanceTask
from poise.errors import PoiseError
from poise.features.features import clipped
from poise.settings import Settings, setting

Gains = tuple[float, float, float]


@part
class StateFeedback(NamedTuple):
    gain: Vector

    def command(self, state: Vector, sums: Vector) -> tuple[float, Vector]:
        drive = 0.0
        for axis in range(len(state)):
            drive -= self.gain[axis] * state[axis]
        return drive, sums


@part
class Cascade(NamedTuple):
    """An outer PID on the position asks for a lean, and an inner one on the angle holds it.

    Derivatives are the measured velocities. An integral rests while its output is saturated.
    """

    outer: Gains
    inner: Gains
    lean_limit: float
    drive_limit: float
    sample_time: float

    def command(self, state: Vector, sums: Vector) -> tuple[float, Vector]:
        wanted = self.outer[0] * state[0] + self.outer[1] * sums[0] + self.outer[2] * state[1]
        error = clipped(wanted, -self.lean_limit, self.lean_limit) - state[2]
        drive = self.inner[0] * error + self.inner[1] * sums[1] - self.inner[2] * state[3]
        return drive, (
            sums[0] + self.sample_time * state[0] * (abs(wanted) < self.lean_limit),
            sums[1] + self.sample_time * error * (abs(drive) < self.drive_limit),
        )


def model_of(task: BalanceTask) -> Linear:
    return linearise(task.rig.plant, (*task.axes, task.rig.drive.name))


class LqrSettings(Settings):
    lqr_q: tuple[float, ...] | None = setting(
        None, "the weights of the state; unless set, Bryson's rule on the limits", "SI, radians"
    )
    lqr_r: float = setting(1.0, "the weight of the input", gt=0)

    def weights(self, task: BalanceTask) -> tuple[Vector, float]:
        """By default, full input costs as much as the angle limit, or twice the position limit.

        Reaching the angle limit within 0.1 s costs the same, which damps a pole that is too long.
        """
        sizes = [2 * task.rig.limits[0], inf]
        for limit in task.rig.limits[2::2]:
            sizes += limit, limit / 0.1
        bryson = tuple((task.rig.drive_limit / size) ** 2 for size in sizes)
        return bryson if self.lqr_q is None else self.lqr_q, self.lqr_r

    def controller(self, task: BalanceTask) -> StateFeedback:
        gain = model_of(task).sampled(task.rig.sample_time).lqr(*self.weights(task))
        return StateFeedback(tuple(gain.tolist()))


class PidSettings(Settings):
    position_pid: Gains | None = setting(None, "P, I and D from position to lean", "SI, radians")
    angle_pid: Gains | None = setting(None, "P, I and D from angle to input", "SI, radians")

    def controller(self, task: BalanceTask) -> Cascade:
        if task.rig.poles > 1:
            raise PoiseError("pid holds one pole: use lqr")
        a, b, *_ = model_of(task)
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
            task.rig.limits[2] / 2,
            task.rig.drive_limit,
            task.rig.sample_time,
        )


def _floats(gains: Any) -> Gains:
    return float(gains[0]), float(gains[1]), float(gains[2])


CONTROLLERS: dict[str, tuple[type[LqrSettings | PidSettings], str]] = {
    "lqr": (LqrSettings, "the linear-quadratic regulator, designed for the sample time"),
    "pid": (PidSettings, "a PID on the position around a PID on the angle"),
}
