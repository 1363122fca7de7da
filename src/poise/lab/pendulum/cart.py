"""One controller and its own copy of the plant, in real time."""

from collections.abc import Iterator
from math import degrees

from poise.compile import Floats, Vector
from poise.domains.balance.testbeds import PendulumTestbed
from poise.drawing import shapes
from poise.envs.balancing import fallen
from poise.evaluation.simulation import Bench, Live
from poise.language import tr
from poise.plants.pendulum import Pendulum
from poise.settings import Json

PAUSE = 1.5  # seconds that a fallen pole lies there


class Cart:
    def __init__(self, bench: Bench, rig: Pendulum, by_hand: bool = False) -> None:
        self.bench, self.rig, self.by_hand = bench, rig, by_hand
        self.reset()

    def reset(self) -> None:
        rig = self.rig
        start = PendulumTestbed(rig).at_rest(0, 180 if rig.hangs else 2 * rig.scale[2])
        self.live, self.waiting = Live(self.bench, start), self.by_hand
        self.drive = self.seconds = self.upright = self.lying = 0.0
        self.move_to(rig)

    def move_to(self, rig: Pendulum) -> None:
        self.rig = rig
        self.live.move_to(rig)

    @property
    def state(self) -> Vector:
        return self.live.state

    def step(self, push: float, hand: float) -> None:
        rig = self.rig
        self.waiting &= not hand
        if fallen(self.state, rig.bounds):
            self.drive, self.lying = 0.0, self.lying + rig.sample_time
            if self.lying > PAUSE:
                self.reset()
        elif not self.waiting:
            self.drive = self.live.step(push, hand if self.by_hand else None)
            self.seconds += rig.sample_time
            self.upright = (self.upright + rig.sample_time) * (abs(self.state[2]) <= rig.limits[2])

    def status(self) -> str:
        if self.waiting:
            return tr("hold A or D to begin")
        if self.lying and abs(self.state[0]) > self.rig.bounds[0]:
            return tr("crashed after {seconds:.1f} s", seconds=self.seconds)
        if self.lying:
            return tr("fell after {seconds:.1f} s", seconds=self.seconds)
        if self.rig.hangs and self.upright < 1:  # a swing passes the top too
            return tr("swinging for {seconds:.0f} s", seconds=self.seconds // 1)
        return tr("up for {seconds:.0f} s", seconds=(self.upright + 1e-9) // 1)

    @property
    def still(self) -> bool:
        return self.waiting or bool(self.lying)


class Replay:
    """An episode that a learner has just played, shown in real time."""

    def __init__(self, samples: Floats, rig: Pendulum, fell: bool, number: int) -> None:
        self.rig, self.fell, self.number, self.lying = rig, fell, number, 0.0
        self.seconds = len(samples) * rig.sample_time
        self._samples: Iterator[list[float]] = iter(samples.tolist())
        self.state: Vector = tuple(samples[0, : len(rig.axes)].tolist())
        self.drive = 0.0

    def step(self, push: float, hand: float) -> None:
        if sample := next(self._samples, None):
            self.drive, *state = sample[len(self.rig.axes) :]
            self.state = tuple(state)
        else:
            self.lying += self.rig.sample_time

    @property
    def over(self) -> bool:
        return self.lying > PAUSE * self.fell

    @property
    def still(self) -> bool:
        return self.fell and bool(self.lying)

    def status(self) -> str:
        if self.still:
            return tr(
                "episode {number}: fell after {seconds:.1f} s",
                number=self.number,
                seconds=self.seconds,
            )
        return tr("episode {number}", number=self.number)


def reading(cart: Cart | Replay) -> list[float]:
    return [cart.state[0] * cart.rig.position.per_si, degrees(cart.state[2]), cart.drive]


def picture(cart: Cart | Replay, length: float) -> Json:
    """With the last link of its pole so many times as long."""
    scene, parts = cart.rig.scene(cart.state, cart.drive), []
    (left, bottom), (right, top), anchor = scene.low, scene.high, (0.0, 0.0)
    for shape in scene.shapes:
        if isinstance(shape, shapes.Line) and shape.colour == shapes.ORANGE:
            *joints, tip = shape.points
            pivot = complex(*joints[-1])
            link, anchor = complex(*tip) - pivot, joints[0]
            end, extra = pivot + length * link, max(0, length - 1) * abs(link)
            shape = shape._replace(points=(*joints, (end.real, end.imag)))
            top, bottom = top + round(extra, 1), bottom - round(extra, 1) * cart.rig.hangs
        parts.append({"kind": type(shape).__name__, **shape._asdict()})
    return {
        "low": (left, bottom),
        "high": (right, top),
        "shapes": parts,
        "anchor": anchor,
        "status": cart.status(),
        "still": cart.still,
        "pushed": isinstance(cart, Cart) and not cart.still,
    }
