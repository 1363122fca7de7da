"""The names that `poise` offers."""

from poise.api.evaluation import Evaluation, evaluate
from poise.api.run import Interrupted, Run, load
from poise.api.training import prepare, resume, train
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
    "evaluate",
    "load",
    "prepare",
    "resume",
    "train",
]
