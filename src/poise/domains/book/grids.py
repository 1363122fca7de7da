"""Gridworlds. A state is (row, column), from the top left."""

from collections.abc import Callable

from numpy.random import Generator

from poise.domains.maps.layout import MOVES, Place
from poise.domains.problem.domain import Problem

Result = tuple[Place, float, bool]


def moved(cell: Place, move: str, rows: int, columns: int, wind: int = 0) -> Place:
    down, right = MOVES[move]
    return min(max(cell[0] + down - wind, 0), rows - 1), min(max(cell[1] + right, 0), columns - 1)


def jump(cell: Place, move: str, rng: Generator) -> Result:
    jumps = {(0, 1): ((4, 1), 10, False), (0, 3): ((2, 3), 5, False)}
    there = moved(cell, move, 5, 5)
    return jumps.get(cell, (there, -1 if there == cell else 0, False))


def to_a_corner(cell: Place, move: str, rng: Generator) -> Result:
    there = moved(cell, move, 4, 4)
    return there, -1, there in ((0, 0), (3, 3))


def off_the_corners(rng: Generator) -> Place:
    return divmod(int(rng.integers(1, 15)), 4)


def blown(cell: Place, move: str, rng: Generator) -> Result:
    there = moved(cell, move, 7, 10, wind=(0, 0, 0, 1, 1, 1, 2, 2, 1, 0)[cell[1]])
    return there, -1, there == (3, 7)


def by_the_cliff(cell: Place, move: str, rng: Generator) -> Result:
    there = moved(cell, move, 4, 12)
    if there[0] == 3 and 0 < there[1] < 11:
        return (3, 0), -100, False
    return there, -1, there == (3, 11)


def slipping(cell: Place, move: str, rng: Generator) -> Result:
    sides = ("left", "right") if move in ("up", "down") else ("up", "down")
    there = moved(cell, (move, *sides)[rng.choice(3, p=[0.8, 0.1, 0.1])], 3, 4)
    exits = {(0, 3): 1, (1, 3): -1}
    return cell if there == (1, 1) else there, exits.get(there, 0) - 0.04, there in exits


def _grid(
    name: str, step: Callable[..., Result], start: object, discount: float = 1, **settings: object
) -> Problem:
    return Problem(step, start=start, actions=list(MOVES), name=name, discount=discount, **settings)  # type: ignore[arg-type]


gridworld = _grid("gridworld", jump, (0, 0), discount=0.9)
corner_grid = _grid("corner-grid", to_a_corner, off_the_corners)
windy_grid = _grid("windy-grid", blown, (3, 0), success=[(3, 7)])
cliff = _grid("cliff", by_the_cliff, (3, 0), success=[(3, 11)])
four_by_three = _grid("four-by-three", slipping, (2, 0), success=[(0, 3)])
