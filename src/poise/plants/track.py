"""What all rigs with a cart on a track share."""

from math import cos, radians, sin
from typing import ClassVar, Self

from pydantic import model_validator

from poise.compile import Vector
from poise.drawing import shapes
from poise.plants.pendulum import Pendulum, Sizes
from poise.plants.rig import Quantity, flaw, positive
from poise.settings import setting


def force_up_to(newtons: float) -> float:
    return positive(newtons, "the largest force", "N")


class Track(Pendulum):
    force_limit: float = force_up_to(10.0)
    track_limit: float = setting(2.4, "the cart has crashed past this", "m", ge=1e-3, le=1e3)
    dry_friction: float | None = flaw("Coulomb friction on the cart", "N")

    axes: ClassVar[tuple[str, ...]] = ("x", "velocity", "angle", "angular velocity")
    position, motor = Quantity("position", "m"), Quantity("force", "N")
    sizes = Sizes((-10, -5, 5, 10), (-1.5, -0.5, 0.5, 1.5), (5, -10, 12), (0.5, 1.5, 2))
    ranges: ClassVar[Vector] = (2.4, 3.0, radians(12), 2.5)
    links: ClassVar[Vector] = (0.5,)  # as they are drawn, in track limits

    @model_validator(mode="after")
    def _feels_friction(self) -> Self:
        if self.servo and self.real("dry_friction"):
            raise ValueError("dry_friction does not apply where the input is acceleration")
        return self

    @property
    def position_limit(self) -> float:
        return self.track_limit

    @property
    def motor_limit(self) -> float:
        return self.force_limit

    def scene(self, state: Vector, control: float) -> shapes.Scene:
        """The track is to scale. The cart and the pole are enlarged, so that a lean shows."""
        x = state[0] / self.track_limit
        joints = [(x, 0.05)]
        for length, angle in zip(self.links, state[2::2], strict=True):
            joints.append(
                (joints[-1][0] - length * sin(angle), joints[-1][1] + length * cos(angle))
            )
        rail = (-1.1, 0.03), (-1.1, -0.06), (1.1, -0.06), (1.1, 0.03)
        parts: list[shapes.Shape] = [
            shapes.Line(rail, 0.008, shapes.GREY),
            shapes.Line(((0, -0.06), (0, -0.1)), 0.008, shapes.GREY),
            shapes.Box((x, 0.0), (0.2, 0.1), shapes.BLUE),
            shapes.Line(tuple(joints), 0.022, shapes.ORANGE),
            *(shapes.Disc(joint, 0.018, shapes.INK) for joint in joints[:-1]),
        ]
        if abs(share := control / self.input_limit) > 0.02:
            parts += shapes.arrow((x, -0.15), (x + 0.25 * share, -0.15), 0.03, 0.008, shapes.RED)
        reach = sum(self.links)
        return shapes.Scene((-1.25, -reach if self.hangs else -0.2), (1.25, reach + 0.1), parts)
