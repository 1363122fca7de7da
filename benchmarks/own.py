"""A user's own problem on one core: finding it, learning it, and the cost of many actions."""

from harness import in_turns, seconds  # isort: skip

import logging
import random
from collections import defaultdict

import numpy as np

import poise

STATES, ACTIONS, STEPS = 10_000, range(5), 200_000


def scatter(state, action, rng):
    after = (state * 7 + action * 1009 + int(rng.integers(5)) * 2003 + 1) % STATES
    return after, after % 11 - action, False


def noisy(state, action, rng):
    after, reward, ended = scatter(state, action, rng)
    return after, reward + rng.normal(), ended


def plain_loop(step):
    """With lists and the standard library's generator, which are faster here than NumPy's."""
    q, rng, state = defaultdict(lambda: [0.0] * len(ACTIONS)), np.random.default_rng(0), 0
    for _ in range(STEPS):
        row = q[state]
        action = random.choice(ACTIONS) if random.random() < 0.1 else row.index(max(row))
        state, reward, ended = step(state, action, rng)
        row[action] += 0.1 * (reward + 0.99 * max(q[state]) * (not ended) - row[action])


def rate(task, **options):
    run = poise.train(task, **options)
    return run.steps.sum() / run.seconds


def beside_the_loop(name, step, **options):
    problem = poise.Problem(step, start=0, actions=ACTIONS)
    ours, theirs = in_turns(
        lambda: rate(problem, **options), lambda: STEPS / seconds(lambda: plain_loop(step))
    )
    print(f"{name} {options}: {ours:,.0f} steps a second, {ours / theirs:.3g} x the plain loop")


def shop(actions):
    rng = np.random.default_rng(0)
    return poise.MDP(rng.dirichlet(np.ones(20), (actions, 20)), rng.random((20, actions)))


def own():
    logging.disable()

    def found():
        return poise.solve(poise.Problem(scatter, start=0, actions=ACTIONS)).value

    found()  # compiles
    print(f"{STATES:,} states found and solved in {in_turns(lambda: seconds(found))[0]:.2f} s")
    for preset in ("default", "textbook"):
        for seeds in (1, 8):
            beside_the_loop("exact", scatter, preset=preset, seeds=seeds, steps=5 * 10**6 // seeds)
    beside_the_loop("sampled", noisy, steps=STEPS)
    for seeds in (1, 32):
        options = {"seeds": seeds, "steps": 3 * 10**6 // seeds}
        few, many = in_turns(*(lambda t=shop(n): rate(t, **options) for n in (4, 64)))  # noqa: B008, B023
        print(f"{seeds} seed(s): a step costs {few / many:.1f} times as much with 64 actions as 4")
