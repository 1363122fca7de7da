"""Reading and writing maps."""

import numpy as np

from poise.errors import PoiseError
from poise.tasks.maze.layout import FLOOR, GOAL, TRAP, WALL, Layout, check_size

SYMBOLS = {" ": FLOOR, ".": WALL, "o": GOAL, "x": TRAP, "a": FLOOR}


def parse(text: str) -> Layout:
    lines = [line.rstrip() for line in text.lower().splitlines()]
    for number, line in enumerate(lines, 1):
        if strangers := set(line) - SYMBOLS.keys():
            raise PoiseError(
                f"line {number} has {min(strangers, key=line.index)!r}, but a treasure map has "
                "only '.' (wall), space, 'o' (treasure), 'x' (trap) and 'A' (start)"
            )
    rows = "\n".join(lines).strip("\n").splitlines()
    if not rows:
        raise PoiseError("the map is empty")
    width = max(map(len, rows))
    check_size(len(rows), width)
    symbols = np.array([list(row.ljust(width)) for row in rows])
    starts = np.argwhere(symbols == "a").tolist() or [[1, 1]]
    if len(starts) > 1:
        raise PoiseError(f"the map has {len(starts)} starts")
    cells = np.select([symbols == symbol for symbol in SYMBOLS], list(SYMBOLS.values()))
    return Layout(cells.astype(np.uint8), (starts[0][0], starts[0][1]))
