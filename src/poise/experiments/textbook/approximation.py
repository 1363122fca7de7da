"""Chapter 9, on the random walk of 1,000 states."""

import numpy as np

from poise.api.prediction import predict
from poise.evaluation.examples import Check, Finding, Lines
from poise.experiments.textbook.figure import Data, Figure, Runs, Shown, curves


def gradient_monte_carlo(runs: Runs) -> Data:
    """Ten groups of 100 states, after 100,000 episodes of gradient Monte Carlo."""
    groups = {state: np.eye(10)[(state - 1) // 100] for state in range(1, 1001)}
    book: Runs = dict(runs, preset="textbook", features=groups, alpha=2e-5, episodes=100_000)
    found = predict("random-walk-1000", "random", algo="monte-carlo", **book)
    return {"true": list(found.exact.values()), "Monte Carlo": found.values[:, 1:-1]}


def show_gradient_monte_carlo(data: Data) -> Shown:
    true, own = np.array(data["true"]), data["Monte Carlo"].mean(axis=0)
    gap = abs(own[::100] - true.reshape(10, 100).mean(axis=1)).max()
    left = {"its states' mean": true[:100].mean(), "its estimate": own[0]}
    return [Lines(curves(data), "state", "value")], [
        Finding("The first group leans towards its most visited states.", "value", left),
        Check("a group's largest gap from its mean value", 0, gap, 0.05, "computed"),
    ]


def semi_gradient(runs: Runs) -> Data:
    """The left half of the book's figure: the same groups, near each method's limit."""
    groups = {state: np.eye(10)[(state - 1) // 100] for state in range(1, 1001)}
    book: Runs = dict(runs, preset="textbook", features=groups, episodes=100_000)
    td = predict("random-walk-1000", "random", alpha=2e-4, **book)
    carlo = predict("random-walk-1000", "random", algo="monte-carlo", alpha=2e-5, **book)
    return {
        "true": list(td.exact.values()),
        "TD": td.values[:, 1:-1],
        "Monte Carlo": carlo.values[:, 1:-1],
    }


def show_semi_gradient(data: Data) -> Shown:
    errors = {
        k: float(np.sqrt(np.mean((data[k] - data["true"]) ** 2))) for k in ("Monte Carlo", "TD")
    }
    return [Lines(curves(data), "state", "value")], [
        Finding("TD's limit lies further from the true values.", "RMS error", errors)
    ]


def bases(runs: Runs) -> Data:
    """Gradient Monte Carlo. Here all states weigh the same in the error, and in the book they weigh
    by their visits."""
    book: Runs = dict(runs, algo="monte-carlo", preset="textbook", episodes=5000, checkpoints=50)
    data = {}
    for order in (5, 10, 20):
        x, i = np.arange(1002)[:, None] / 1000, np.arange(order + 1)
        for name, rows, alpha in (
            ("Fourier", np.cos(np.pi * i * x), 5e-5),
            ("polynomial", x**i, 1e-4),
        ):
            data[name, order] = predict(
                "random-walk-1000", "random", features=rows, alpha=alpha, **book
            ).errors
    return data


def show_bases(data: Data) -> Shown:
    lines = curves(data, "{0[0]}, order {0[1]}", range(100, 5001, 100))
    last = {
        kind: [e[:, -1].mean() for (name, _), e in data.items() if name == kind] for kind, _ in data
    }
    numbers = {
        "the worst Fourier": max(last["Fourier"]),
        "the best polynomial": min(last["polynomial"]),
    }
    return [Lines(lines, "episodes", "RMS error", (0, 0.5))], [
        Finding("Fourier features learn better than polynomials.", "last RMS error", numbers)
    ]


FIGURES = [
    Figure("9.1", "state aggregation", gradient_monte_carlo, show_gradient_monte_carlo, 1),
    Figure("9.2", "semi-gradient TD", semi_gradient, show_semi_gradient, 1),
    Figure("9.5", "Fourier and polynomial features", bases, show_bases, 30),
]
