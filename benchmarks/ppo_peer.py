"""The peer for a first good policy: Stable-Baselines3's PPO, with RL Zoo's CartPole-v1 settings."""

import time

import torch
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env

SETTINGS = {"n_steps": 32, "batch_size": 256, "gae_lambda": 0.8, "gamma": 0.98, "n_epochs": 20}
BUDGET, CHECK_EVERY = 100_000, 1024


def seconds_to_pass(seed, score):
    """The seconds of training until a check first scores 475, and those of the checks."""
    torch.set_num_threads(1)
    spent, fading = 0.0, lambda first: lambda _: first * (1 - steps / BUDGET)
    env, steps = make_vec_env("CartPole-v1", 8, seed=seed), 0
    model = PPO("MlpPolicy", env, fading(1e-3), clip_range=fading(0.2), seed=seed, **SETTINGS)
    start = time.perf_counter()
    while steps < BUDGET and score(lambda s: model.predict(s, deterministic=True)[0]) < 475:
        began = time.perf_counter()
        model.learn(CHECK_EVERY, reset_num_timesteps=False)
        spent, steps = spent + time.perf_counter() - began, model.num_timesteps
    return spent, time.perf_counter() - start - spent
