"""Chapter 6."""

from poise.api.prediction import predict
from poise.api.solving import solve
from poise.api.training import train
from poise.evaluation.examples import Check, Finding, Lines
from poise.experiments.textbook.figure import Data, Figure, Runs, Shown, curves, means, row


def random_walk(runs: Runs) -> Data:
    """All values begin at 0.5. The estimates are those of one run of TD(0), with alpha 0.1."""
    book: Runs = dict(runs, preset="textbook", initial_value=0.5, episodes=100, checkpoints=100)
    alphas = {"td": (0.05, 0.1, 0.15), "monte-carlo": (0.01, 0.02, 0.03, 0.04)}
    found = {
        (algo, alpha): predict("random-walk", "random", algo=algo, alpha=alpha, **book)
        for algo in alphas
        for alpha in alphas[algo]
    }
    td = found["td", 0.1]
    errors = {key: prediction.errors for key, prediction in found.items()}
    return {"errors": errors, "estimates": td.history[0, :, 1:6], "exact": list(td.exact.values())}


def show_random_walk(data: Data) -> Shown:
    errors, estimates = (
        data["errors"],
        {f"after {n}": data["estimates"][n - 1] for n in (1, 10, 100)},
    )
    own = {
        algo: [e.mean() for (name, _), e in errors.items() if name == algo] for algo, _ in errors
    }
    numbers = {"the worst TD": max(own["td"]), "the best Monte Carlo": min(own["monte-carlo"])}
    return [
        Lines(curves({"true": data["exact"]} | estimates), "state", "value"),
        Lines(curves(errors, "{0[0]}, alpha {0[1]}"), "episodes", "RMS error", (0, 0.3)),
    ], [
        Finding("TD is better than Monte Carlo.", "mean RMS error", numbers),
        *row("true values", [n / 6 for n in range(1, 6)], data["exact"], 1e-9),
    ]


def windy(runs: Runs) -> Data:
    """SARSA, with epsilon 0.1 and alpha 0.5. The book draws one run."""
    book: Runs = dict(runs, preset="textbook", alpha=0.5, episodes=170, max_steps=10**5)
    run = train("windy-grid", algo="sarsa", **book)
    return {"lengths": run.curves("lengths"), "shortest": -solve("windy-grid").value}


def show_windy(data: Data) -> Shown:
    lengths = data["lengths"]
    stretches = {f"{n + 1} to {n + 40}": lengths[:, n : n + 40].mean() for n in (130, 80, 40, 0)}
    return [Lines(curves({"SARSA": lengths.cumsum(axis=1)}), "episodes", "steps so far")], [
        Finding("The goal is reached ever more quickly.", "episode length", stretches),
        Check("steps for 170 episodes", 8000, lengths.sum(axis=1).mean(), 1000),
        Check("the shortest episode", 15, data["shortest"], 0),
    ]


def cliff(runs: Runs) -> Data:
    """Q-learning learns the path along the edge, and its exploring steps fall off. The book draws
    these returns, and prints no number."""
    book: Runs = dict(runs, preset="textbook", alpha=0.5, episodes=500)
    return {algo: train("cliff", algo=algo, **book).curves() for algo in ("sarsa", "q-learning")}


def show_cliff(data: Data) -> Shown:
    late, computed = means(data, sorted(data), slice(400, None)), {"sarsa": -28, "q-learning": -50}
    return [Lines(curves(data), "episodes", "return", (-100, -10))], [
        Finding("SARSA does better while it explores.", "return in episodes 401 to 500", late),
        *(
            Check(f"{algo}, mean return of episodes 401 to 500", value, late[algo], 3, "computed")
            for algo, value in computed.items()
        ),
    ]


def bias(runs: Runs) -> Data:
    """There are ten gambles. Exploring alone goes left in 5% of the episodes."""
    book: Runs = dict(runs, preset="textbook", episodes=300)
    return {
        algo: 100 * (train("maximisation-bias", algo=algo, **book).curves("lengths") - 1)
        for algo in ("q-learning", "double-q")
    }


def show_bias(data: Data) -> Shown:
    late = means(data, sorted(data), slice(-10, None))
    expected = {"q-learning": (10, "published"), "double-q": (5, "computed")}
    return [Lines(curves(data), "episodes", "going left (%)", (0, 100))], [
        Finding(
            "Double Q is hardly misled.",
            "left in all episodes (%)",
            means(data, sorted(data), slice(None)),
        ),
        *(
            Check(f"{algo}, % left in episodes 291 to 300", value, late[algo], 3, source)
            for algo, (value, source) in expected.items()
        ),
    ]


FIGURES = [
    Figure("example 6.2", "the random walk", random_walk, show_random_walk, 100),
    Figure("example 6.5", "the windy grid", windy, show_windy, 100),
    Figure("example 6.6", "the cliff", cliff, show_cliff, 200),
    Figure("6.5", "maximisation bias", bias, show_bias, 10_000),
]
