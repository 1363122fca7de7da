import json
import random
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces, wrappers
from gymnasium.envs.toy_text import FrozenLakeEnv
from gymnasium.utils.env_checker import check_env
from real import play
from test_engine import memory

import poise
from poise.compile.random import context_of
from poise.domains.finite.task import Tabulated
from poise.domains.gym.stepped import Stepped
from poise.domains.gym.table import TAXI
from poise.domains.registry import open_task


class Dial(gymnasium.Env):
    """Pays 1 for action -1, whatever it shows."""

    action_space = spaces.Discrete(3, start=-1)

    def __init__(self, observation_space):
        self.observation_space, self.taken = observation_space, set()

    def reset(self, *, seed=None, options=None):
        self.observation_space.seed(seed)
        return self.observation_space.sample(), {}

    def step(self, action):
        self.taken.add(action)
        return self.observation_space.sample(), float(action == -1), True, False, {}


class Coin(gymnasium.Env):
    """Its table says that action 1 pays half the time."""

    observation_space, action_space = spaces.Discrete(1), spaces.Discrete(2)
    initial_state_distrib = (1.0,)

    def __init__(self, truly):
        self.truly, self.P = truly, [[[(1, 0, 0, True)], [(0.5, 0, 1, True), (0.5, 0, 0, True)]]]

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        return 0, {}

    def step(self, action):
        return 0, float(action and self.np_random.random() < self.truly), True, False, {}


class Tolled(FrozenLakeEnv):
    def step(self, action):
        state, reward, *rest = super().step(action)
        return state, reward - 0.01, *rest


def altered(name, **attributes):
    env = gymnasium.make(name)
    vars(env.unwrapped).update(attributes)
    return env


@pytest.mark.parametrize(
    ("name", "share"), [("FrozenLake-v1", 0.97), (TAXI, 0.97), ("FrozenLake8x8-v1", 0.96)]
)
@pytest.mark.long
def test_defaults_come_close_to_the_optimum(name, share):
    evaluation = poise.evaluate(poise.train(f"gym:{name}", seeds=32, seed=500))
    assert min(s.returns for s in evaluation.scores) >= share * evaluation.optimum.best_return
    assert evaluation.diagnosis == []


def test_the_default_walks_along_the_cliff():
    assert set(poise.evaluate(poise.train("gym:CliffWalking-v1", seeds=32)).scores) == {
        (-13, 13, 1)
    }


def test_an_exact_score_is_what_the_environment_gives():
    run = poise.train("gym:FrozenLake-v1")
    real = play(gymnasium.make("FrozenLake-v1"), run.policy(0), 1000)
    assert poise.evaluate(run).scores[0].returns == pytest.approx(real, abs=0.045)


def test_a_table_keeps_its_rewards_endings_starts_and_limit():
    cliff = open_task("gym:CliffWalkingSlippery-v1").outcomes
    row = slice(*cliff.first[[36 * 4, 36 * 4 + 1]])
    assert sorted(cliff.rewards[row][cliff.targets[row] == 36]) == [-100, -1]
    taxi, env = open_task(f"gym:{TAXI}"), gymnasium.make(TAXI).unwrapped
    delivered = env.encode(0, 0, 0, 0)
    assert set(taxi.outcomes.endings[taxi.outcomes.targets == delivered] > 0) == {True, False}
    assert np.array_equal(taxi.problem.starts, env.initial_state_distrib)
    assert (taxi.max_steps, open_task(gymnasium.make(TAXI, 17)).max_steps) == (200, 17)


@pytest.mark.parametrize(
    ("make", "kind"),
    [
        (lambda: gymnasium.make("FrozenLake-v1", map_name="8x8", is_slippery=False), "Tabulated"),
        (lambda: gymnasium.make(TAXI, is_rainy=True), "Tabulated"),
        (lambda: gymnasium.make("CartPole-v1"), "GymCartPole"),
        (lambda: gymnasium.make("MountainCar-v0"), "MountainCar"),
        (lambda: gymnasium.make("poise/Maze-v0"), "Maze"),
        (lambda: Coin(0.5), "Tabulated"),
        (lambda: Coin(0.45), "Stepped"),
        (Tolled, "Stepped"),
        (lambda: gymnasium.make(TAXI, fickle_passenger=True), "Stepped"),
        (lambda: wrappers.TransformReward(gymnasium.make("FrozenLake-v1"), abs), "Stepped"),
        (lambda: gymnasium.make("CartPole-v1", sutton_barto_reward=True), "Stepped"),
        (lambda: altered("CartPole-v1", gravity=1.6), "Stepped"),
        (lambda: altered("MountainCar-v0", force=0.002), "Stepped"),
        (lambda: altered("FrozenLake-v1", step=lambda action: None), "Stepped"),
    ],
)
def test_only_an_environment_that_is_the_same_is_swapped(make, kind):
    assert type(open_task(make())).__name__ == kind


def test_no_optimum_is_claimed_for_a_stepped_environment():
    run = poise.train(Tolled(is_slippery=False), steps=20_000)
    facts = poise.evaluate(run).as_dict()
    assert "optimum" not in facts
    assert (facts["runs"][0]["return"], facts["runs"][0]["success"]) == (pytest.approx(0.94), 1)
    with pytest.raises(poise.PoiseError, match="no exact answer"):
        poise.solve(Tolled())


@pytest.mark.parametrize(
    ("space", "entries"),
    [
        (spaces.Discrete(4, start=10), 4),
        (spaces.MultiDiscrete([[2, 3]], start=[[-1, 5]]), 6),
        (spaces.Tuple([spaces.Discrete(2), spaces.MultiDiscrete([2, 2])]), 8),
        (spaces.Box(-1, 1, (1, 1)), 10),
    ],
)
def test_spaces(space, entries):
    env = Dial(space)
    run = poise.train(env, preset="textbook", steps=1500, epsilon=1)
    assert env.taken == {-1, 0, 1}
    assert run.q.shape == (1, entries, 3)
    assert (run.q[0, :, 0] > 0.8).all()
    assert run.policy(0)(space.sample()) == -1


@pytest.mark.parametrize(
    ("env", "cause"),
    [
        (Dial(spaces.MultiBinary(40)), "10,000,000 whole-numbered states"),
        (Dial(spaces.Box(0, 1, (84, 84))), "up to 8 axes"),
        (Dial(spaces.Text(5)), "not Text"),
        (
            type("Open", (Dial,), {"action_space": spaces.Box(0, np.inf)})(spaces.Discrete(2)),
            "with bounds",
        ),
        ("gym:Nothing-v0", "cannot make"),
    ],
)
def test_what_a_table_cannot_hold_is_refused(env, cause):
    with pytest.raises(poise.PoiseError, match=cause):
        poise.train(env)


def test_an_error_in_the_environment_comes_through():
    env = Dial(spaces.Discrete(2))
    env.step = lambda action: 1 / 0
    with pytest.raises(ZeroDivisionError):
        poise.train(env)
    env.step = lambda action: (7, 0, False, False, {})
    with pytest.raises(poise.PoiseError, match="outside its space"):
        poise.train(env)


def test_a_stepped_run_resumes_in_mid_episode_once_its_environment_is_passed_again():
    def make():
        return altered("CartPole-v1", gravity=5.0)

    options = {"ranges": (2.4, 3, 0.21, 3), "seeds": 2, "steps": 3000}
    path = poise.prepare(make(), **options).learn(until=0.5).save()
    half = poise.load(path)
    assert half.process.memory.arrays["age"].any()
    assert half.policy(0)((0, 0, 0, 0)) in (0, 1)
    for use in (poise.resume, poise.evaluate):
        with pytest.raises(poise.PoiseError, match="pass it again"):
            use(path)
    assert memory(poise.resume(path, task=make())) == memory(poise.train(make(), **options))


def test_loading_imports_nothing_that_the_file_names():
    arrays = dict(np.load(poise.train("gym:Blackjack-v1", steps=10).save()))
    header = json.loads(arrays["poise"].item())
    header["task"]["name"] = "gym:this:Blackjack-v1"
    np.savez("run.npz", **arrays | {"poise": np.bytes_(json.dumps(header))})
    task = poise.load("run.npz").task
    assert (type(task), task.missing, "this" in sys.modules) == (Stepped, True, False)


def test_a_table_travels_in_its_run_file():
    run = poise.load(
        poise.train(gymnasium.make("FrozenLake-v1", desc=["SF", "HG"]), steps=999).save()
    )
    assert (type(run.task), run.task.facts.states, run.task.map) == (Tabulated, 4, "SF\nHG")


def test_the_mountain_car_twin_follows_gymnasium():
    env = gymnasium.make("MountainCar-v0", 999)
    twin = open_task("gym:MountainCar-v0").env(None)
    for episode in range(10):
        env.reset(seed=episode)
        state, ended = tuple(env.unwrapped.state), False
        while not ended:
            action = 2 * (state[1] > 0)
            _, reward, ended, _, _ = env.step(action)
            state, *news = twin.step(state, action, context_of(0, 0, 0))
            assert state == pytest.approx(tuple(env.unwrapped.state), abs=1e-12)
            assert news == [reward, reward, ended, False]


@pytest.mark.long
def test_the_mountain_car_is_solved_in_gymnasium():
    run = poise.train("gym:MountainCar-v0", seeds=8, seed=500)
    env = gymnasium.make("MountainCar-v0")
    assert np.mean([play(env, run.policy(index), 30) for index in range(8)]) >= -110


@pytest.mark.filterwarnings("ignore:.*infinity")
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("poise/Maze-v0", {"slip": 0.2}),
        ("poise/CartPole-v0", {"pole_mass": 0.2}),
        ("poise/CartPole-v0", {"continuous": True}),
    ],
)
def test_poises_environments(name, options):
    check_env(gymnasium.make(name, **options).unwrapped)
    env = gymnasium.make(name, render_mode="rgb_array", **options)
    env.reset(seed=0)
    assert len(np.unique(env.render().reshape(-1, 3), axis=0)) > 3


def test_a_continuous_force_is_a_share_of_the_limit():
    env = gymnasium.make("poise/CartPole-v0", continuous=True, start_spread=0)
    env.reset()
    expected = poise.CartPole().rig.motion.advance((0.0,) * 4, 5.0)
    assert env.step(np.array([0.5], "f"))[0] == pytest.approx(expected)


@pytest.mark.parametrize("imports", ["poise, gymnasium", "gymnasium, poise"])
def test_registration_in_either_order(imports):
    program = f"import {imports}; print(gymnasium.spec('poise/Maze-v0').id)"
    assert (
        subprocess.check_output([sys.executable, "-c", program], text=True).strip()
        == "poise/Maze-v0"
    )


class Walk(gymnasium.Env):
    """A slippery corridor, whose luck follows the seed, or is its own, or is everyone's."""

    observation_space, action_space = spaces.Discrete(30), spaces.Discrete(2)

    def __init__(self, luck):
        self.luck, self.generator = luck, np.random.default_rng(0)

    def reset(self, *, seed=None, options=None):
        if self.luck == "seeded":
            self.generator = np.random.default_rng(seed)
        self.place = 0
        return 0, {}

    def step(self, action):
        draw = (random if self.luck == "global" else self.generator).random()
        self.place = max(0, self.place + (2 * action - 1) * (draw < 0.8))
        return self.place, self.place / 29, self.place == 29, False, {}


@pytest.mark.parametrize("luck", ["seeded", "own"])
def test_seeds_that_share_an_environment_learn_as_if_alone(luck):
    options, env = {"preset": "textbook", "steps": 501}, Walk(luck)
    company = poise.prepare(env, seeds=3, **options).learn(until=0.5)
    assert company.process.memory.arrays["age"].all()
    env.reset()  # as a user does who tries the policy in between
    for seed in (2, 1, 0):
        assert np.array_equal(
            company.learn().q[seed], poise.train(Walk(luck), seed=seed, **options).q[0]
        )


def test_an_episode_that_cannot_be_taken_up_is_not_learned_from(caplog):
    run = poise.prepare(Walk("global"), preset="textbook", steps=100, seeds=2).learn(until=0.5)
    assert "cannot be repeated" in caplog.text
    assert [next(poise.updates(run, seed)).entry for seed in (0, 1)] == [0, 0]
    caplog.clear()
    poise.train(Walk("seeded"), steps=10)
    assert not caplog.text


class OldStep(Walk):
    def step(self, action):
        return 0, 0.0, False, {}


class OldReset(Walk):
    def reset(self, *, seed=None, options=None):
        return 0


class Unseedable(Walk):
    def reset(self):
        return 0, {}


@pytest.mark.parametrize("wrap", [lambda env: env, lambda env: wrappers.TimeLimit(env, 9)])
@pytest.mark.parametrize(
    ("kind", "cause"),
    [(OldStep, "returned 4 values"), (OldReset, r"\(observation, info\)"), (Unseedable, "seed=")],
)
def test_an_environment_of_the_old_kind_gets_one_line(wrap, kind, cause):
    with pytest.raises(poise.PoiseError, match=rf"in test_gymnasium.py, line \d+.*{cause}"):
        poise.train(wrap(kind("seeded")))


class Faulty(Walk):
    def step(self, action):
        return self.plaec


def test_the_command_shows_the_users_line_and_no_traceback(command):
    gymnasium.register("Faulty-v0", lambda: Faulty("seeded"))
    status, _, err = command("train gym:Faulty-v0")
    assert (status, err.count("\n")) == (2, 1)
    assert "AttributeError" in err
    assert err.endswith("return self.plaec\n")


@pytest.mark.parametrize(
    ("name", "options", "limit"),
    [
        ("poise/Maze-v0", {}, 30),
        ("poise/Maze-v0", {"slip": 0.1}, 200),
        ("poise/Maze-v0", {"max_steps": 5000}, 5000),
        ("poise/Rotary-v0", {}, 2000),
    ],
)
def test_an_environment_shows_its_limit_and_keeps_it_on_the_way_back(name, options, limit):
    env = gymnasium.make(name, **options)
    assert env.spec.max_episode_steps == open_task(env).max_steps == limit


def test_a_twin_keeps_the_name_and_limit_that_it_was_given():
    settings = poise.load(poise.train("gym:CartPole-v0", steps=10).save()).settings
    assert (settings["task"], settings["max_steps"]) == ("gym:CartPole-v0", 200)
