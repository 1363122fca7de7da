"""The cart-pole's model as a thesis writes it down."""

import re
from math import cos, sin

from poise.drawing import shapes
from poise.plants.rig import Derivation


def derive(plant: dict[str, float]) -> Derivation:
    cart, pole, friction, length, inertia, gravity, pivot = plant.values()
    symbols = ("(M + m)", "b", "m l", "(I + m l^2)", "m g l")
    numbers = (
        cart + pole,
        friction,
        pole * length,
        inertia + pole * length**2,
        pole * gravity * length,
    )
    written = [with_powers(f"{number:.6g}") for number in numbers]
    cubic = r"q s^3 + b (I + m l^2) s^2 - (M + m) m g l\,s - b m g l"
    steps = [
        ("Newton's laws for the cart and the pole give", _nonlinear(*symbols)),
        ("or, with the rig's numbers,", _nonlinear(*written)),
        (
            "Near upright the sine is the angle, the cosine is 1 and squares vanish, which leaves",
            _linear(*symbols) + _linear(*written),
        ),
        (
            "The Laplace transform, from rest, gives the transfer functions",
            [
                rf"\dfrac{{X(s)}}{{F(s)}} = \dfrac{{(I + m l^2) s^2 - m g l}}{{s\,({cubic})}}",
                rf"\dfrac{{\Phi(s)}}{{F(s)}} = \dfrac{{m l\,s}}{{{cubic}}}",
                r"q = (M + m)(I + m l^2) - {(m l)}^2",
            ],
        ),
    ]
    if pivot:
        said = "The pivot's friction adds this to the left of the pole's equation, from here on:"
        steps.append((said, [rf"c\,\dot\varphi = {with_powers(f'{pivot:.6g}')}\,\dot\varphi"]))
    caption = (
        "The forces on the cart and pole: the input F, friction, and the pole's weight. "
        "The angle is counter-clockwise from upright, so a push to the right makes it grow."
    )
    return Derivation(_diagram(), caption, dict(zip(plant, "MmblIgc", strict=True)), steps)


def with_powers(text: str) -> str:
    """With numbers such as 2e-05 as LaTeX writes them."""
    return re.sub(r"e([+-]\d+)", lambda found: rf"\cdot 10^{{{int(found[1])}}}", text)


def _nonlinear(mass: str, friction: str, moment: str, inertia: str, weight: str) -> list[str]:
    return [
        rf"{mass}\,\ddot x + {friction}\,\dot x - {moment}\,\ddot\varphi\cos\varphi"
        rf" + {moment}\,\dot\varphi^2\sin\varphi = F",
        rf"{inertia}\,\ddot\varphi - {weight}\,\sin\varphi = {moment}\,\ddot x\cos\varphi",
    ]


def _linear(mass: str, friction: str, moment: str, inertia: str, weight: str) -> list[str]:
    return [
        rf"{mass}\,\ddot x + {friction}\,\dot x - {moment}\,\ddot\varphi = F",
        rf"{inertia}\,\ddot\varphi - {weight}\,\varphi = {moment}\,\ddot x",
    ]


def _diagram() -> shapes.Scene:
    lean = 0.45

    def along(distance: float, angle: float = lean) -> shapes.Point:
        return -distance * sin(angle), 0.12 + distance * cos(angle)

    def force(
        tail: shapes.Point, tip: shapes.Point, colour: str = shapes.RED
    ) -> list[shapes.Shape]:
        return shapes.arrow(tail, tip, 0.05, 0.008, colour)

    (x, y), arc = along(0.55), tuple(along(0.8, lean * step / 12) for step in range(12))
    parts: list[shapes.Shape] = [
        shapes.Line(((-1.2, -0.2), (1.2, -0.2)), 0.008, shapes.GREY),
        shapes.Box((0, 0), (0.6, 0.24), shapes.PALE),
        *(shapes.Disc((side * 0.2, -0.15), 0.045, shapes.GREY) for side in (-1, 1)),
        shapes.Line((along(0, 0), along(1.05, 0)), 0.003, shapes.GREY),
        shapes.Line((along(0), along(1.1)), 0.03, shapes.ORANGE),
        shapes.Disc(along(0), 0.025, shapes.INK),
        shapes.Disc((x, y), 0.025, shapes.INK),
        shapes.Line(arc, 0.005, shapes.INK),
        *shapes.arrow(arc[-2], arc[-1], 0.04, 0.005, shapes.INK),
        *force((-0.8, 0), (-0.31, 0)),
        *force((0.7, 0), (0.31, 0)),
        *force((x, y), (x, y - 0.36)),
        *force((0, -0.3), (0.4, -0.3), shapes.INK),
        shapes.Line(((0, -0.26), (0, -0.34)), 0.005, shapes.INK),
        shapes.Label((-0.6, 0.08), "F"),
        shapes.Label((0.55, 0.08), r"b\dot x"),
        shapes.Label((x - 0.12, y - 0.27), "mg"),
        shapes.Label((x - 0.2, y + 0.02), "m, I"),
        shapes.Label((-0.07, 0.43), "l"),
        shapes.Label((-0.19, 0.98), r"\varphi"),
        shapes.Label((0, -0.01), "M"),
        shapes.Label((0.47, -0.3), "x"),
    ]
    return shapes.Scene((-1.9, -0.4), (1.9, 1.2), parts)
