"""The default recipe for a finite task. It knows the table's size and the largest reward."""

from typing import Any

ON_POLICY = ("sarsa", "expected-sarsa", "monte-carlo")
MODEL_BASED = ("dyna-q", "prioritized-sweeping")
MOST_STEPS = 2 * 10**9


def recipe(algo: str, slots: int, best_reward: float, certain: bool) -> dict[str, Any]:
    """An optimistic table, and a step size that falls to nothing unless outcomes are certain."""
    steps = min(max(5_000_000, 1000 * slots), MOST_STEPS)
    settings: dict[str, Any] = {
        "discount": 0.996,
        "initial_value": max(0.0, best_reward),
        "epsilon": 0.3,
        "epsilon_schedule": "linear",
        "epsilon_end": 0.1,
        "step_size": 0.1,
        "step_size_schedule": "quadratic",
        "actor_rate": 1.0,
        "steps": steps // 8 if algo in MODEL_BASED else steps,
    }
    if algo == "monte-carlo":  # whole returns are noisy
        return settings | {"discount": 0.98, "step_size": 0.01, "epsilon_end": 0.0}
    if algo in ON_POLICY:  # these value their own exploring, so it must fade
        return settings | {"epsilon": 0.15, "epsilon_end": 0.0, "random_first_action": True}
    return settings | ({"step_size": 1.0, "step_size_schedule": "constant"} if certain else {})
