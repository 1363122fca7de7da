"""The cart-pole. Its defaults are the Googol linear inverted pendulum's."""

from math import cos, inf, radians, sin, sqrt
from typing import Annotated, Any, Literal, cast

from pydantic import Field

from poise.compiled import Vector
from poise.drawing import shapes
from poise.plants.cartpole import CartPolePlant
from poise.plants.integrators import Plant
from poise.settings import setting
from poise.tasks.balance.derivation import Derivation, derive
from poise.tasks.balance.recipe import PLANNERS, bare_plan, recipe
from poise.tasks.balance.task import ENDURANCE, BalanceTask, RigSettings

POSITIVE: dict[str, Any] = {"ge": 1e-6, "le": 1e6}
RANGES = (2.4, 3.0, radians(12), 2.5)
# Barto, Sutton and Anderson's (1983) 162 cells.
BOXES = (
    (-0.8, 0.8),
    (-0.5, 0.5),
    tuple(map(radians, (-6, -1, 0, 1, 6))),
    tuple(map(radians, (-50, 50))),
)


class TrackSettings(RigSettings):
    force_limit: float = setting(10.0, "the largest force", "N", **POSITIVE)
    track_limit: float = setting(2.4, "the cart has crashed past this", "m", ge=1e-3, le=1e3)


class CartPoleSettings(TrackSettings):
    cart_mass: float = setting(1.096, "the cart's mass", "kg", **POSITIVE)
    pole_mass: float = setting(0.109, "the pole's mass", "kg", **POSITIVE)
    friction: float = setting(0.1, "the cart's viscous friction", "N s/m", ge=0, le=1e6)
    half_length: float = setting(0.25, "pivot to the pole's centre of mass", "m", **POSITIVE)
    inertia: Annotated[float, Field(ge=0, le=1e6)] | Literal["rod"] = setting(
        0.0034, "the pole's, about its centre of mass; rod is m l^2 / 3", "kg m^2"
    )
    gravity: float = setting(9.8, "the acceleration of gravity", "m/s^2", **POSITIVE)

    @property
    def pole_inertia(self) -> float:
        return self.pole_mass * self.half_length**2 / 3 if self.inertia == "rod" else self.inertia


class CartPole(BalanceTask):
    """A pole on a cart: `CartPole(pole_mass=0.2)`. A fall pays -1."""

    name = "cartpole"
    Own = CartPoleSettings
    axes = ("x", "velocity", "angle", "angular velocity")
    plant_settings: tuple[str, ...] = CartPolePlant._fields

    @property
    def rig(self) -> CartPoleSettings:
        return self.settings  # type: ignore[no-any-return]

    @property
    def plant(self) -> Plant:
        rig = self.rig
        return CartPolePlant(
            rig.cart_mass,
            rig.pole_mass,
            rig.friction,
            rig.half_length,
            rig.pole_inertia,
            rig.gravity,
        )

    @property
    def limits(self) -> Vector:
        return self.rig.track_limit, inf, radians(self.rig.angle_limit), inf

    @property
    def drive_limit(self) -> float:
        return self.rig.force_limit

    @property
    def scale(self) -> Vector:
        # At a given acceleration, the speed reached goes with the root of the distance.
        track, angle = self.rig.track_limit / 2.4, self.rig.angle_limit / 12
        return track, sqrt(track), angle, sqrt(angle)

    def preset(self, name: str, algo: str) -> dict[str, Any]:
        table = {"bins": (7, 7, 9, 9), "ranges": self.scaled(RANGES)}
        if name == "default":
            return table | recipe(self, algo)
        if algo in PLANNERS:
            return table | bare_plan(self, algo)
        scaled = zip(BOXES, self.scale, strict=True)
        boxes = table | {"edges": [[edge * by for edge in axis] for axis, by in scaled]}
        if algo == "actor-critic":
            return boxes | {"start_spread": 0, "max_steps": ENDURANCE, "steps": 1_000_000}
        return boxes | {"step_size": 0.5, "step_size_schedule": "linear", "steps": 1_000_000}

    @property
    def strength(self) -> float:
        rig = self.rig
        return rig.force_limit / 10 * min(1, (rig.cart_mass + rig.pole_mass) / 1.205)

    def longer(self, times: float) -> dict[str, float]:
        rig = self.rig
        return {"half_length": rig.half_length * times, "inertia": rig.pole_inertia * times**2}

    def derivation(self) -> Derivation | None:
        return derive(cast(CartPolePlant, self.plant))

    def scene(self, state: Vector, drive: float) -> shapes.Scene:
        """The track is to scale. The cart and the pole are enlarged, so that a lean shows."""
        x, angle = state[0] / self.rig.track_limit, state[2]
        pivot, tip = (x, 0.05), (x - 0.5 * sin(angle), 0.05 + 0.5 * cos(angle))
        parts: list[shapes.Shape] = [
            shapes.Line(
                ((-1.1, 0.03), (-1.1, -0.06), (1.1, -0.06), (1.1, 0.03)), 0.008, shapes.GREY
            ),
            shapes.Line(((0, -0.06), (0, -0.1)), 0.008, shapes.GREY),
            shapes.Box((x, 0.0), (0.2, 0.1), shapes.BLUE),
            shapes.Line((pivot, tip), 0.022, shapes.ORANGE),
            shapes.Disc(pivot, 0.018, shapes.INK),
        ]
        if abs(share := drive / self.drive_limit) > 0.02:
            parts += shapes.arrow((x, -0.15), (x + 0.25 * share, -0.15), 0.03, 0.008, shapes.RED)
        return shapes.Scene((-1.25, -0.2), (1.25, 0.6), parts)
