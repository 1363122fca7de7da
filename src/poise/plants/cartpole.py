"""A pole hinged on a cart.

The state is (x, velocity, angle, angular velocity). The angle p is counter-clockwise from
upright, so a push to the right makes it grow:

    (M + m) x'' + b x' - m l p'' cos p + m l p'^2 sin p = F
    (I + m l^2) p'' - m g l sin p = m l x'' cos p
"""

from typing import NamedTuple

from poise.compiled import Vector, part
from poise.compiled.trig import sin_cos
from poise.plants.integrators import Plant


@part
class CartPolePlant(NamedTuple):
    cart_mass: float
    pole_mass: float
    friction: float
    half_length: float
    inertia: float
    gravity: float

    def rates(self, state: Vector, force: float) -> Vector:
        _, velocity, angle, spin = state
        sin, cos = sin_cos(angle)
        mass = self.cart_mass + self.pole_mass
        moment = self.pole_mass * self.half_length
        pivot_inertia = self.inertia + moment * self.half_length

        coupling = moment * cos
        push = force - self.friction * velocity - moment * spin * spin * sin
        torque = moment * self.gravity * sin
        inverse = 1.0 / (mass * pivot_inertia - coupling * coupling)
        return (
            velocity,
            (pivot_inertia * push + coupling * torque) * inverse,
            spin,
            (coupling * push + mass * torque) * inverse,
        )


@part
class Clockwise(NamedTuple):
    """The same plant with its angle measured the other way, as Gymnasium does."""

    plant: Plant

    def rates(self, state: Vector, force: float) -> Vector:
        x, velocity, angle, spin = state
        rates = self.plant.rates((x, velocity, -angle, -spin), force)
        return rates[0], rates[1], -rates[2], -rates[3]
