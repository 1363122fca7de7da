"""Their names. A task's file is read only when it is asked for."""

from functools import partial
from importlib import import_module

from poise.domains.task import Domain

TASKS = {
    "bandit": ("bandit", "the 10-armed testbed, with other arms for each seed (figure 2.1)"),
    "gridworld": ("grids", "5 x 5, with two jumps that pay (example 3.5)"),
    "corner-grid": ("grids", "4 x 4, with two terminal corners (example 4.1)"),
    "car-rental": ("car_rental", "Jack's two lots (example 4.2)"),
    "gambler": ("gambler", "stakes on a coin, up to 100 (example 4.3)"),
    "blackjack": ("blackjack", "with an infinite deck, and no naturals (example 5.1)"),
    "random-walk": ("walks", "5 states in a row (example 6.2)"),
    "windy-grid": ("grids", "7 x 10, with a wind from below (example 6.5)"),
    "cliff": ("grids", "4 x 12, with a fall that costs 100 (example 6.6)"),
    "maximisation-bias": ("bias", "ten gambles that only look good (example 6.7)"),
    "random-walk-19": ("walks", "19 states in a row (example 7.1)"),
    "dyna-maze": ("mazes", "6 x 9, with three walls (example 8.1)"),
    "blocking-maze": ("mazes", "its gap moves after 1,000 steps (example 8.2)"),
    "shortcut-maze": ("mazes", "a second gap opens after 3,000 steps (example 8.3)"),
    "random-walk-1000": ("walks", "1,000 states, with jumps of up to 100 (example 9.1)"),
    "access-control": ("access_control", "ten servers and four priorities (example 10.2)"),
    "short-corridor": (
        "walks",
        "three states, and the middle one swaps its actions (example 13.1)",
    ),
    "four-by-three": ("grids", "Russell and Norvig's slippery world"),
}


def _task(file: str, name: str) -> object:
    return getattr(import_module(f"poise.domains.book.{file}"), name.replace("-", "_"))


DOMAIN = Domain(
    {name: (partial(_task, file, name), about) for name, (file, about) in TASKS.items()}
)
