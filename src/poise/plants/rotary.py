"""The rotary (Furuta) pendulum: a pole at the tip of an arm that a motor turns."""

from math import cos, radians, sin
from typing import NamedTuple

from poise.compile import Vector, part
from poise.compile.trig import Trigonometry
from poise.drawing import shapes
from poise.plants.pendulum import DEGREE, Pendulum, Sizes, Tuning, upright_within
from poise.plants.rig import Quantity, not_negative, positive, sampled_every
from poise.settings import setting


@part
class RotaryPlant(NamedTuple):
    resistance: float
    motor_constant: float
    arm_mass: float
    arm_length: float
    pole_mass: float
    pole_length: float
    arm_damping: float
    pole_damping: float
    gravity: float
    trig: Trigonometry

    def rates(self, state: Vector, voltage: float) -> Vector:
        _, turn, angle, spin = state
        sin, cos = self.trig.sin_cos(angle)
        moment = self.pole_mass * self.pole_length / 2
        pole = self.pole_mass * self.pole_length**2 / 3  # inertias about the two axes
        arm = (self.arm_mass / 12 + self.pole_mass) * self.arm_length**2 + pole * sin * sin

        coupling, gyration = moment * self.arm_length * cos, pole * sin * cos * turn
        motor = self.motor_constant / self.resistance * (voltage - self.motor_constant * turn)
        swing = 2 * gyration * spin + moment * self.arm_length * sin * spin * spin
        on_arm = motor - self.arm_damping * turn - swing
        on_pole = moment * self.gravity * sin + gyration * turn - self.pole_damping * spin
        inverse = 1.0 / (arm * pole - coupling * coupling)
        return (
            turn,
            (pole * on_arm + coupling * on_pole) * inverse,
            spin,
            (coupling * on_arm + arm * on_pole) * inverse,
        )


class RotaryRig(Pendulum):
    """Quanser's QUBE-Servo 2. As in its published model, the arm's inertia is m L^2 / 12."""

    sample_time: float = sampled_every(0.01)
    angle_limit: float = upright_within(20.0)
    arm_limit: float = setting(90.0, "the arm has crashed past this", "degrees", ge=1, le=3600)
    voltage_limit: float = positive(5.0, "the largest voltage", "V")
    resistance: float = positive(8.4, "the motor's resistance", "ohm")
    motor_constant: float = not_negative(0.042, "its torque and back-EMF constant", "N m/A")
    arm_mass: float = positive(0.095, "the arm's mass", "kg")
    arm_length: float = positive(0.085, "the arm's length", "m")
    pole_mass: float = positive(0.024, "the pole's mass", "kg")
    pole_length: float = positive(0.129, "the pole's whole length", "m")
    arm_damping: float = not_negative(0.00027, "the arm's viscous damping", "N m s/rad")
    pole_damping: float = not_negative(0.00005, "the pole's viscous damping", "N m s/rad")
    gravity: float = positive(9.81, "the acceleration of gravity", "m/s^2")

    Plant = RotaryPlant
    axes = ("arm", "arm velocity", "angle", "angular velocity")
    position, motor = Quantity("arm", "deg", DEGREE), Quantity("voltage", "V")
    sizes = Sizes((-10, -5, 5, 10), (-45, -15, 15, 45), (1, -2, 3), (0.75, 1.25, 1.5))
    ranges = (radians(90), 12.0, radians(20), 10.0)
    tuning = Tuning(
        {
            "bins": (9, 7, 13, 11),
            "training_starts": (1.3, 4.0, 0.33, 4.0),
            "angle_cost": 0.002,
            "position_lookahead": 0.25,
            "angle_lookahead": 0.04,
            "steps": 6_000_000,
        },
        calm=(2, 2, 1, 1),
    )
    legend = (
        "The arm turns by theta about the motor's axis. The pole leans by phi about the arm.",
        dict(
            zip(
                RotaryPlant._fields[:-1], ["R", "k", "M", "r", "m", "L", "b", "c", "g"], strict=True
            )
        ),
        [
            r"(J_a + J_p\sin^2\varphi)\,\ddot\theta - h\,\ddot\varphi\cos\varphi"
            r" + J_p\,\dot\theta\,\dot\varphi\sin 2\varphi + h\,\dot\varphi^2\sin\varphi"
            r" = k\,(V - k\dot\theta)/R - b\,\dot\theta",
            r"J_p\,\ddot\varphi - h\,\ddot\theta\cos\varphi"
            r" - J_p\,\dot\theta^2\sin\varphi\cos\varphi"
            r" - m g L \sin\varphi / 2 = -c\,\dot\varphi",
            r"J_a = (M/12 + m)\,r^2, \qquad J_p = m L^2/3, \qquad h = m r L/2",
        ],
    )

    @property
    def position_limit(self) -> float:
        return radians(self.arm_limit)

    @property
    def motor_limit(self) -> float:
        return self.voltage_limit

    def longer(self, times: float) -> dict[str, float]:
        return {"pole_length": self.pole_length * times}

    def scene(self, state: Vector, control: float) -> shapes.Scene:
        """From the front and a little above."""

        def seen(turn: float, along: float = 0.0, up: float = 0.0) -> shapes.Point:
            across = 0.45 * sin(turn) + along * cos(turn)
            towards = 0.45 * cos(turn) - along * sin(turn)
            return across, up - 0.3 * towards

        turn, angle, reach = state[0], state[2], min(self.position_limit, 3.15)
        parts: list[shapes.Shape] = [
            shapes.Box((0, -0.13), (0.24, 0.24), shapes.PALE),
            shapes.Line(
                tuple(seen(reach * step / 16) for step in range(-16, 17)), 0.008, shapes.GREY
            ),
            shapes.Line(((0, 0), seen(turn)), 0.03, shapes.BLUE),
            shapes.Line(
                (seen(turn), seen(turn, -0.6 * sin(angle), 0.6 * cos(angle))), 0.022, shapes.ORANGE
            ),
            *(shapes.Disc(joint, 0.02, shapes.INK) for joint in ((0, 0), seen(turn))),
        ]
        if abs(share := control / self.input_limit) > 0.02:
            parts += shapes.arrow((0, -0.29), (0.25 * share, -0.29), 0.03, 0.008, shapes.RED)
        return shapes.Scene((-1.0, -0.34), (1.0, 0.64), parts)
