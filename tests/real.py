"""Judging a policy in Gymnasium's own environment."""


def play(env, policy, episodes):
    total = 0
    for episode in range(episodes):
        observation, over = env.reset(seed=episode)[0], False
        while not over:
            observation, reward, ended, cut, _ = env.step(policy(observation))
            total, over = total + reward, ended or cut
    return total / episodes
