"""The names that `poise` offers."""

from poise.agents.agent import Agent, AgentSpec, Traits, Transition
from poise.agents.settings import ExploringSettings, ValueSettings
from poise.agents.value_agent import ValueAgent
from poise.agents.values import Values
from poise.api.analysis import analyze
from poise.api.display import Analysis, Solution
from poise.api.evaluation import Evaluation, evaluate
from poise.api.exporting import export
from poise.api.identifying import Identification, identify, shaking
from poise.api.listing import catalogue, list_settings
from poise.api.loading import load
from poise.api.prediction import Prediction, predict
from poise.api.reporting import report
from poise.api.run import Interrupted, Run
from poise.api.solving import policy_values, solve
from poise.api.teaching import episodes, updates
from poise.api.training import prepare, resume, train
from poise.api.watching import watch
from poise.compile import Context, Floats, Integers, inline, largest, put
from poise.domains.balance.domain import CartPole, Double, Rotary, SwingUp
from poise.domains.balance.own import Balance
from poise.domains.finite.changing import Changing
from poise.domains.finite.mdp import MDP
from poise.domains.maps.generator import generate
from poise.domains.maze.task import Maze
from poise.domains.problem.domain import Problem
from poise.errors import PoiseError
from poise.evaluation.marking import Marks
from poise.evaluation.trials import Trials
from poise.experiments.studies import study
from poise.experiments.sweeps.sweep import Sweep, sweep
from poise.features.features import entry, state_of
from poise.lab.launch import open_lab
from poise.settings import setting

__all__ = [
    "MDP",
    "Agent",
    "AgentSpec",
    "Analysis",
    "Balance",
    "CartPole",
    "Changing",
    "Context",
    "Double",
    "Evaluation",
    "ExploringSettings",
    "Floats",
    "Identification",
    "Integers",
    "Interrupted",
    "Marks",
    "Maze",
    "PoiseError",
    "Prediction",
    "Problem",
    "Rotary",
    "Run",
    "Solution",
    "Sweep",
    "SwingUp",
    "Traits",
    "Transition",
    "Trials",
    "ValueAgent",
    "ValueSettings",
    "Values",
    "analyze",
    "catalogue",
    "entry",
    "episodes",
    "evaluate",
    "export",
    "generate",
    "identify",
    "inline",
    "largest",
    "list_settings",
    "load",
    "open_lab",
    "policy_values",
    "predict",
    "prepare",
    "put",
    "report",
    "resume",
    "setting",
    "shaking",
    "solve",
    "state_of",
    "study",
    "sweep",
    "train",
    "updates",
    "watch",
]
