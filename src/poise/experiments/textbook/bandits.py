"""Chapter 2."""

import numpy as np

from poise.api.training import train
from poise.evaluation.examples import Check, Finding, Lines
from poise.experiments.textbook.figure import Data, Figure, Runs, Shown, curves, means

LATE, BEST = slice(-100, None), "optimal action (%)"


def greedy(runs: Runs) -> Data:
    """Each run has a bandit of its own, and a value is the mean of its rewards."""
    return {
        scored: {
            e: train("bandit", preset="textbook", epsilon=e, scored=scored, **runs).curves()
            for e in (0.1, 0.01, 0)
        }
        for scored in ("payoff", "best-arm")
    }


def show_greedy(data: Data) -> Shown:
    paid, best, label = data["payoff"], _percent(data["best-arm"]), "epsilon {}"
    return [
        Lines(curves(paid, label), "steps", "average reward"),
        Lines(curves(best, label), "steps", BEST, (0, 100)),
    ], [
        Finding("Exploring pays.", "last 100 rewards", means(paid, (0, 0.01, 0.1), LATE, label)),
        Check("the greedy method's last rewards", 1, paid[0][:, LATE].mean(), 0.15),
        Check("its share of optimal actions (%)", 100 / 3, best[0][:, LATE].mean(), 7),
    ]


def optimism(runs: Runs) -> Data:
    """Both have a constant step size of 0.1."""
    book: Runs = dict(runs, preset="textbook", step_size=0.1, scored="best-arm")
    return {
        "optimistic, greedy": train("bandit", initial_value=5, epsilon=0, **book).curves(),
        "realistic, epsilon 0.1": train("bandit", epsilon=0.1, **book).curves(),
    }


def show_optimism(data: Data) -> Shown:
    best, names = _percent(data), sorted(data)
    return [Lines(curves(best), "steps", BEST, (0, 100))], [
        Finding(
            "Optimism is worse at first.", "steps 1 to 100 (%)", means(best, names, slice(100))
        ),
        Finding("It is better in the end.", "last 100 steps (%)", means(best, names[::-1], LATE)),
    ]


def upper_bound(runs: Runs) -> Data:
    """UCB first tries each of the ten arms once."""
    book: Runs = dict(runs, preset="textbook")
    return {
        "UCB, c = 2": train("bandit", exploration="ucb", bonus=2, **book).curves(),
        "epsilon 0.1": train("bandit", epsilon=0.1, **book).curves(),
    }


def show_upper_bound(data: Data) -> Shown:
    names, ucb = sorted(data), data["UCB, c = 2"].mean(axis=0)
    return [Lines(curves(data), "steps", "average reward")], [
        Finding("UCB is worse in the first ten steps.", "reward", means(data, names, slice(10))),
        Finding("After those it is better.", "reward", means(data, names[::-1], slice(10, None))),
        Finding(
            "It has a spike at step 11.", "reward", {f"step {n}": ucb[n - 1] for n in (10, 13, 11)}
        ),
    ]


def gradient(runs: Runs) -> Data:
    """The arms' means lie about 4, and not about 0."""
    book: Runs = dict(runs, algo="gradient-bandit", preset="textbook", mean=4, scored="best-arm")
    return {
        (alpha, baseline): train("bandit", alpha=alpha, baseline=baseline, **book).curves()
        for baseline in (True, False)
        for alpha in (0.1, 0.4)
    }


def show_gradient(data: Data) -> Shown:
    words = {True: "with baseline", False: "without"}
    best = _percent({f"alpha {alpha}, {words[kept]}": v for (alpha, kept), v in data.items()})
    return [Lines(curves(best), "steps", BEST, (0, 100))], [
        Finding(
            f"The baseline helps at alpha {alpha}.",
            "last 100 steps (%)",
            means(best, [f"alpha {alpha}, {words[kept]}" for kept in (False, True)], LATE),
        )
        for alpha in (0.1, 0.4)
    ]


def parameters(runs: Runs) -> Data:
    """Each point is the mean reward of the first 1,000 steps, at one value of a method's
    parameter."""
    methods: Runs = {
        "epsilon-greedy": ("epsilon", range(-7, -1), {}),
        "gradient bandit": ("alpha", range(-5, 3), {"algo": "gradient-bandit"}),
        "UCB": ("bonus", range(-4, 3), {"exploration": "ucb"}),
        "optimistic": ("initial_value", range(-2, 3), {"epsilon": 0, "alpha": 0.1}),
    }
    data: Data = {name: {} for name in methods}
    for name, (setting, powers, others) in methods.items():
        for power in powers:
            settings: Runs = runs | {setting: 2**power} | dict(others)
            data[name][2**power] = (
                train("bandit", preset="textbook", **settings).curves().mean(axis=1)
            )
    return data


def show_parameters(data: Data) -> Shown:
    lines, best = Data(), dict[str, float]()
    for name, points in data.items():
        lines |= curves({name: np.transpose(list(points.values()))}, x=list(points))
        best[name] = lines[name].mean.max()
    others = max(value for name, value in best.items() if name != "UCB")
    return [Lines(lines, "epsilon, alpha, c or initial value", "average reward", logs="x")], [
        *(
            Finding(
                f"The {name} method is best at a middle value.",
                "reward",
                {"the better end": band.mean[[0, -1]].max(), "the best": best[name]},
            )
            for name, band in lines.items()
        ),
        Finding("UCB does best of all.", "reward", {"the others": others, "UCB": best["UCB"]}),
    ]


def _percent(shares: Data) -> Data:
    return {name: 100 * share for name, share in shares.items()}


FIGURES = [
    Figure("2.2", "the 10-armed testbed", greedy, show_greedy, 2000),
    Figure("2.3", "optimistic initial values", optimism, show_optimism, 2000),
    Figure("2.4", "upper confidence bounds", upper_bound, show_upper_bound, 2000),
    Figure("2.5", "gradient bandits", gradient, show_gradient, 2000),
    Figure("2.6", "a study of the parameters", parameters, show_parameters, 2000),
]
