"""Two uniform links on a cart (Bogdanov, 2004). Both angles count from upright."""

from math import radians
from typing import NamedTuple

from poise.compile import Vector, part
from poise.compile.trig import Trigonometry
from poise.plants.pendulum import Sizes, Tuning, upright_within
from poise.plants.rig import positive, sampled_every
from poise.plants.track import Track, force_up_to


@part
class DoublePlant(NamedTuple):
    cart_mass: float
    lower_mass: float
    upper_mass: float
    lower_length: float
    upper_length: float
    gravity: float
    trig: Trigonometry

    def rates(self, state: Vector, force: float) -> Vector:
        _, velocity, angle1, spin1, angle2, spin2 = state
        (sin1, cos1), (sin2, cos2) = self.trig.sin_cos(angle1), self.trig.sin_cos(angle2)
        mass = self.cart_mass + self.lower_mass + self.upper_mass
        moment1 = (self.lower_mass / 2 + self.upper_mass) * self.lower_length
        moment2 = self.upper_mass * self.upper_length / 2
        joint = moment2 * self.lower_length
        bend = joint * (sin1 * cos2 - cos1 * sin2)
        push = force - moment1 * sin1 * spin1**2 - moment2 * sin2 * spin2**2

        # Putting the cart's equation into the links' leaves two equations for their two rates.
        tie1, tie2 = moment1 * cos1, moment2 * cos2
        inertia1 = (self.lower_mass / 3 + self.upper_mass) * self.lower_length**2 - tie1**2 / mass
        inertia2 = self.upper_mass * self.upper_length**2 / 3 - tie2**2 / mass
        coupling = joint * (cos1 * cos2 + sin1 * sin2) - tie1 * tie2 / mass
        torque1 = moment1 * self.gravity * sin1 - bend * spin2**2 + tie1 * push / mass
        torque2 = moment2 * self.gravity * sin2 + bend * spin1**2 + tie2 * push / mass
        inverse = 1.0 / (inertia1 * inertia2 - coupling**2)
        rate1 = (inertia2 * torque1 - coupling * torque2) * inverse
        rate2 = (inertia1 * torque2 - coupling * torque1) * inverse
        return velocity, (push + tie1 * rate1 + tie2 * rate2) / mass, spin1, rate1, spin2, rate2


class DoubleRig(Track):
    sample_time: float = sampled_every(0.01)
    angle_limit: float = upright_within(20.0)
    force_limit: float = force_up_to(50.0)
    cart_mass: float = positive(1.5, "the cart's mass", "kg")
    lower_mass: float = positive(0.5, "the lower link's mass", "kg")
    upper_mass: float = positive(0.75, "the upper link's mass", "kg")
    lower_length: float = positive(0.5, "the lower link's length", "m")
    upper_length: float = positive(0.75, "the upper link's length", "m")
    gravity: float = positive(9.81, "the acceleration of gravity", "m/s^2")

    Plant = DoublePlant
    axes = ("x", "velocity", "lower angle", "lower spin", "upper angle", "upper spin")
    sizes = Sizes((-5, 5, (5, -5), (-5, 5), (5, 0), (0, 5)), (-1.0, 1.0), (10, -20), (0.9, 1.1))
    ranges = (2.4, 3.0, radians(20), 4.0, radians(20), 2.0)
    links = (0.25, 0.375)
    tuning = Tuning(
        {
            "bins": (5, 5, 7, 7, 7, 7),
            "force_levels": (-1, -0.3, -0.08, 0, 0.08, 0.3, 1),
            "training_starts": (1.5, 0.5, 0.15, 0.5, 0.15, 0.5),
        },
        given_model={"bins": (7, 7, 11, 11, 11, 11)},
        learned_model={"bins": (7, 7, 9, 9, 9, 9)},
    )
    suits_a_table = False
    warning = (
        "Six axes are too many for a table: expect the double pendulum to fall sooner or later. "
        "The default learner holds it: poise train double"
    )
    legend = (
        "The force F drives the cart. Both links lean counter-clockwise from upright.",
        dict(zip(DoublePlant._fields[:-1], ["m0", "m1", "m2", "L1", "L2", "g"], strict=True)),
        [
            r"(m_0 + m_1 + m_2)\,\ddot x - \sum_i a_i\,(\ddot\varphi_i\cos\varphi_i"
            r" - \dot\varphi_i^2\sin\varphi_i) = F",
            r"J_i\,\ddot\varphi_i + a_2 L_1\,(\ddot\varphi_j\cos(\varphi_i - \varphi_j)"
            r" + \dot\varphi_j^2\sin(\varphi_i - \varphi_j))"
            r" = a_i\,(g\sin\varphi_i + \ddot x\cos\varphi_i), \qquad j = 3 - i",
            r"a_1 = (m_1/2 + m_2) L_1, \quad a_2 = m_2 L_2/2, \quad"
            r" J_1 = (m_1/3 + m_2) L_1^2, \quad J_2 = m_2 L_2^2/3",
        ],
    )

    @property
    def mass(self) -> float:
        return self.cart_mass + self.lower_mass + self.upper_mass

    def longer(self, times: float) -> dict[str, float]:
        return {"upper_length": self.upper_length * times}
