"""Learning, on one core: beside JAX and PPO, and each learner and table beside Q-learning."""

from harness import in_turns, seconds  # isort: skip

import poise

UPDATES = 64_000_000
SMALL, LARGE = poise.Maze(slip=0.1), poise.Maze(poise.generate(201, 201, 1, 0.1), slip=0.1)


def jax():
    import jax_peer

    for name, world in jax_peer.WORLDS.items():
        rates = [jax_duel(jax_peer, name, world, seeds) for seeds in (1, 32, 256, 1024)]
        ours, theirs = map(max, zip(*rates, strict=True))
        print(f"{name}, each one's best: {ours / theirs:.2f} x")


def jax_duel(jax_peer, name, world, seeds):
    steps = max(UPDATES // max(seeds, 2), 500_000 if seeds < 1024 else 250_000)
    options = {
        "preset": "textbook",
        "seeds": seeds,
        "steps": steps,
        "initial_value": world.initial_value,
    }
    peer = jax_peer.learner(name, seeds, steps)
    times = in_turns(
        lambda: poise.train(f"gym:{name}", **options).seconds, lambda: seconds(peer), rounds=3
    )
    ours, theirs = (seeds * steps / time / 1e6 for time in times)
    print(
        f"{name}, {seeds} seeds: Poise {ours:.0f}, JAX {theirs:.0f} million a second: "
        f"{ours / theirs:.2f} x"
    )
    return ours, theirs


def ppo():
    import ppo_peer

    def ours():
        run = poise.train("gym:CartPole-v1", seed=next(seeds))
        assert ppo_peer.score(lambda states: list(map(run.policy(0), states))) >= 475
        return run.seconds

    seeds = iter(range(100))
    times = in_turns(ours, lambda: ppo_peer.seconds_to_pass(next(seeds)), rounds=3)
    print("to 475 on CartPole-v1: Poise {:.3f} s, PPO {:.2f} s".format(*times))


def nanoseconds(task, updates_a_step=1, **options):
    """For each table update."""
    run = poise.train(task, seeds=32, **options)
    return 1e9 * run.seconds / run.steps.sum() / updates_a_step


def learners():
    # The most that a step can update: planning steps; their predecessors; two kept traces.
    updates = {"dyna-q": 6, "prioritized-sweeping": 6, "actor-critic": 2}
    for algo in poise.catalogue()["learners"]:
        if algo not in ("q-iteration", "learned-model"):
            plain = {"actor_decay": 0, "critic_decay": 0} if algo == "actor-critic" else {}
            options = {
                "algo": algo,
                "steps": 200_000,
                "preset": "textbook",
                "max_steps": 500,
                **plain,
            }
            times = (nanoseconds(task, updates.get(algo, 1), **options) for task in (SMALL, LARGE))
            print(
                "{}: {:.1f} and {:.1f} ns an update, on a small and a large map".format(
                    algo, *times
                )
            )
    run = poise.train("cartpole", algo="q-iteration")
    print(f"q-iteration: {1e9 * run.seconds / run.steps[0]:.1f} ns an update")
    run = poise.train("cartpole", algo="learned-model")
    print(f"learned-model: {run.seconds:.2f} s a seed")


def tables():
    for table in ("cells", "grid", "tiles"):
        options = {"preset": "textbook", "table": table, "steps": 300_000}
        times = (nanoseconds("gym:CartPole-v1", bins=(bins,) * 4, **options) for bins in (6, 20))
        print("{}: {:.1f} and {:.1f} ns a step, with 6 and 20 bins an axis".format(table, *times))
    print(f"the cartpole recipe: {1e3 / nanoseconds('cartpole'):.1f} million steps a second")
