"""What a task looks like, free of any way of showing it. y points up."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Point = tuple[float, float]
INK, PAPER, GREY, FAINT = "#1f2933", "#ffffff", "#7b8794", "#cbd2d9"
BLUE, ORANGE, GOLD, RED, PALE = "#0b69a3", "#d9640d", "#f0b429", "#c62828", "#cfe6f7"


class Line(NamedTuple):
    points: tuple[Point, ...]
    width: float
    colour: str


class Disc(NamedTuple):
    centre: Point
    radius: float
    colour: str


class Box(NamedTuple):
    centre: Point
    size: Point
    colour: str


class Tiles(NamedTuple):
    """A grid of colours that fills the scene."""

    shades: NDArray[np.uint8]
    palette: tuple[str, ...]


Shape = Line | Disc | Box | Tiles


class Scene(NamedTuple):
    low: Point
    high: Point
    shapes: list[Shape]


def arrow(tail: Point, tip: Point, head: float, width: float, colour: str) -> list[Shape]:
    start, end = complex(*tail), complex(*tip)
    back = (start - end) / abs(start - end) * head
    barbs = (end + back * (0.8 + 0.6j), end, end + back * (0.8 - 0.6j))
    return [
        Line((tail, tip), width, colour),
        Line(tuple((point.real, point.imag) for point in barbs), width, colour),
    ]
