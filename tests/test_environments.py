"""Gymnasium as it is used: its spaces, its options, and makers of environments."""

import json
import os
import threading
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces
from real import play
from test_engine import memory
from test_gymnasium import Dial, Walk

import poise


@pytest.mark.parametrize(
    ("space", "entries"),
    [
        (spaces.Dict(b=spaces.Discrete(3), a=spaces.Box(-1, 0, (2,), int)), 12),
        (spaces.MultiBinary((1, 3)), 8),
        (spaces.Box(2, 4, (2,), np.uint8), 9),
    ],
)
def test_whole_observations_are_numbered(space, entries):
    run = poise.train(Dial(space), preset="textbook", steps=2000, epsilon=1)
    assert (run.q.shape[1], (run.q[0, :, 0] > 0.8).all()) == (entries, True)
    assert run.policy(0)(space.sample()) == -1


@pytest.mark.long
def test_unbounded_axes_get_their_ranges_from_a_random_run(command):
    space = spaces.Dict(gear=spaces.Discrete(3), speed=spaces.Box(-np.inf, np.inf))
    gymnasium.register("Dial-v0", lambda: Dial(space))
    gear, (low, high) = (found := poise.prepare("gym:Dial-v0").settings)["ranges"]
    assert (gear, found["bins"][0], 3 < high == -low < 6) == ([-0.5, 2.5], 3, True)  # a normal's
    out = " ".join(command("train gym:Dial-v0 --steps 100").out.split())
    assert f"a short random run suggests observation[1] from {low:g} to {high:g}" in out
    assert not poise.prepare("gym:Pendulum-v1").task.about


class Aim(Dial):
    def __init__(self, action_space, target):
        self.observation_space, self.action_space, self.target = (
            spaces.Discrete(1),
            action_space,
            target,
        )

    def step(self, action):
        assert self.action_space.contains(action)
        return 0, -float(abs(action - self.target).sum()), True, False, {}


@pytest.mark.parametrize(
    ("space", "target", "options"),
    [
        (spaces.MultiDiscrete([1, 3], start=[4, -1]), [4, 1], {}),
        (spaces.Box(0, 3, (1, 1)), [[1.5]], {"action_levels": 3}),
    ],
)
def test_actions_that_are_arrays(space, target, options):
    run = poise.train(Aim(space, np.array(target)), preset="textbook", steps=300, **options)
    action = poise.load(run.save()).policy(0)(0)
    assert (action.tolist(), space.contains(action), run.q.shape[2]) == (target, True, 3)


def test_a_mask_for_each_axis_and_a_limit_for_both():
    class Picky(Aim):
        def __init__(self, max_steps):
            super().__init__(spaces.MultiDiscrete([2, 3]), np.array([1, 2]))

        def reset(self, **options):
            return 0, {"action_mask": (np.array([1, 1], "i1"), np.array([1, 1, 0], "i1"))}

    run = poise.prepare(Picky, max_steps=1500)
    assert (run.task.max_steps, poise.load(run.save()).task.max_steps) == (1500, 1500)
    run.q[0, 0] = range(6)
    assert run.policy(0)(0, mask=Picky(1).reset()[1]["action_mask"]).tolist() == [1, 1]


def test_the_best_action_of_a_tile_is_the_policys():
    run = poise.prepare("gym:MountainCar-v0")
    run.q[:] = np.random.default_rng(0).random(run.q.shape)
    poise.export(run, out="tiles.csv")
    rows = np.loadtxt("tiles.csv", delimiter=",", skiprows=1)
    rows, policy = rows[np.isfinite(rows).all(axis=1)], run.policy(0)
    assert [policy(row[1:5].reshape(2, 2).mean(axis=1)) for row in rows] == list(rows[:, -1])


def test_levels_need_a_box():
    with pytest.raises(poise.PoiseError, match="action_levels does not apply"):
        poise.train("gym:Blackjack-v1", action_levels=3)


def test_options_go_to_make_and_are_kept(command):
    line = "train gym:FrozenLake-v1 --set is_slippery=false --set map_name=8x8 --steps 99"
    assert "is_slippery=false" in command(f"{line} --out run.npz").out
    facts = json.loads(command("evaluate run.npz --json").out)
    assert (facts["optimum"]["length"], facts["settings"]["map_name"]) == (14, "8x8")
    assert poise.solve("gym:FrozenLake-v1", desc=["SG"], is_slippery=False).score[1] == 1
    assert "unknown setting" in command("train gym:FrozenLake-v1 --set is_slipery=false").err
    path = poise.prepare(
        "gym:CartPole-v1", sutton_barto_reward=True, reset_options={"low": 0.04}
    ).save()
    env = poise.load(path).task.shared.env
    assert (env.reset()[0].min() >= 0.04, env.step(0)[1]) == (True, 0)


CORRIDOR = """
import gymnasium

class Corridor(gymnasium.Env):
    action_space = gymnasium.spaces.Discrete(2)

    def __init__(self, prize=10):
        self.observation_space, self.prize = gymnasium.spaces.MultiDiscrete([21, 2]), prize

    def reset(self, *, seed=None, options=None):
        self.cell, self.key, self.steps = 10, 0, 0
        return (10, 0), {}

    def step(self, action):
        self.cell, self.steps = min(max(self.cell + 2 * action - 1, 0), 20), self.steps + 1
        self.key |= self.cell == 0
        out = bool(self.key and self.cell == 20)
        return (self.cell, int(self.key)), self.prize * out, out, self.steps >= 60, {}
"""


@pytest.mark.parametrize("prize", [10, 1e-4])
def test_a_key_and_a_door_in_a_local_file(command, prize):
    Path("corridor.py").write_text(CORRIDOR)
    line = (
        f"train corridor.py --seeds 3 --jobs 1 --set prize={prize} --steps 60000 --json --out a.npz"
    )
    assert [(r["length"], r["return"]) for r in json.loads(command(line).out)["runs"]] == [
        (30, pytest.approx(prize))
    ] * 3
    assert "--task FILE.py" in command("resume a.npz --steps 61000").err
    assert command("resume a.npz --steps 61000 --jobs 1 --task corridor.py").status == 0
    assert "under [set]" in command("resume a.npz --task corridor.py --set prize=2").err
    assert command("export a.npz --task corridor.py --out a.csv").status == 0
    assert Path("a.csv").read_text().splitlines()[4].startswith('3,"(1, 1)"')


def test_a_makers_seeds_run_in_processes_and_learn_the_same(tmp_path):
    def make():
        (tmp_path / str(os.getpid())).touch()
        return gymnasium.make("Blackjack-v1", natural=True)

    apart = poise.train(make, seeds=3, steps=2000, jobs=2)
    assert len(list(tmp_path.iterdir())) == 3
    assert memory(apart) == memory(poise.train(make, seeds=3, steps=2000, jobs=1))


def test_an_environment_is_stepped_on_the_thread_that_made_it():
    threads = set()

    class Homely(Walk):
        def step(self, action):
            threads.add(threading.get_ident())
            return super().step(action)

    poise.evaluate(poise.train(Homely("seeded"), seeds=2, steps=500, max_steps=5))
    poise.sweep({"task": Homely("seeded"), "seeds": 2, "steps": 99, "grid": {"max_steps": [5]}})
    assert threads == {threading.get_ident()}


def test_the_default_balances_a_pole_that_it_has_not_met():
    env = gymnasium.make("CartPole-v1")
    env.unwrapped.gravity = 14.0
    assert play(env, poise.train(env, seed=500).policy(0), 20) >= 475
