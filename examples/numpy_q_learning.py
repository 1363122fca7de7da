"""Q-learning on the treasure maze in plain NumPy: a loop to write your own from."""

import gymnasium
import numpy as np

import poise

STEP_SIZE, DISCOUNT, EPSILON = 0.5, 0.9, 0.3

env = gymnasium.make("poise/Maze-v0")
generator = np.random.default_rng(0)
q = np.zeros((env.observation_space.n, env.action_space.n))

for episode in range(1000):
    state, _ = env.reset(seed=episode)
    over = False
    while not over:
        best = np.flatnonzero(q[state] == q[state].max())  # ties are broken at random
        explores = generator.random() < EPSILON
        action = generator.integers(q.shape[1]) if explores else generator.choice(best)
        after, reward, ended, cut, _ = env.step(action)
        future = 0 if ended else q[after].max()  # a time limit is not an ending
        q[state, action] += STEP_SIZE * (reward + DISCOUNT * future - q[state, action])
        state, over = after, ended or cut

marks = poise.evaluate(q, task="maze")
print(f"the greedy path takes {marks.score.length:.0f} steps")
print(f"the action is wrong in states {marks.wrong}")
