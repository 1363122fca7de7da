"""Chapter 8."""

import numpy as np

from poise.api.solving import solve
from poise.api.training import train
from poise.evaluation.examples import Check, Finding, Lines
from poise.experiments.textbook.figure import Data, Figure, Runs, Shown, curves, means

LEARNERS = "dyna-q", "dyna-q-plus"


def dyna_maze(runs: Runs) -> Data:
    """The plot begins at episode 2. Near-optimal here means a mean episode under twice the
    shortest."""
    book: Runs = dict(runs, algo="dyna-q", preset="textbook", gamma=0.95, episodes=50)
    lengths = {
        n: train("dyna-maze", planning_steps=n, **book).curves("lengths") for n in (0, 5, 50)
    }
    return {"lengths": lengths, "shortest": solve("dyna-maze").score[1]}


def show_dyna_maze(data: Data) -> Shown:
    lengths, label = data["lengths"], "{} planning steps"
    checks: list[Check | Finding] = [
        Finding(
            "Planning speeds learning.",
            "episode length",
            means(lengths, (50, 5, 0), slice(1, None), label),
        ),
        Check("the shortest path", 14, data["shortest"], 0, "computed"),
    ]
    for steps, episodes in {0: 25, 5: 5, 50: 3}.items():
        near = 1 + int(np.argmax(lengths[steps].mean(axis=0) < 2 * 14))
        checks.append(
            Check(f"episodes needed with {label.format(steps)}", episodes, near, 1 + 0.2 * episodes)
        )
    lines = curves({n: table[:, 1:] for n, table in lengths.items()}, label, range(2, 51))
    return [Lines(lines, "episodes", "steps in an episode")], checks


def blocking(runs: Runs) -> Data:
    """After 1,000 steps the gap in the wall moves to the far side. The book gives no settings for
    this figure."""
    book: Runs = dict(runs, preset="textbook", gamma=0.95, alpha=1, planning_steps=10, steps=3000)
    plain = train("blocking-maze", algo="dyna-q", latest_outcome=True, **book)
    plus = train("blocking-maze", algo="dyna-q-plus", latest_outcome=True, kappa=1e-4, **book)
    return {  # the steps at which each run reached the goal
        name: [(c := run.curve(n)).steps[c.returns > 0] for n in range(runs["seeds"])]
        for name, run in (("dyna-q", plain), ("dyna-q-plus", plus))
    }


def show_blocking(data: Data) -> Shown:
    panel, rewards = _rewards(data, 3000)
    plus = rewards["dyna-q-plus"].mean(axis=0)
    rates = {f"steps {a + 1} to {a + 200}": plus[a + 199] - plus[a - 1] for a in (1000, 2800)}
    return [panel], [
        Finding("The reward stalls at the change, and then recovers.", "Dyna-Q+'s reward", rates),
        Finding("Dyna-Q+ earns more.", "all reward", means(rewards, LEARNERS, -1)),
    ]


def shortcut(runs: Runs) -> Data:
    """After 3,000 steps a shorter way opens. The book gives no settings for this figure."""
    book: Runs = dict(runs, preset="textbook", gamma=0.95, alpha=1, planning_steps=50, steps=6000)
    plain = train("shortcut-maze", algo="dyna-q", latest_outcome=True, **book)
    plus = train("shortcut-maze", algo="dyna-q-plus", latest_outcome=True, kappa=1e-3, **book)
    return {  # the steps at which each run reached the goal
        name: [(c := run.curve(n)).steps[c.returns > 0] for n in range(runs["seeds"])]
        for name, run in (("dyna-q", plain), ("dyna-q-plus", plus))
    }


def show_shortcut(data: Data) -> Shown:
    panel, rewards = _rewards(data, 6000)
    late = {name: float(np.mean(total[:, -1] - total[:, -1001])) for name, total in rewards.items()}
    numbers = {
        "dyna-q": late["dyna-q"],
        "the long way's most": 1000 / 16,
        "dyna-q-plus": late["dyna-q-plus"],
    }
    return [panel], [
        Finding("Only Dyna-Q+ finds the shortcut.", "reward in the last 1,000 steps", numbers)
    ]


def _rewards(arrivals: Data, steps: int) -> tuple[Lines, Data]:
    clock = np.arange(1, steps + 1)
    rewards = {
        k: np.array([np.searchsorted(run, clock, "right") for run in v])
        for k, v in arrivals.items()
    }
    lines = curves({name: total[:, 9::10] for name, total in rewards.items()}, x=clock[9::10])
    return Lines(lines, "steps", "cumulative reward"), rewards


FIGURES = [
    Figure("8.2", "the Dyna maze", dyna_maze, show_dyna_maze, 30),
    Figure("8.4", "the blocking maze", blocking, show_blocking, 50),
    Figure("8.5", "the shortcut maze", shortcut, show_shortcut, 50),
]
