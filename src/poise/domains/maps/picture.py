"""A maze with a path and a policy on it, as text or as shapes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from poise.compile import Integers
from poise.domains.maps.layout import FLOOR, MOVES, TRAP, Layout
from poise.drawing import shapes

UNDECIDED = len(MOVES)
PALETTE = (shapes.PAPER, shapes.INK, shapes.GOLD, shapes.RED, shapes.GREY, shapes.PALE)
MOST_ARROWS = 2500


class Picture(NamedTuple):
    layout: Layout
    trail: Sequence[int] | Integers = ()  # the states visited; the traps among them are gone
    agent: int | None = None
    arrows: Integers | None = None
    wrong: Sequence[int] | Integers = ()  # states to mark

    def text(self, plain: bool = False, spacing: int = 2) -> str:
        cells, wall = self.layout.cells.ravel(), "#" if plain else "█"
        symbols = np.array([" ", wall, "o", "x", "H"])[cells]
        walked = np.isin(np.arange(len(cells)), self.trail)
        if self.arrows is None:
            symbols[walked & (cells == FLOOR)] = "*"
            symbols[walked & (cells == TRAP)] = "X"
        else:
            shown = self._bare(walked)
            symbols[shown] = np.array(list("^v<>." if plain else "↑↓←→·"))[self.arrows[shown]]
        if self.agent is not None:
            symbols[self.agent] = "A"
        symbols = symbols.astype("U2")
        for state in self.wrong:
            symbols[state] = symbols[state] + "!" if spacing > 1 else "!"
        rows = symbols.reshape(self.layout.cells.shape).tolist()
        return "\n".join(
            "".join(s * spacing if s == wall else s.ljust(spacing) for s in row) for row in rows
        )

    def window(self, plain: bool, rows: int, columns: int) -> str:
        """As much of the text around the agent as fits."""
        height, width = self.layout.cells.shape
        spacing = 2 if 2 * width <= columns else 1
        row, column = self.layout.place(self.agent or 0)
        top = max(0, min(row - rows // 2, height - rows))
        left = max(0, min(column - columns // 2, width - columns))
        lines = self.text(plain, spacing).splitlines()[top : top + rows]
        return "\n".join(line[left : left + columns] for line in lines)

    def scene(self) -> shapes.Scene:
        rows, columns = self.layout.cells.shape
        shades = self.layout.cells.flatten()
        walked = np.isin(np.arange(len(shades)), self.trail)
        shades[walked & np.isin(shades, (FLOOR, TRAP))] = len(PALETTE) - 1
        parts: list[shapes.Shape] = [shapes.Tiles(shades.reshape(rows, columns), PALETTE)]
        if self.arrows is not None and len(shades) <= MOST_ARROWS:
            for state in np.flatnonzero(self._bare(walked) & (self.arrows != UNDECIDED)).tolist():
                (x, y) = self._centre(state)
                (down, right) = list(MOVES.values())[self.arrows[state]]
                tail, tip = (x - right / 4, y + down / 4), (x + right / 4, y - down / 4)
                parts += shapes.arrow(tail, tip, 0.2, 0.05, shapes.GREY)
        if self.agent is not None:
            radius = max(0.32, max(rows, columns) / 150)
            parts.append(shapes.Disc(self._centre(self.agent), radius, shapes.BLUE))
        return shapes.Scene((0, -rows), (columns, 0), parts)

    def _bare(self, walked: np.ndarray) -> np.ndarray:
        """The cells that have room for an arrow."""
        cells = self.layout.cells.ravel()
        return np.asarray(((cells == FLOOR) | (cells == TRAP) & walked) & self.layout.reachable)

    def _centre(self, state: int) -> shapes.Point:
        row, column = self.layout.place(state)
        return column + 0.5, -row - 0.5
