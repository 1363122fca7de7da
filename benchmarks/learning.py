"""Learning, on one core: each learner and table beside Q-learning."""

import harness  # noqa: F401 (it keeps to one core)  # isort: skip

import poise

SMALL, LARGE = poise.Maze(slip=0.1), poise.Maze(poise.generate(201, 201, 1, 0.1), slip=0.1)
ONE_UPDATE = "q-learning", "sarsa", "expected-sarsa", "double-q", "monte-carlo"
# Settings under which the table updates of a step are known, and their number. Prioritized
# sweeping's depend on its queue, so it is timed on the one that follows a real step.
COUNTED = {
    "dyna-q": ({"planning_steps": 5}, 6),
    "prioritized-sweeping": ({"planning_steps": 0}, 1),
    "actor-critic": ({"actor_decay": 0, "critic_decay": 0}, 2),
}


def nanoseconds(task, **options):
    """For each step."""
    run = poise.train(task, seeds=32, **options)
    return 1e9 * run.seconds / run.steps.sum()


def learners():
    for algo in (*ONE_UPDATE, *COUNTED):
        own, updates = COUNTED.get(algo, ({}, 1))
        options = {"algo": algo, "preset": "textbook", "steps": 10**6, "max_steps": 2000}
        if algo != "actor-critic":
            options["initial_value"] = 1.0  # so that the agent roams the whole map
        small, large = (nanoseconds(task, **options, **own) / updates for task in (SMALL, LARGE))
        print(f"{algo}: {small:.1f} and {large:.1f} ns an update, on a small and a large map")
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
