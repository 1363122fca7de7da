"""The textbook study: published examples, with Poise's values beside the expected ones."""

from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from poise.api.run import Run
from poise.api.solving import policy_values, solve
from poise.api.training import prepare
from poise.compile import Floats
from poise.domains.gym.cart_pole import GymCartPole
from poise.domains.registry import TaskLike
from poise.errors import PoiseError
from poise.evaluation.statistics import Band, band
from poise.experiments import textbook_tasks as worlds
from poise.experiments.folder import Folder
from poise.experiments.pendulum import Progress
from poise.settings import Given

if TYPE_CHECKING:
    from poise.reports.page import Report

Learn = Callable[..., Run]
GYMNASIUM = {
    "FrozenLake-v1": (0.744190, 1e-6),
    "FrozenLake8x8-v1": (0.913220, 1e-6),
    "CliffWalking-v1": (-13, 1e-9),
    "CliffWalkingSlippery-v1": (-64.709, 1e-3),
    "Taxi-v4": (7.93, 1e-9),
}


class Check(NamedTuple):
    what: str
    expected: float
    found: float
    allowed: float  # the expected value's rounding, or the looseness of an "about"
    source: str = "published"  # or "computed", apart from Poise, where no book prints it

    @property
    def agrees(self) -> bool:
        return bool(abs(self.found - self.expected) <= self.allowed)


class Example(NamedTuple):
    title: str
    about: str
    checks: list[Check]
    curves: Mapping[str, Band] = {}
    quantity: str = ""


def _row(what: str, published: list[float], found: Floats, allowed: float) -> list[Check]:
    pairs = enumerate(zip(published, found.tolist(), strict=False), 1)
    return [Check(f"{what}, cell {cell}", value, ours, allowed) for cell, (value, ours) in pairs]


def planned() -> Iterator[Example]:
    random = policy_values(worlds.jumps(), np.full((25, 4), 0.25), discount=0.9)
    optimal = solve(worlds.jumps(), discount=0.9).values
    yield Example(
        "A gridworld with jumps",
        "Sutton and Barto, examples 3.5 and 3.8: the top row of a 5 x 5 grid, at discount 0.9.",
        _row("random policy", [3.3, 8.8, 4.4, 5.3, 1.5], random, 0.05)
        + _row("optimal", [22.0, 24.4, 22.0, 19.4, 17.5], optimal, 0.05),
    )
    random = policy_values(worlds.corners(), np.full((16, 4), 0.25), discount=1)
    yield Example(
        "Two terminal corners",
        "Sutton and Barto, example 4.1: the top row of a 4 x 4 grid, at -1 a step and discount 1.",
        _row("random policy", [0, -14, -20, -22], random, 1e-9),
    )
    yield Example(
        "The windy grid",
        "Sutton and Barto, example 6.5.",
        [Check("the shortest episode", 15, solve(worlds.windy(), discount=1).score[1], 0)],
    )
    top, middle, bottom = solve(worlds.four_by_three(), discount=1).values.reshape(3, 4)
    yield Example(
        "The 4 x 3 world",
        "Russell and Norvig: -0.04 a step, a slip of 0.1 to each side, and discount 1.",
        _row("top row", [0.812, 0.868, 0.918], top, 5e-4)
        + _row("middle row", [0.762, 0.660], middle[::2], 5e-4)
        + _row("bottom row", [0.705, 0.655, 0.611, 0.388], bottom, 5e-4),
    )
    yield Example(
        "Gymnasium's tables",
        "The best expected return within the step limit. Taxi's is below its own pass mark of 8.",
        [
            Check(n, best, solve(f"gym:{n}").best_return, slack, "computed")
            for n, (best, slack) in GYMNASIUM.items()
        ],
    )


def _episodes(run: Run, quantity: str) -> Floats:
    return np.array([getattr(run.curve(index), quantity) for index in range(len(run.seeds))])


def _band(samples: Floats, first: int = 1) -> Band:
    return band(np.arange(first, samples.shape[1] + 1.0), samples[:, first - 1 :])


def cliff(learn: Learn) -> Example:
    settings = {"step_size": 0.5, "discount": 1, "episodes": 500}
    computed = {"sarsa": -28, "q-learning": -50}
    returns = {
        a: _episodes(learn("gym:CliffWalking-v1", a, **settings), "returns") for a in computed
    }
    return Example(
        "The cliff",
        "Sutton and Barto, example 6.6. Q-learning learns the path along the edge, and its "
        "exploring steps fall off. The book draws these returns, and prints no number. "
        "The plot begins at episode 20.",
        [
            Check(
                f"{algo}, mean return of episodes 401 to 500",
                value,
                returns[algo][:, 400:].mean(),
                3,
                "computed",
            )
            for algo, value in computed.items()
        ],
        {algo: _band(samples, 20) for algo, samples in returns.items()},
        "return",
    )


def maximisation_bias(learn: Learn) -> Example:
    world = worlds.MaximisationBias()
    expected = {"q-learning": (10, "published"), "double-q": (5, "computed")}  # the best rate
    left = {
        algo: 100 * (_episodes(learn(world, algo, times=32), "lengths") - 1) for algo in expected
    }
    return Example(
        "Maximisation bias",
        "Sutton and Barto, example 6.7, with ten gambles. The best rate of going left is 5%.",
        [
            Check(
                f"{algo}, % left in episodes 291 to 300",
                value,
                left[algo][:, -10:].mean(),
                3,
                source,
            )
            for algo, (value, source) in expected.items()
        ],
        {algo: _band(samples) for algo, samples in left.items()},
        "going left (%)",
    )


def dyna_maze(learn: Learn) -> Example:
    maze, published = worlds.dyna_maze(), {0: 25, 5: 5, 50: 3}
    checks, curves = [Check("the shortest path", 14, solve(maze).score[1], 0, "computed")], {}
    for steps, episodes in published.items():
        run = learn(maze, "dyna-q", planning_steps=steps, discount=0.95, episodes=50)
        lengths, name = _episodes(run, "lengths"), f"{steps} planning steps"
        near = 1 + int(np.argmax(lengths.mean(axis=0) < 2 * 14))
        checks.append(Check(f"episodes needed with {name}", episodes, near, 1 + 0.2 * episodes))
        curves[name] = _band(lengths, 2)
    about = (
        "Sutton and Barto, example 8.1. Near-optimal here means a mean episode under twice the "
        "shortest. The plot begins at episode 2."
    )
    return Example("The Dyna maze", about, checks, curves, "episode length (steps)")


def cart_pole(learn: Learn) -> Example:
    plant = GymCartPole.rig.model_dump(exclude_unset=True)
    run = learn("cartpole", "actor-critic", times=1 / 4, steps=500_000, **plant)
    trials = [run.first_unbroken(index) or np.inf for index in range(len(run.seeds))]
    return Example(
        "Sutton's cart-pole program",
        "Actor-critic on 162 cells. The published figure is one run, so only its order counts.",
        [Check("the first trial of 100,000 steps (median)", 80, float(np.median(trials)), 40)],
    )


def textbook(
    settings: Given,
    seeds: range,
    jobs: int | None,
    folder: Folder | None,
    tell: Progress,
) -> "Report":
    from poise.reports.examples import examples_report

    for name in settings:
        raise PoiseError(f"{name} does not apply here: the textbook's examples are fixed")

    def learn(task: TaskLike, algo: str, times: float = 1, **given: Any) -> Run:
        count = max(1, round(times * len(seeds)))
        run = prepare(task, algo=algo, preset="textbook", seeds=count, seed=seeds[0], **given)
        return run.learn(jobs, lambda: tell(None, f"{algo} on {run.task.name}"))

    learned = (example(learn) for example in (cliff, maximisation_bias, dyna_maze, cart_pole))
    return examples_report([*planned(), *learned], len(seeds))
