"""What the default recipes achieve, on all cores, from seeds that had no part in tuning them."""

import gymnasium
import numpy as np

import poise
from poise.domains.gym.table import TAXI
from poise.evaluation.robustness import margins

FIRST_SEED = 70_000
RIG = ("cart_mass", "pole_mass", "half_length", "friction", "inertia")
RIGS = {
    "Googol": (),
    "CTMS": (0.5, 0.2, 0.3, 0.1, 0.006),
    "Gymnasium's": (1.0, 0.1, 0.5, 0.0, "rod"),
    "light and long": (0.6, 0.17, 0.45, 0.05, "rod"),
    "in between": (0.8, 0.14, 0.35, 0.07, "rod"),
}


def judge(label, task, algo, seeds, **settings):
    run = poise.train(task, algo=algo, seeds=seeds, seed=FIRST_SEED, **settings)
    verdicts = (result := poise.evaluate(run)).verdicts
    passed = [verdict for verdict in verdicts if verdict.passed]
    line = f"{label}, {algo}: {len(passed)} of {seeds} pass, "
    line += f"{sum(verdict.endured for verdict in verdicts)} endure, "
    line += f"at most {max(len(verdict.falls) for verdict in verdicts)} falls a seed"
    if passed:
        position, angle = np.max([(verdict.position, verdict.angle) for verdict in passed], axis=0)
        line += f", and the worst settles to {position:.3f} and {angle:.2f} degrees"
        force, cost = np.max([(v.force_at_rest, v.cost_ratio or np.nan) for v in passed], axis=0)
        line += f" with an input of {force:.2f}, at a cost ratio of {cost:.2f}"
    if task == "swingup":
        times = (m.angle.settling_time for verdict in passed for m in verdict.measures)
        line += f", up within {max(times):.2f} s"
    print(f"{line}; {run.experience.max():,.1f} s of experience a seed, {run.seconds:.1f} s")
    return result


def cartpole():
    for name, numbers in RIGS.items():
        for algo in ("q-learning", "sarsa"):
            judge(name, "cartpole", algo, 32, **dict(zip(RIG, numbers, strict=False)))
    for algo, seeds in (("q-iteration", 1), ("learned-model", 16), ("actor-critic", 16)):
        judge("Googol", "cartpole", algo, seeds)
    judge("Googol, textbook", "cartpole", "q-learning", 32, preset="textbook")

    plant = dict(zip(RIG, RIGS["Gymnasium's"], strict=True)) | {"integrator": "euler"}
    options = {"algo": "actor-critic", "preset": "textbook", "seeds": 100, "seed": FIRST_SEED}
    run = poise.train("cartpole", **options, **plant)
    trials = np.array([run.first_unbroken(index) or np.inf for index in range(100)])
    print(f"textbook actor-critic: median trial {np.median(trials)}; {sum(trials > 1e9)} never")


def plants():
    for algo in ("q-learning", "sarsa"):
        judge("rotary", "rotary", algo, 16)
    judge("swingup", "swingup", "q-learning", 16)
    judge("double", "double", "q-learning", 8)
    for algo in ("q-learning", "sarsa"):
        judge("short and fast", "cartpole", algo, 16, track_limit=0.35, sample_time=0.005)
    for plant in ("rotary", "swingup", "double"):
        judge(plant, plant, "q-iteration", 1)


def real_return(name, policy):
    """The mean of 100 episodes in Gymnasium's own environment."""
    env, total = gymnasium.make(name), 0.0
    for episode in range(100):
        state, over = env.reset(seed=episode)[0], False
        while not over:
            state, reward, ended, cut, _ = env.step(policy(state))
            total, over = total + reward, ended or cut
    return total / 100


def gym():
    for name in ("FrozenLake-v1", "FrozenLake8x8-v1", TAXI, "CliffWalking-v1"):
        run = poise.train(f"gym:{name}", seeds=32, seed=FIRST_SEED)
        worst = min(score.returns for score in poise.evaluate(run).scores)
        best = poise.solve(f"gym:{name}").best_return
        print(f"{name}: the worst of 32 seeds has {worst:.4f} of {best:.4f}; {run.seconds:.1f} s")
    for name in ("CartPole-v1", "MountainCar-v0"):
        run = poise.train(f"gym:{name}", seeds=32, seed=FIRST_SEED)
        returns = [real_return(name, run.policy(index)) for index in range(32)]
        print(f"{name}: mean {np.mean(returns):.1f}, worst {min(returns):.1f}; {run.seconds:.1f} s")


def random_rig(number):
    uniform = np.random.default_rng([FIRST_SEED, number]).uniform
    mass = uniform(0.2, 5)
    return {
        "cart_mass": mass,
        "pole_mass": mass * uniform(0.05, 0.4),
        "half_length": uniform(0.08, 0.6),
        "inertia": "rod",
        "track_limit": uniform(0.25, 2.4),
        "force_limit": mass * uniform(4, 25),
        "friction": mass * uniform(0, 3),
        "sample_time": uniform(0.005, 0.02),
    }


def rigs():
    """Cart-poles drawn at random. A trial counts if LQR passes it."""
    faults = []
    for number in range(20):
        run = poise.train("cartpole", seeds=4, seed=FIRST_SEED, **random_rig(number))
        faults.append([verdict.faults for verdict in poise.evaluate(run).verdicts])
        if any(faults[-1]):
            print(random_rig(number), faults[-1])
    print(f"{sum(not any(each) for each in faults)} of 20 rigs pass on all 4 seeds")


def calm():
    """What the calm law costs in the largest lean and push that the same tables survive."""
    for algo in ("q-learning", "sarsa"):
        for on in (True, False):
            run = poise.train("cartpole", algo=algo, seeds=32, seed=FIRST_SEED, calm=on)
            found = [margins(bench) for bench in poise.evaluate(run).trials.benches]
            angle, push = (np.median([each[key] for each in found]) for key in ("angle", "push"))
            print(f"{algo}, calm={on}: medians of {angle:.1f} degrees and {push:.1f} N")


def little():
    """The learners that need only seconds of the plant's time."""
    for plant, seeds in (("cartpole", 16), ("rotary", 8), ("double", 8)):
        result = judge(plant, plant, "lspi", seeds)
        gains = np.array([result.run.gain(index) for index in range(seeds)])
        print(f"  the worst entry of a gain is off by {abs(gains / result.lqr_gain - 1).max():.3%}")
    other = {"cart_mass": 1.5, "pole_mass": 0.33, "half_length": 0.31, "inertia": "rod"}
    other |= {"friction": 0.7, "force_limit": 17, "track_limit": 1.9}
    noisy = {"reading_noise": (0.001, 0.02, 0.002, 0.05)}
    for label, settings in (("swingup", {}), ("another rig", other), ("with noise", noisy)):
        judge(label, "swingup", "learned-model", 8, **settings)
