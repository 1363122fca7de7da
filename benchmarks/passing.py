"""The time to a policy that passes CartPole-v1, on one core, each in a new process.

Poise and the two loops are given the same aids and 300,000 steps. PPO is given no aids, and stops
at the first of its checks that passes. "In all" counts from the start of Python, but for scoring.
"""

from harness import in_turns  # isort: skip

import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from itertools import count

import numpy as np


def score(policy, episodes=100):
    """The mean return of a policy that takes a batch of states."""
    import gymnasium

    env = gymnasium.make_vec("CartPole-v1", episodes)
    (states, _), alive, total = env.reset(seed=7), np.ones(episodes, bool), 0
    while alive.any():
        states, _, ended, cut, _ = env.step(np.array(policy(states)))
        total, alive = total + alive.sum(), alive & ~(ended | cut)
    return total / episodes


def contend(side, seed):
    """Prints the seconds of learning, and the clock when that was over."""
    if side == "PPO":
        import ppo_peer

        learning, scoring = ppo_peer.seconds_to_pass(seed, score)
        return print(learning, time.time() - scoring)
    if side == "Poise":
        import poise

        run = poise.train("gym:CartPole-v1", seed=seed)
        over, learning, policy = time.time(), run.seconds, run.policy(0)
    else:
        import aided_peer

        policy, learning = aided_peer.trained(seed, compiled="Numba" in side)
        over = time.time()
    assert score(lambda states: list(map(policy, states))) >= 475
    return print(learning, over)


def timed(side, seeds, cache=None):
    with tempfile.TemporaryDirectory() as empty:
        program = f"from passing import contend; contend({side!r}, {next(seeds)})"
        environment, began = os.environ | {"NUMBA_CACHE_DIR": cache or empty}, time.time()
        out = subprocess.check_output([sys.executable, "-c", program], env=environment)
    learning, over = map(float, out.split())
    return learning, over - began


def passing():
    compiled, others = ("Poise", "the loop in Numba"), ("the loop in plain Python", "PPO")
    with tempfile.TemporaryDirectory() as cache:
        sides = {side: partial(timed, side, count(70_000), cache) for side in compiled + others}
        for side in compiled:
            sides[side]()
            sides[f"{side}, the first time"] = partial(timed, side, count(70_000))
        for side, times in zip(sides, in_turns(*sides.values(), rounds=3), strict=True):
            print("{}: {:.3g} s of learning, {:.3g} s in all".format(side, *times))
