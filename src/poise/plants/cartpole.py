"""A pole hinged on a cart.

The state is (x, velocity, angle, angular velocity). The angle p is counter-clockwise from
upright, so a push to the right makes it grow:

    (M + m) x'' + b x' - m l p'' cos p + m l p'^2 sin p = F
    (I + m l^2) p'' + c p' - m g l sin p = m l x'' cos p
"""

from math import sqrt
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from poise.compile import Vector, part
from poise.compile.trig import Trigonometry
from poise.plants.derivation import derive
from poise.plants.rig import Derivation, flaw, not_negative, positive
from poise.plants.track import Track
from poise.settings import setting


@part
class CartPolePlant(NamedTuple):
    cart_mass: float
    pole_mass: float
    friction: float
    half_length: float
    inertia: float
    gravity: float
    pivot_friction: float
    trig: Trigonometry

    def rates(self, state: Vector, force: float) -> Vector:
        _, velocity, angle, spin = state
        sin, cos = self.trig.sin_cos(angle)
        mass = self.cart_mass + self.pole_mass
        moment = self.pole_mass * self.half_length
        pivot_inertia = self.inertia + moment * self.half_length

        coupling = moment * cos
        push = force - self.friction * velocity - moment * spin * spin * sin
        torque = moment * self.gravity * sin - self.pivot_friction * spin
        inverse = 1.0 / (mass * pivot_inertia - coupling * coupling)
        return (
            velocity,
            (pivot_inertia * push + coupling * torque) * inverse,
            spin,
            (coupling * push + mass * torque) * inverse,
        )


class CartPoleRig(Track):
    """The Googol linear inverted pendulum."""

    cart_mass: float = positive(1.096, "the cart's mass", "kg")
    pole_mass: float = positive(0.109, "the pole's mass", "kg")
    friction: float = not_negative(0.1, "the cart's viscous friction", "N s/m")
    half_length: float = positive(0.25, "pivot to the pole's centre of mass", "m")
    inertia: Annotated[float, Field(ge=0, le=1e6)] | Literal["rod"] = setting(
        0.0034, "the pole's, about its centre of mass; rod is m l^2 / 3", "kg m^2"
    )
    gravity: float = positive(9.8, "the acceleration of gravity", "m/s^2")
    pivot_friction: float | None = flaw("viscous, at the pole's pivot", "N m s/rad")

    Plant = CartPolePlant

    def parameters(self) -> dict[str, float]:
        rod = self.pole_mass * self.half_length**2 / 3
        return super().parameters() | ({"inertia": rod} if self.inertia == "rod" else {})

    @property
    def mass(self) -> float:
        return self.cart_mass + self.pole_mass

    @property
    def tempo(self) -> float:
        return sqrt(self.swing / self.standard().swing)

    @property
    def swing(self) -> float:
        """The square of the hanging pole's angular frequency."""
        moment = self.pole_mass * self.half_length
        return moment * self.gravity / (self.parameters()["inertia"] + moment * self.half_length)

    def longer(self, times: float) -> dict[str, float]:
        inertia = self.parameters()["inertia"] * times**2
        return {"half_length": self.half_length * times, "inertia": inertia}

    def derivation(self) -> Derivation:
        return derive(self.parameters())
