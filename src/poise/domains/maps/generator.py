"""Seeded random mazes, as the text of a treasure map."""

import re
from pathlib import Path

import numpy as np

from poise.domains.maps.layout import MOVES, check_size
from poise.errors import PoiseError, whole_number
from poise.files.writing import Kind


def generate(rows: int, columns: int, seed: int = 0, loops: float = 0.0, traps: float = 0.0) -> str:
    """A depth-first maze from the top left to the bottom right.

    `loops` is the share of inner walls that is knocked out, and `traps` the share of floor.
    """
    for name, size in (("rows", rows), ("columns", columns)):
        if whole_number(name, size, 5, 10**6) % 2 == 0:
            raise PoiseError(f"{name} cannot be {size}: walls and passages alternate, so it is odd")
    if not (0 <= loops <= 1 and 0 <= traps <= 1):
        raise PoiseError("loops and traps are shares, from 0 to 1")
    check_size(rows, columns)
    generator = np.random.default_rng(whole_number("seed", seed, 0, 2**62))
    walls, stack = np.full((rows, columns), ".").tolist(), [(1, 1)]
    while stack:
        row, column = stack[-1]
        walls[row][column] = " "
        around = ((row + 2 * down, column + 2 * right) for down, right in MOVES.values())
        if fresh := [
            (r, c) for r, c in around if 0 < r < rows and 0 < c < columns and walls[r][c] == "."
        ]:
            stack.append(fresh[int(generator.random() * len(fresh))])
            walls[(row + stack[-1][0]) // 2][(column + stack[-1][1]) // 2] = " "
        else:
            stack.pop()
    grid = np.array(walls)
    inner = grid[1:-1, 1:-1]
    inner[generator.random(inner.shape) < loops] = " "
    inner[(generator.random(inner.shape) < traps) & (inner == " ")] = "x"
    inner[0, 0], inner[-1, -1] = "A", "o"
    return "".join("".join(row) + "\n" for row in grid.tolist())


def _is_generated(path: Path) -> bool:
    """A map that someone drew is seldom open at every odd row and column, from corner to corner."""
    content = path.read_bytes()
    rows = content.splitlines()
    return bool(
        re.fullmatch(rb"\.+\n\.A[ .x\n]+o\.\n\.+\n", content)
        and len(rows) % 2 == len(rows[0]) % 2 == 1
        and all(len(row) == len(rows[0]) for row in rows)
        and all(b"." not in row[1::2] for row in rows[1::2])
    )


GENERATED = Kind("a generated maze", ".txt", _is_generated)
