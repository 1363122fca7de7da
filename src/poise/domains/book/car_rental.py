"""Each night, Jack moves up to five cars from his first lot to his second, or back."""

from functools import cache
from itertools import product
from math import exp, factorial

from poise.domains.problem.domain import Problem

Cars = tuple[int, int]
MOVES = {(a, b): range(-min(b, 5), min(a, 5) + 1) for a in range(21) for b in range(21)}


@cache
def lot(cars: int, requests: int, returns: int) -> list[tuple[int, float, float]]:
    chance, income = [0.0] * 21, [0.0] * 21  # of each count at closing time
    for i, j in product(range(30), repeat=2):  # i requests and j returns, both Poisson
        p = exp(-requests - returns) * requests**i * returns**j / factorial(i) / factorial(j)
        chance[left := min(max(cars - i, 0) + j, 20)] += p
        income[left] += p * 10 * min(cars, i)
    return [(left, p, income[left] / p) for left, p in enumerate(chance)]


def outcomes(cars: Cars, moved: int) -> list[tuple[float, Cars, float, bool]]:
    days = product(lot(min(cars[0] - moved, 20), 3, 3), lot(min(cars[1] + moved, 20), 4, 2))
    return [(p * q, (a, b), x + y - 2 * abs(moved), False) for (a, p, x), (b, q, y) in days]


car_rental = Problem(
    outcomes=outcomes, start=(10, 10), actions=MOVES.get, name="car-rental", discount=0.9
)
