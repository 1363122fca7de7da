"""One-step Q-learning beside tuned JAX, in updates a second on one core."""

from harness import in_turns, seconds  # isort: skip

import os
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import poise

UPDATES = 32_000_000
INITIAL_VALUES = {"CartPole-v1": 0.0, "FrozenLake8x8-v1": 1.0}
FLAGS = (
    "--xla_cpu_multi_thread_eigen=false --xla_cpu_prefer_vector_width=512 "
    "--xla_cpu_enable_fast_min_max=true --xla_cpu_enable_fast_math=true"
)
OWN_FLAGS = os.environ.get("XLA_FLAGS", "")
# This speeds up one seed and slows down many, so each duel has its own process for the peer.
ONE_KERNEL = " --xla_backend_extra_options=xla_cpu_small_while_loop_byte_threshold=1000000000"


def jax():
    for name in INITIAL_VALUES:
        rates = [duel(name, seeds) for seeds in (1, 32, 256, 1024)]
        ours, theirs = map(max, zip(*rates, strict=True))
        print(f"{name}, each one's best: {ours / theirs:.2f} x")


def duel(name, seeds):
    steps = max(UPDATES // max(seeds, 2), 100_000)
    options = {"preset": "textbook", "initial_value": INITIAL_VALUES[name], "steps": steps}
    with ProcessPoolExecutor(1, get_context("spawn")) as peer:
        times = in_turns(
            lambda: poise.train(f"gym:{name}", seeds=seeds, **options).seconds,
            lambda: peer.submit(peer_seconds, name, seeds, steps).result(),
        )
    ours, theirs = (seeds * steps / time / 1e6 for time in times)
    rates = f"Poise {ours:.0f}, JAX {theirs:.0f} million a second"
    print(f"{name}, {seeds} seeds: {rates}: {ours / theirs:.2f} x")
    return ours, theirs


def peer_seconds(name, seeds, steps):
    os.environ["XLA_FLAGS"] = f"{OWN_FLAGS} {FLAGS}" + ONE_KERNEL * (seeds == 1)
    from jax_peer import learner

    return seconds(learner(name, seeds, steps, INITIAL_VALUES[name]))
