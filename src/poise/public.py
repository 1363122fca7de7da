"""The names that `poise` offers."""

from poise.api.analysis import analyze
from poise.api.evaluation import Evaluation, Trials, evaluate
from poise.api.listing import catalogue, list_settings
from poise.api.reporting import report
from poise.api.run import Interrupted, Run, load
from poise.api.teaching import episodes, updates
from poise.api.training import prepare, resume, train
from poise.api.watching import watch
from poise.errors import PoiseError
from poise.experiments.studies import study
from poise.tasks.balance.cartpole import CartPole
from poise.tasks.maze.task import Maze

__all__ = [
    "CartPole",
    "Evaluation",
    "Interrupted",
    "Maze",
    "PoiseError",
    "Run",
    "Trials",
    "analyze",
    "catalogue",
    "episodes",
    "evaluate",
    "list_settings",
    "load",
    "prepare",
    "report",
    "resume",
    "study",
    "train",
    "updates",
    "watch",
]
