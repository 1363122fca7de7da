"""Published values from outside the book."""

import numpy as np

from poise.api.solving import solve
from poise.api.training import train
from poise.domains.gym.cart_pole import GymCartPole
from poise.domains.gym.table import TAXI
from poise.evaluation.examples import Check, Example
from poise.experiments.textbook.figure import Runs, row

GYMNASIUM = {
    "FrozenLake-v1": (0.744190, 1e-6),
    "FrozenLake8x8-v1": (0.913220, 1e-6),
    "CliffWalking-v1": (-13, 1e-9),
    "CliffWalkingSlippery-v1": (-64.709, 1e-3),
    TAXI: (7.93, 1e-9),
}
CART_POLES = 64  # runs


def others(runs: Runs) -> list[Example]:
    published = [0.812, 0.868, 0.918, 0.762, 0.660, 0.705, 0.655, 0.611, 0.388]
    world = row("in reading order", published, list(solve("four-by-three").values.values()), 5e-4)
    tables = [
        Check(name, best, solve(f"gym:{name}").best_return, slack, "computed")
        for name, (best, slack) in GYMNASIUM.items()
    ]
    plant: Runs = (
        GymCartPole.rig.model_dump(exclude_unset=True)
        | runs
        | {"seeds": runs["seeds"] or CART_POLES}
    )
    run = train("cartpole", algo="actor-critic", preset="textbook", steps=500_000, **plant)
    trials = [run.first_unbroken(index) or np.inf for index in range(len(run.seeds))]
    return [
        Example(
            "The 4 x 3 world",
            "Russell and Norvig: -0.04 a step, a slip of 0.1 to each side, and discount 1.",
            world,
        ),
        Example(
            "Gymnasium's tables",
            "The best expected return within the step limit. Taxi's is below its own pass mark of "
            "8.",
            tables,
        ),
        Example(
            "Sutton's cart-pole program",
            f"Actor-critic on 162 cells, in {len(trials)} runs. The published figure is one run, "
            "so only its order counts.",
            [Check("the first trial of 100,000 steps (median)", 80, float(np.median(trials)), 40)],
        ),
    ]
