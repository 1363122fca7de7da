"""Updates a second in environments that are stepped in Python: Poise beside a NumPy loop."""

from harness import in_turns, seconds  # isort: skip

import gymnasium
import numpy as np

import poise

STEPS = 40_000
BINS, HIGH = (6, 6, 12, 12), (2.4, 3.0, 0.2095, 3.5)
EDGES = [np.linspace(-high, high, bins + 1)[1:-1] for high, bins in zip(HIGH, BINS, strict=True)]


def cell(observation):
    return tuple(np.digitize(observation[axis], EDGES[axis]) for axis in range(4))


def numpy_loop(env, locate, shape):
    generator, q = np.random.default_rng(0), np.zeros((*shape, env.action_space.n))
    state, actions = locate(env.reset(seed=0)[0]), q.shape[-1]
    for _ in range(STEPS):
        row = q[state]
        action = int(generator.integers(actions) if generator.random() < 0.1 else np.argmax(row))
        observation, reward, ended, cut, _ = env.step(action)
        state = locate(observation)
        row[action] += 0.1 * (reward + 0.99 * np.max(q[state]) * (not ended) - row[action])
        if ended or cut:
            state = locate(env.reset()[0])


def compare(name, locate, shape, **table):
    env = gymnasium.make(name)
    wrapped = gymnasium.Wrapper(env)  # so that Poise may not compile it
    times = in_turns(
        lambda: poise.train(wrapped, preset="textbook", steps=STEPS, **table).seconds,
        lambda: seconds(lambda: numpy_loop(env, locate, shape)),
    )
    ours, theirs = (STEPS / time / 1e3 for time in times)
    print(f"{name}: Poise {ours:.0f}, NumPy {theirs:.0f} thousand a second: {ours / theirs:.1f} x")


def stepped():
    compare("CartPole-v1", cell, BINS, bins=BINS, ranges=HIGH)
    compare("FrozenLake8x8-v1", int, (64,))
    compare("CliffWalking-v1", int, (48,))
