"""Copies of runs and resumed runs do what they appear to do."""

import copy
import json
import pickle

import numpy as np
import pytest
from test_engine import memory
from test_extending import Damped, Linear

import poise
from poise.domains.gym.table import TAXI

COPIES = [copy.copy, copy.deepcopy, lambda run: pickle.loads(pickle.dumps(run))]


@pytest.mark.parametrize(
    "options",
    [
        {"task": "maze", "preset": "textbook"},
        {"task": "maze", "preset": "textbook", "algo": Damped(0.5)},
        {"task": "gym:Blackjack-v1", "steps": 500},
        {"task": poise.Balance(Linear(20.0)), "algo": "q-iteration", "episodes": 2},
    ],
)
def test_a_copy_learns_what_the_original_does(options):
    run = poise.prepare(seeds=2, **options).learn(until=0.5)
    halfway = memory(run)
    copies = [copied(run).learn() for copied in COPIES]
    assert memory(run) == halfway
    assert [memory(each) for each in copies] == [memory(run.learn())] * 3


@pytest.mark.parametrize("algo", ["q-learning", "sarsa", "double-q", "prioritized-sweeping"])
def test_a_finished_run_learns_a_new_goal(command, algo):
    steps = poise.train("maze", algo=algo, out="maze.npz").steps[0]
    (facts,) = json.loads(command("resume maze.npz --set goal=1,3 --json").out)["runs"]
    assert (facts["length"], facts["success"]) == (2, 1)
    run = poise.load("maze.npz")
    assert run.changes == [{"until_step": steps, "settings": {"goal": None}}]
    assert not run.q[0, 12].any()


def test_the_recipe_follows_a_changed_task_but_the_users_settings_stay():
    run = poise.resume(poise.train("maze", episode_steps=7), slip=0.3)
    assert (run.settings["step_size"], run.settings["episode_steps"]) == (0.2, 7)
    assert "certain_outcomes" not in run.setup.aids
    optimum = poise.evaluate(run).optimum
    worth = poise.policy_values(run.task, run.q[0].argmax(axis=1), discount=optimum.discount)
    assert worth[10] == pytest.approx(optimum.value, rel=1e-3)


def test_a_maze_with_traps_goes_on_to_learn_its_slips(caplog):
    caplog.set_level("INFO")
    poise.resume(poise.train("maze"), goal=(1, 3))
    assert "table is new" not in caplog.text
    maze = poise.Maze(poise.generate(15, 21, 3, loops=0.1, traps=0.05))
    evaluation = poise.evaluate(poise.resume(poise.train(maze), slip=0.1))
    assert evaluation.task.max_steps == poise.prepare(maze, slip=0.1).task.max_steps
    assert evaluation.scores[0].returns > 0.95 * evaluation.optimum.best_return
    assert "table is new" in caplog.text


def test_a_change_to_a_spent_budget_buys_as_much_again(command):
    poise.train("maze", preset="textbook", out="maze.npz")
    assert "This run is finished" in command("resume maze.npz").err
    err = command("resume maze.npz --set epsilon=0.5").err
    assert ("now 400 episodes" in err, "finished" in err) == (True, False)
    assert poise.load("maze.npz").episodes[0] == 400
    assert "budget" not in command("resume maze.npz --episodes 401 --set epsilon=0.2").err


@pytest.mark.parametrize(
    ("task", "rows"),
    [("gym:FrozenLake-v1", [5, 7, 11, 12, 15]), (poise.Maze("Sx#\nG.#"), [2, 3, 5])],
)
def test_rows_where_no_action_is_taken_hold_zero(task, rows):
    poise.train(task, steps=9, initial_value=-7, out="run.npz")
    assert np.flatnonzero(~np.load("run.npz")["q"][0].any(axis=1)).tolist() == rows


def test_the_recipes_facts_are_named_as_aids_and_can_be_withheld():
    told = poise.prepare(f"gym:{TAXI}", largest_reward=20)
    assert told.setup.aids.items() >= {"certain_outcomes": True, "largest_reward": 20}.items()
    assert (told.q.max(), told.settings["adaptive_steps"]) == (20, False)
    assert "certain_outcomes" not in poise.prepare("gym:FrozenLake-v1").setup.aids
    bare = poise.prepare(f"gym:{TAXI}", certain_outcomes=False, largest_reward=0)
    assert not bare.setup.aids.keys() & {"certain_outcomes", "largest_reward"}
    assert (bare.settings["adaptive_steps"], bare.q.max()) == (True, 0)
    with pytest.raises(poise.PoiseError, match="does not apply"):
        poise.prepare(f"gym:{TAXI}", preset="textbook", certain_outcomes=True)
