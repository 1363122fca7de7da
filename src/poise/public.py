"""The names that `poise` offers."""

from poise.api.analysis import analyze
from poise.api.evaluation import Evaluation, evaluate
from poise.api.listing import catalogue, list_settings
from poise.api.reporting import report
from poise.api.run import Interrupted, Run, load
from poise.api.solving import policy_values, solve
from poise.api.teaching import episodes, updates
from poise.api.training import prepare, resume, train
from poise.api.watching import watch
from poise.compiled import inline
from poise.errors import PoiseError
from poise.evaluation.marking import Marks
from poise.evaluation.trials import Trials
from poise.experiments.studies import study
from poise.experiments.sweeps.sweep import Sweep, sweep
from poise.planning.solution import Solution
from poise.tasks.balance.cartpole import CartPole
from poise.tasks.balance.own import Balance
from poise.tasks.finite.mdp import MDP
from poise.tasks.maze.generator import generate
from poise.tasks.maze.task import Maze

__all__ = [
    "MDP",
    "Balance",
    "CartPole",
    "Evaluation",
    "Interrupted",
    "Marks",
    "Maze",
    "PoiseError",
    "Run",
    "Solution",
    "Sweep",
    "Trials",
    "analyze",
    "catalogue",
    "episodes",
    "evaluate",
    "generate",
    "inline",
    "list_settings",
    "load",
    "policy_values",
    "prepare",
    "report",
    "resume",
    "solve",
    "study",
    "sweep",
    "train",
    "updates",
    "watch",
]
