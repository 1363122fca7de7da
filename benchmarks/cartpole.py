"""Updates a second on CartPole-v1: Poise's textbook preset beside tuned JAX, on one core.

python benchmarks/cartpole.py [SEEDS ...]
"""

import sys

from harness import in_turns, seconds

import poise

UPDATES = 64_000_000


def compare(seeds):
    import jax_cartpole

    options = {"preset": "textbook", "seeds": seeds, "steps": UPDATES // seeds, "jobs": 1}
    peer = jax_cartpole.learner(seeds, options["steps"])
    times = in_turns(
        lambda: poise.train("gym:CartPole-v1", **options).seconds, lambda: seconds(peer)
    )
    ours, theirs = (UPDATES / time / 1e6 for time in times)
    print(
        f"{seeds} seeds: Poise {ours:.0f}, JAX {theirs:.0f} million a second: {ours / theirs:.1f} x"
    )


if __name__ == "__main__":
    for count in map(int, sys.argv[1:] or [32]):
        compare(count)
