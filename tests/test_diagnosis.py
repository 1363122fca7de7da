import json
from pathlib import Path

import pytest

import poise

CORRIDOR = poise.Maze("S" + "." * 28 + "G")


@pytest.mark.parametrize(
    ("task", "options", "cause", "lever"),
    [
        ("maze", {"max_steps": 5}, "out of reach", "max_steps"),
        (CORRIDOR, {"preset": "textbook"}, "never found", "random_starts"),
        ("maze", {"preset": "textbook", "epsilon": 0, "seeds": 8}, "gone too early", "epsilon"),
        ("cartpole", {"bins": (50,) * 4, "steps": 10_000}, "hardly visited", "bins"),
        (
            "gym:MountainCar-v0",
            {"ranges": (0.1, 0.07), "steps": 10_000, "random_first_action": True},
            "never found",
            "steps",
        ),
        ("cartpole", {"ranges": (2.4, 3, 0.001, 0.01), "steps": 10_000}, "saturated", "ranges"),
        (
            "maze",
            {"algo": "sarsa", "epsilon": 1, "trace_decay": 1, "discount": 1, "episode_steps": 500},
            "diverged",
            "step_size",
        ),
    ],
)
def test_the_cause_and_the_setting_are_named(task, options, cause, lever):
    findings = poise.evaluate(poise.train(task, **options)).diagnosis
    assert any(cause in finding and lever in finding for finding in findings)


def test_a_good_run_gets_no_advice(balanced):
    assert poise.evaluate(balanced).diagnosis == poise.evaluate(poise.train("maze")).diagnosis == []


def test_a_goal_that_is_all_but_out_of_reach_is_said_before_training(command):
    Path("map.txt").write_text("S.........G")
    _, out, err = command("train map.txt --set slip=0.5 --set max_steps=10 --steps 100 --json")
    assert f"at best {100 * 0.5**10:.3g}% of episodes" in err
    assert json.loads(out)["optimum"]["return"] == pytest.approx(100 * 0.5**10)
