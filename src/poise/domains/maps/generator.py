"""Seeded random mazes, as the text of a treasure map."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from poise.domains.maps.layout import MOVES, Place, check_size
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
    walls = np.full((rows, columns), ".")
    for cell in _carved(rows, columns, generator):
        walls[cell] = " "
    inner = walls[1:-1, 1:-1]
    inner[generator.random(inner.shape) < loops] = " "
    inner[(generator.random(inner.shape) < traps) & (inner == " ")] = "x"
    inner[0, 0], inner[-1, -1] = "A", "o"
    return "".join("".join(row) + "\n" for row in walls.tolist())


def _carved(rows: int, columns: int, generator: np.random.Generator) -> Iterator[Place]:
    stack, seen = [(1, 1)], {(1, 1)}
    while stack:
        row, column = stack[-1]
        around = ((row + 2 * down, column + 2 * right) for down, right in MOVES.values())
        if fresh := [
            (r, c) for r, c in around if 0 < r < rows and 0 < c < columns and (r, c) not in seen
        ]:
            stack.append(there := fresh[int(generator.random() * len(fresh))])
            seen.add(there)
            yield from (((row + there[0]) // 2, (column + there[1]) // 2), there)
        else:
            stack.pop()


def generated(seed: int) -> Kind:
    """A map that someone drew or edited looks the same, so a file must be made again to the letter.
    That is tried from the first hundred seeds, and those near this one."""
    seeds = {*range(100), *range(max(0, seed - 10), seed + 11)}
    return Kind("a generated maze", ".txt", lambda path: any(_made(path, seed) for seed in seeds))


def _made(path: Path, seed: int) -> bool:
    rows = (text := path.read_text("ascii")).splitlines()
    shape, generator = (len(rows), len(rows[0])), np.random.default_rng(seed)
    walls = np.ones(shape, bool)
    for row, column in _carved(*shape, generator):
        if rows[row][column] == ".":
            return False
        walls[row, column] = False
    # The least shares that would make all of its openings, and all of its traps.
    inner = np.array([list(row[1:-1]) for row in rows[1:-1]])
    made = walls[1:-1, 1:-1] & ~np.isin(inner, (".", "A")), inner == "x"
    shares = (
        np.nextafter(generator.random(inner.shape)[cells].max(initial=0), 1) for cells in made
    )
    return generate(*shape, seed, *shares) == text
