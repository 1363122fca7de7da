"""Chapters 7 and 12, on the random walk of 19 states."""

import numpy as np

from poise.api.prediction import predict
from poise.evaluation.examples import Check, Finding, Lines
from poise.experiments.textbook.figure import Data, Figure, Runs, Shown, curves


def n_step(runs: Runs) -> Data:
    """Each point is the RMS error over the 19 states, as a mean over the first 10 episodes. All
    settings meet the same walks."""
    book: Runs = dict(runs, preset="textbook", episodes=10, checkpoints=10)
    alphas = 0.01, 0.02, 0.04, 0.07, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1
    return {
        n: {
            a: predict("random-walk-19", "random", n_steps=n, alpha=a, **book).errors
            for a in alphas
        }
        for n in (1, 2, 4, 8, 16, 32, 64, 128, 256, 512)
    }


def show_n_step(data: Data) -> Shown:
    panel, best = _family(data, "n")
    return [panel], [
        _between("n", best),
        Check("the best n", 4, min(best, key=best.__getitem__), 0),
    ]


def accumulating(runs: Runs) -> Data:
    """TD(lambda), measured as in figure 7.2. The book sets the offline lambda-return beside it."""
    book: Runs = dict(runs, preset="textbook", episodes=10, checkpoints=10)
    alphas = 0.01, 0.02, 0.04, 0.07, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1
    return {
        lam: {
            a: predict("random-walk-19", "random", lam=lam, alpha=a, **book).errors for a in alphas
        }
        for lam in (0, 0.4, 0.8, 0.9, 0.95, 0.975, 0.99, 1)
    }


def true_online(runs: Runs) -> Data:
    """True online TD(lambda), which gives the online lambda-return's values exactly."""
    book: Runs = dict(runs, preset="textbook", episodes=10, checkpoints=10, traces="true-online")
    alphas = 0.01, 0.02, 0.04, 0.07, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1
    return {  # a lambda of 0 has no traces to choose among, so a tiny one stands for it
        lam: {
            a: predict("random-walk-19", "random", lam=lam or 1e-9, alpha=a, **book).errors
            for a in alphas
        }
        for lam in (0, 0.4, 0.8, 0.9, 0.95, 0.975, 0.99, 1)
    }


def show_traces(data: Data) -> Shown:
    panel, best = _family(data, "lambda")
    return [panel], [_between("lambda", best)]


def _family(data: Data, name: str) -> tuple[Lines, dict[float, float]]:
    """A curve for each value of a setting, and its least error. An error past 1 is cut off
    there."""
    errors = {
        value: np.fmin(np.transpose([table.mean(axis=1) for table in by_alpha.values()]), 1)
        for value, by_alpha in data.items()
    }
    lines = curves(errors, name + " = {}", list(next(iter(data.values()))))
    best = {value: float(table.mean(axis=0).min()) for value, table in errors.items()}
    return Lines(lines, "alpha", "RMS error", (0.24, 0.55)), best


def _between(name: str, best: dict[float, float]) -> Finding:
    first, *middle, last = best
    inner, outer = min(middle, key=best.__getitem__), min(first, last, key=best.__getitem__)
    numbers = {f"{name} = {value}": best[value] for value in (inner, outer)}
    return Finding(f"A middle {name} is better than either extreme.", "least RMS error", numbers)


FIGURES = [
    Figure("7.2", "n-step TD", n_step, show_n_step, 100),
    Figure("12.6", "TD(lambda)", accumulating, show_traces, 100),
    Figure("12.8", "the online lambda-return", true_online, show_traces, 100),
]
