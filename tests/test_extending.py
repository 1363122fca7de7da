import re
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

import poise
from poise.agents.monte_carlo import MonteCarlo
from poise.api.registry import METHODS
from poise.compile import largest
from poise.engine.method import Method


class Damped(NamedTuple):
    share: float

    def worth(self, outlook):
        return self.share * largest(outlook.values)

    def on_policy(self):
        return False


class Linear(NamedTuple):
    falling: float

    def rates(self, state, force):
        return state[1], force, state[3], self.falling * state[2] + 2.5 * force


def test_an_own_rule_is_compiled_and_must_be_passed_again():
    options = {"preset": "textbook", "seeds": 3, "episodes": 50}
    own = poise.train("maze", algo=Damped(0.5), discount=1, out="run.npz", **options)
    assert np.array_equal(own.q, poise.train("maze", discount=0.5, **options).q)
    assert np.array_equal(poise.load("run.npz").q, own.q)
    with pytest.raises(poise.PoiseError, match="pass it again"):
        poise.resume("run.npz", episodes=60)
    with pytest.raises(poise.PoiseError, match="was learned by"):
        poise.resume("run.npz", algo=Damped(0.9))
    assert set(poise.resume("run.npz", algo=Damped(0.5), episodes=60).episodes) == {60}


@pytest.mark.long
def test_an_own_plant_is_learned_analysed_and_reported():
    rig = poise.Balance(Linear(20.0))
    assert poise.analyze(rig, falling=25).poles.real.max() == pytest.approx(5)
    path = poise.train(rig, algo="q-iteration", falling=25).save()
    with pytest.raises(poise.PoiseError, match="pass it again"):
        poise.evaluate(path)
    run = poise.load(path, task=rig)
    assert run.task.rig.plant == Linear(25)
    assert poise.report(run).tables["summary"].rows[0][:3] == ["q-iteration", 1, 1]


class Misspelt(NamedTuple):
    def worth(self, outlook):
        return max(outlook.vaules)

    def on_policy(self):
        return False


class Uncompilable(NamedTuple):
    def rates(self, state, force):
        return state[1], force, state[3], float(str(state[2])[:9])


class Careless(NamedTuple):
    length: float = 1.0

    def rates(self, state, force):
        return state[1], force, state[3], state[2] / self.lenght


@pytest.mark.parametrize(
    ("use", "cause", "code"),
    [
        (lambda: poise.train("maze", algo=Misspelt()), "vaules", "max(outlook.vaules)"),
        (lambda: poise.Balance(Careless()), "no attribute 'lenght'", "self.lenght"),
        (lambda: poise.train(poise.Balance(Uncompilable()), algo="q-iteration"), "compile", "str("),
    ],
)
def test_a_fault_in_an_own_part_gets_one_line_with_the_users_own(use, cause, code):
    with pytest.raises(poise.PoiseError) as raised:
        use()
    said, line = str(raised.value).split("; in test_extending.py, line ")
    number, shown = line.split(": ", 1)
    assert cause in said
    assert code in shown == Path(__file__).read_text().splitlines()[int(number) - 1].strip()


class Lopsided(NamedTuple):
    def rates(self, state, force):
        return state[1], force, state[3], 20 * state[2] + (2.5 if force > 0 else 1.5) * force


def test_only_a_symmetric_plant_is_mirrored():
    assert poise.prepare(poise.Balance(Linear(20.0))).settings["mirror"]
    assert not poise.prepare(poise.Balance(Lopsided())).settings["mirror"]
    with pytest.raises(poise.PoiseError, match="symmetric"):
        poise.prepare(poise.Balance(Lopsided()), mirror=True)


@pytest.mark.usefixtures("uncompiled")
def test_a_learner_is_one_file_and_one_line(monkeypatch, command):
    docs = Path(__file__).parents[1] / "docs"
    agent = re.search(
        r"```python\n(.*?)```", (docs / "tutorials/learner.md").read_text("utf-8"), re.S
    )[1]
    line = re.search(r"LEARNER = .*", (docs / "architecture.md").read_text("utf-8"))[0]
    body = f"{agent.rstrip()}\n        return changed(moves(error, 1.0))\n{line}"
    Path("hysteretic.py").write_text(f"from poise.agents.agent import *\n{body}")
    monkeypatch.syspath_prepend(".")
    monkeypatch.setitem(METHODS, "hysteretic", Method.of(import_module("hysteretic").LEARNER))
    assert (
        "the treasure in 6 steps" in command("train maze --algo hysteretic --set patience=2000").out
    )
    options = {"preset": "textbook", "steps": 5000, "slip": 0.2}
    trusting = poise.train("maze", algo="hysteretic", doubt=0, **options)
    assert np.array_equal(trusting.q, poise.train("maze", **options).q)


def test_a_mistake_in_a_learners_file_gives_its_line(monkeypatch, command):
    monkeypatch.setattr(MonteCarlo, "look_back", None)
    status, _, err = command("train gym:MountainCar-v0 --algo monte-carlo --set tilings=3")
    assert status == 2
    assert re.search(r"error: .*'look_back'.*monte_carlo.py, line \d+: return changed", err)
