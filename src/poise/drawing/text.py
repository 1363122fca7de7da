"""Scenes as characters, two dots to a character."""

import numpy as np

from poise.drawing.shapes import Scene

BLOCKS, ASCII = " ▀▄█", " '.#"


def text(scene: Scene, columns: int, plain: bool) -> str:
    from poise.drawing.pixels import image

    dots = np.asarray(image(scene, columns, smooth=1).convert("L")) < 200
    dots = np.pad(dots, ((len(dots) % 2, 0), (0, 0)))
    symbols = np.array(list(ASCII if plain else BLOCKS))[dots[0::2] + 2 * dots[1::2]]
    return "\n".join("".join(row).rstrip() for row in symbols)
