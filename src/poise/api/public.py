"""The names that `poise` offers."""

from poise.api.evaluation import Evaluation, evaluate
from poise.api.listing import catalogue, list_settings
from poise.api.run import Interrupted, Run, load
from poise.api.teaching import episodes, updates
from poise.api.training import prepare, resume, train
from poise.api.watching import watch
from poise.errors import PoiseError
from poise.tasks.balance.cartpole import CartPole
from poise.tasks.maze.task import Maze

__all__ = [
    "CartPole",
    "Evaluation",
    "Interrupted",
    "Maze",
    "PoiseError",
    "Run",
    "catalogue",
    "episodes",
    "evaluate",
    "list_settings",
    "load",
    "prepare",
    "resume",
    "train",
    "updates",
    "watch",
]
