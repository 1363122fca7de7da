"""Chapters 10 and 13."""

from math import sqrt

import numpy as np

from poise.api.solving import solve
from poise.api.training import prepare, train
from poise.evaluation.examples import Cells, Check, Finding, Lines
from poise.experiments.textbook.figure import Data, Figure, Runs, Shown, curves, means

CORRIDOR = -6 - 4 * sqrt(
    2
)  # the start's best value, for a policy that cannot tell the states apart


def mountain_car(runs: Runs) -> Data:
    """Semi-gradient SARSA on 8 tilings of 8 x 8, with no exploring but the optimism of a zero
    table. Poise's alpha is the book's times the number of tilings."""
    tiles: Runs = {
        "table": "tiles",
        "tilings": 8,
        "bins": (8, 8),
        "gamma": 1,
        "epsilon": 0,
        "max_steps": 10**5,
    }
    book: Runs = dict(runs, algo="sarsa", preset="textbook", episodes=500, **tiles)
    return {
        a: train("gym:MountainCar-v0", alpha=a, **book).curves("lengths") for a in (0.1, 0.2, 0.5)
    }


def show_mountain_car(data: Data) -> Shown:
    numbers = means(data, (0.5, 0.2, 0.1), slice(None), "alpha {}")
    return [_lengths(data, "alpha {}")], [
        Finding("A larger step learns faster.", "episode length", numbers)
    ]


def n_step_sarsa(runs: Runs) -> Data:
    """The same, with a good step size for each n."""
    tiles: Runs = {
        "table": "tiles",
        "tilings": 8,
        "bins": (8, 8),
        "gamma": 1,
        "epsilon": 0,
        "max_steps": 10**5,
    }
    book: Runs = dict(runs, algo="sarsa", preset="textbook", episodes=500, **tiles)
    return {
        n: train("gym:MountainCar-v0", n_steps=n, alpha=alpha, **book).curves("lengths")
        for n, alpha in ((1, 0.5), (8, 0.3))
    }


def show_n_step_sarsa(data: Data) -> Shown:
    return [_lengths(data, "n = {}")], [
        Finding(
            "Eight steps learn faster.",
            "episodes 1 to 100",
            means(data, (8, 1), slice(100), "n = {}"),
        ),
        Finding(
            "They also end better.", "the last 100", means(data, (8, 1), slice(400, None), "n = {}")
        ),
    ]


def access_control(runs: Runs) -> Data:
    """Differential SARSA for 2 million steps, with alpha and beta 0.01, and epsilon 0.1. States
    with many free servers are hardly ever met."""
    book: Runs = dict(runs, preset="textbook", alpha=0.01, average_rate=1, steps=2e6, max_steps=2e6)
    run = train("access-control", algo="differential-sarsa", **book)
    best = solve("access-control", average=True)
    return {"q": run.values(0), "estimate": run.average_reward[0], "best": best.average_reward}


def show_access_control(data: Data) -> Shown:
    q, priorities = data["q"], (8, 4, 2, 1)
    policy = {(priorities.index(p), n): max(q[n, p], key=q[n, p].get)[0].upper() for n, p in q if n}
    values = {p: [max(q[n, p].values()) for n in range(11)] for p in priorities}
    accepted = {
        p: sum(policy[priorities.index(p), n] == "A" for n in range(1, 11)) for p in priorities
    }
    return [
        Cells("accept or reject", policy, "priority", "free servers", rows=[*map(str, priorities)]),
        Lines(curves(values, "priority {}", range(11)), "free servers", "differential value"),
    ], [
        Finding(
            "A higher priority is accepted more often.",
            "counts of free servers at which it is",
            {f"priority {p}": accepted[p] for p in (1, 2, 8)},
        ),
        Check("the counts at which priority 8 is accepted", 10, accepted[8], 0),
        Check("the best average reward", 2.7476, data["best"], 1e-4, "computed"),
    ]


def reinforce(runs: Runs) -> Data:
    """One feature makes all three states look alike. At first, right has a chance of 0.05."""
    book: Runs = dict(runs, algo="reinforce", preset="textbook", episodes=1000, baseline=False)
    data, jobs = {}, book.pop("jobs", None)
    for power in (-12, -13, -14):
        run = prepare("short-corridor", features=lambda state: 1, alpha=2**power, **book)
        run.q[:] = np.log([0.95, 0.05])
        data[power] = run.learn(jobs).curves()
    return data


def show_reinforce(data: Data) -> Shown:
    best = max(returns[:, -100:].mean() for returns in data.values())
    return [Lines(curves(data, "alpha 2^{}"), "episodes", "return", (-90, -10))], [
        Check("the last 100 returns, at the best step size", CORRIDOR, best, 1.5)
    ]


def with_baseline(runs: Runs) -> Data:
    """The same task, with the best step sizes that the book found."""
    book: Runs = dict(
        runs, algo="reinforce", preset="textbook", episodes=1000, features=lambda state: 1
    )
    jobs = book.pop("jobs", None)
    data = {
        "with baseline": prepare("short-corridor", alpha=2**-9, baseline_step_size=2**-6, **book),
        "without": prepare("short-corridor", alpha=2**-13, baseline=False, **book),
    }
    for run in data.values():
        run.q[:] = np.log([0.95, 0.05])
    return {name: run.learn(jobs).curves() for name, run in data.items()}


def show_with_baseline(data: Data) -> Shown:
    numbers = means(data, ("without", "with baseline"), slice(300))
    return [Lines(curves(data), "episodes", "return", (-90, -10))], [
        Finding("A baseline makes it much faster.", "return in episodes 1 to 300", numbers),
        Check(
            "the last 100 returns, with it", CORRIDOR, data["with baseline"][:, -100:].mean(), 0.7
        ),
    ]


def _lengths(data: Data, label: str) -> Lines:
    return Lines(curves(data, label), "episodes", "steps in an episode", (100, 1000), "y")


FIGURES = [
    Figure("10.2", "mountain car", mountain_car, show_mountain_car, 100),
    Figure("10.3", "n-step SARSA", n_step_sarsa, show_n_step_sarsa, 100),
    Figure("10.5", "access control", access_control, show_access_control, 1),
    Figure("13.1", "REINFORCE", reinforce, show_reinforce, 100),
    Figure("13.2", "REINFORCE with a baseline", with_baseline, show_with_baseline, 100),
]
