"""Chapters 3 and 4."""

from itertools import pairwise
from typing import Any

import numpy as np

from poise.api.solving import policy_values, solve
from poise.domains.book.grids import moved
from poise.domains.maps.layout import MOVES
from poise.evaluation.examples import Cells, Check, Lines
from poise.experiments.textbook.figure import Data, Figure, Runs, Shown, curves, row

ARROWS = dict(zip(MOVES, "↑↓←→", strict=True))


def random_values(runs: Runs) -> Data:
    """The values of the random policy, at discount 0.9."""
    return dict(policy_values("gridworld", "random"))


def show_random_values(data: Data) -> Shown:
    return [Cells("values", data)], row("top row", [3.3, 8.8, 4.4, 5.3, 1.5], _top(data), 0.05)


def optimal_values(runs: Runs) -> Data:
    """Where several arrows are shown, each is optimal."""
    solution = solve("gridworld")
    return {"values": solution.values, "q": solution.q}


def show_optimal_values(data: Data) -> Shown:
    arrows = {cell: "".join(map(ARROWS.__getitem__, _best(q))) for cell, q in data["q"].items()}
    checks = row("top row", [22.0, 24.4, 22.0, 19.4, 17.5], _top(data["values"]), 0.05)
    return [Cells("optimal values", data["values"]), Cells("optimal actions", arrows)], checks


def evaluation(runs: Runs) -> Data:
    """The random policy's values after k synchronous sweeps, at -1 a step and discount 1."""
    return {k: policy_values("corner-grid", "random", iterations=k) for k in (0, 1, 2, 3, 10, None)}


def show_evaluation(data: Data) -> Shown:
    grids = {k: {(0, 0): 0.0, (3, 3): 0.0} | values for k, values in data.items()}

    def detours(k: int) -> int:
        """Greedy moves that come no nearer to a corner."""
        ahead = ((c, {m: grids[k][moved(c, m, 4, 4)] for m in MOVES}) for c in data[k])
        pairs = [(cell, moved(cell, move, 4, 4)) for cell, q in ahead for move in _best(q)]
        return sum(abs(3 - sum(there)) <= abs(3 - sum(cell)) for cell, there in pairs)

    panels = [Cells("in the limit" if k is None else f"k = {k}", v) for k, v in grids.items()]
    return panels, [
        *row("top row at k = 10", [0, -6.1, -8.4, -9.0], _top(grids[10]), 0.05),
        *row("top row in the limit", [0, -14, -20, -22], _top(grids[None]), 1e-9),
        Check("greedy moves at k = 3 that are not optimal", 0, detours(3), 0),
    ]


def car_rental(runs: Runs) -> Data:
    """Policy iteration, from never moving a car. A policy gives the cars to move to the second
    lot."""
    stages = solve("car-rental", method="policy-iteration", policy=lambda cars: 0).history
    return {"stages": stages, "optimal": solve("car-rental").values}


def show_car_rental(data: Data) -> Shown:
    stages, lots = data["stages"], ("cars at the first lot", "cars at the second")
    panels = [Cells(f"policy {n}", s.policy, *lots, True, (-5, 5)) for n, s in enumerate(stages)]
    values = np.array([list(stage.values.values()) for stage in stages])
    gap = abs(values[-1] - list(data["optimal"].values())).max()
    lost = sum((after < before - 1e-9).sum() for before, after in pairwise(values))
    return [*panels[:5], Cells("its values", stages[-1].values, *lots, True)], [
        Check("improvements", 4, len(stages) - 1, 0),
        Check("values that an improvement lowered", 0, lost, 0),
        Check("the last policy's largest gap from the optimum", 0, gap, 1e-4),
    ]


def gambler(runs: Runs) -> Data:
    """Heads come 40% of the time. These sweeps are synchronous, and the book's are in place. Of the
    optimal stakes, the smallest is shown."""
    sweeps = {f"sweep {k}": solve("gambler", iterations=k).values for k in (1, 2, 3, 32)}
    return {"values": sweeps | {"final": solve("gambler").values}, "q": solve("gambler").q}


def show_gambler(data: Data) -> Shown:
    stakes = {capital: min(_best(q)) for capital, q in data["q"].items()}
    values, final = (
        {k: list(v.values()) for k, v in data["values"].items()},
        data["values"]["final"],
    )
    return [
        Lines(curves(values), "capital", "chance of winning"),
        Lines(curves({"stake": list(stakes.values())}), "capital", "stake"),
    ], [
        *(
            Check(f"the chance from {c}", p, final[c], 1e-6)
            for c, p in ((25, 0.16), (50, 0.4), (75, 0.64))
        ),
        *(Check(f"the stake at {c}", stake, stakes[c], 0) for c, stake in ((50, 50), (51, 1))),
    ]


def _top(values: Data) -> list[float]:
    return [values[cell] for cell in sorted(values) if cell[0] == 0]


def _best(q: Data) -> list[Any]:
    return [action for action, value in q.items() if value > max(q.values()) - 1e-8]


FIGURES = [
    Figure("3.2", "a gridworld with jumps", random_values, show_random_values),
    Figure("3.5", "its optimal values", optimal_values, show_optimal_values),
    Figure("4.1", "iterative policy evaluation", evaluation, show_evaluation),
    Figure("4.2", "Jack's car rental", car_rental, show_car_rental),
    Figure("4.3", "the gambler", gambler, show_gambler),
]
