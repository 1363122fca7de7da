"""What a task looks like, free of any way of showing it. y points up."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Point = tuple[float, float]
INK, PAPER, GREY = "#1f2933", "#ffffff", "#7b8794"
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


class Label(NamedTuple):
    centre: Point
    text: str


Shape = Line | Disc | Box | Tiles | Label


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


def side_by_side(scenes: Mapping[str, Scene], columns: int = 2) -> Scene:
    """Scenes of one size in a grid, each under its name."""
    parts: list[Shape] = []
    for place, (name, scene) in enumerate(scenes.items()):
        (left, bottom), (right, top) = scene.low, scene.high
        wide, high = right - left, 1.15 * (top - bottom)
        across, up = place % columns * wide - left, -(place // columns + 1) * high - bottom
        for shape in (*scene.shapes, Label(((left + right) / 2, top + 0.04 * high), name)):
            if isinstance(shape, Line):
                parts.append(
                    shape._replace(points=tuple((x + across, y + up) for x, y in shape.points))
                )
            elif not isinstance(shape, Tiles):
                parts.append(
                    shape._replace(centre=(shape.centre[0] + across, shape.centre[1] + up))
                )
    return Scene((0, -(place // columns + 1) * high), (min(columns, len(scenes)) * wide, 0), parts)
