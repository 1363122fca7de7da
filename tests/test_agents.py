"""A user's own agent."""

import json
import runpy
import shutil
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from spying import RING, spied
from test_engine import memory

import poise

EXAMPLES = Path(__file__).parents[1] / "examples"
SpeedyQ = runpy.run_path(str(EXAMPLES / "speedy_q_learning.py"))["SpeedyQ"]
SHORT = {"preset": "textbook", "steps": 300}


class InTurn(poise.Agent):
    """SARSA that takes each action in turn, with a step size that falls."""

    class Settings(poise.Agent.Settings):
        rate: float = 0.5
        loud: bool = False
        skip: int = 0

    q: poise.Values
    turns: poise.Integers
    discount: float
    rate: float
    loud: bool
    skip: int

    @classmethod
    def memory(cls, settings, spec):
        own = settings.discount, settings.rate, settings.loud, settings.skip
        return cls(spec.table("q"), spec.memory.integers("turns", spec.entries), *own)

    def policy(self, state):
        return self.q.at(state)

    def act(self, values, state, now):
        self.turns[poise.entry(state) + (self.skip < 0) * 99] += 1
        return self.turns[poise.entry(state)] % len(values) + self.skip

    def foresees(self):
        return True

    def update(self, step, now):
        future = step.continues * self.q.of(step.next_state, step.next_action)
        error = step.reward + self.discount * future - self.q.of(step.state, step.action)
        self.q.add(step.state, step.action, self.rate * (1 - now.progress) * error)
        if self.loud:
            print(now.age)


def test_it_is_the_same_compiled_among_other_seeds_or_uncompiled_alone(capsys):
    many = poise.train(RING, algo=InTurn, seeds=3, jobs=1, **SHORT)
    one, steps = spied(poise.train, RING, algo=InTurn, seed=2, steps=300, loud=True)
    assert memory(many.only(2)) == memory(one)
    assert len(capsys.readouterr().out.split()) == 300
    q = np.zeros((5, 3))
    for t, step in enumerate(steps):
        error = step.r + 0.99 * step.goes * q[step.then, step.next_a] - q[step.s, step.a]
        q[step.s, step.a] += 0.5 * (1 - t / 300) * error
        assert step.done or t == 299 or steps[t + 1].a == step.next_a
    assert_allclose(one.q[0], q, atol=1e-12)
    assert one.arrays["turns"].sum() == 300 + one.episodes[0] + (not steps[-1].done)
    for skip, cause in ((3, "not the number of one"), (-1, "index is out of range")):
        with pytest.raises(poise.PoiseError, match=cause):
            poise.train(RING, algo=InTurn, seeds=3, jobs=1, skip=skip, **SHORT)


@pytest.mark.usefixtures("uncompiled")
def test_its_run_opens_whole_without_it_and_goes_on_with_it():
    path = poise.prepare(RING, algo=InTurn, rate=0.3, **SHORT).learn(until=0.5).save()
    bare = poise.load(poise.load(path).save("again.npz"))
    assert (bare.settings["rate"], bare.arrays["turns"].any()) == (0.3, True)
    report = poise.report(bare)
    assert report.tables["summary"].rows[0][0] == "agent:InTurn"
    assert "no pseudocode" in report.said("Methods")[1]
    with pytest.raises(poise.PoiseError, match="pass it again"):
        poise.resume(bare)
    with pytest.raises(poise.PoiseError, match="learned by agent:InTurn"):
        poise.resume(bare, algo=SpeedyQ)
    assert memory(poise.resume(bare, algo=InTurn)) == memory(
        poise.train(RING, algo=InTurn, rate=0.3, **SHORT)
    )


@pytest.mark.usefixtures("uncompiled")
def test_a_file_is_a_learner_for_the_command_and_a_sweep(command):
    Path("plans").mkdir()
    shutil.copy(EXAMPLES / "qv_learning.py", "plans/qv.py")
    line = (
        "train maze --algo plans/qv.py --steps 200 --set beta=0.5 --out qv.npz --uncompiled --json"
    )
    assert json.loads(command(line).out)["settings"]["beta"] == 0.5
    assert "--algo FILE.py" in command("resume qv.npz --steps 300").err
    assert command("resume qv.npz --steps 300 --algo plans/qv.py:QV").status == 0
    assert "the state values' step size" in command("list maze --algo plans/qv.py").out
    Path("plans/s.toml").write_text(
        'task="maze"\nseeds=1\nsteps=50\n[grid]\nalgo=["qv.py","sarsa"]'
    )
    assert [row[1] for row in poise.sweep("plans/s.toml").rows()] == ["algo", "QV", "sarsa"]


def test_a_run_file_cannot_name_a_file_to_run():
    Path("trap.py").write_text("open('sprung', 'w')")
    arrays = dict(np.load(poise.prepare("maze").save()))
    arrays["poise"] = np.bytes_(arrays["poise"].item().replace(b'"q-learning"', b'"trap.py"'))
    np.savez("trap.npz", **arrays)
    with pytest.raises(poise.PoiseError, match="damaged"):
        poise.load("trap.npz")
    assert not Path("sprung").exists()


def test_a_preset_chooses_the_inherited_settings_and_not_the_declared_ones():
    class Own(poise.ValueAgent):
        class Settings(poise.ValueSettings):
            epsilon: float = 0.7

        def update(self, step, now):
            pass

    settings = poise.prepare(RING, algo=Own).settings
    assert (settings["epsilon"], settings["discount"]) == (
        0.7,
        poise.prepare(RING).settings["discount"],
    )


def test_speedy_q_is_the_papers_update():
    run, steps = spied(poise.train, RING, algo=SpeedyQ, steps=1400, epsilon=1, gamma=0.9)
    q, before = np.zeros((2, 5, 3))
    for k in range(3):
        fresh = q.copy()
        for pair in np.ndindex(4, 3):
            own = [step for step in steps[450 * k : 450 * (k + 1)] if (step.s, step.a) == pair]
            new, old = (
                np.mean([s.r + 0.9 * s.goes * t[s.then].max() for s in own]) for t in (q, before)
            )
            fresh[pair] += (old - q[pair]) / (k + 1) + k / (k + 1) * (new - old)
        q, before = fresh, q
    assert_allclose(run.q[0], q, atol=1e-12)


@pytest.mark.parametrize("name", ["speedy_q_learning.py", "qv_learning.py"])
def test_an_example_is_short_and_public(name):
    text = (EXAMPLES / name).read_text()
    assert len(text.splitlines()) < 40
    assert [line for line in text.splitlines() if "import " in line] == ["import poise"]


class Idle(poise.ValueAgent):
    def update(self, step, now):
        pass


def decay(self, step, now):
    self.discount *= 0.99


class Tally(Idle):
    counts: poise.Floats

    @classmethod
    def memory(cls, settings, spec):
        return cls(settings.behaviour(spec), settings.discount, np.zeros(1))


class Overreaching(poise.ValueAgent):
    def update(self, step, now):
        state = poise.state_of(poise.entry(step.state))
        self.behaviour.q.add(state, step.action + 4 * (now.episode > 0), 1.0)


def test_an_action_that_a_table_lacks_is_never_written():
    run = poise.prepare("maze", algo=Overreaching, preset="textbook", steps=99, max_steps=5)
    with pytest.raises(poise.PoiseError, match="out of range in your own code"):
        run.learn()
    assert run.q.sum() == 5


def variant(**members):
    return type(Idle)("Variant", (Idle,), members)


@pytest.mark.parametrize(
    ("algo", "cause"),
    [
        (poise.ValueAgent, "needs a method update"),
        (Idle(None, 0.9), "the class itself"),
        (variant(Settings=dict), "must be a subclass"),
        (variant(memory=classmethod(lambda *_: None)), "must return a new Variant"),
        (variant(memory=classmethod(lambda cls, *_: cls(None, 1))), "must make the run's table"),
        (variant(memory=classmethod(lambda cls, *_: cls())), "memory fails with TypeError"),
        (variant(policy=lambda self, state: (0.0,) * 99), "gives 99 values, for 50 actions"),
        (variant(act=lambda *_: 49), "illegal action"),
        (variant(update=lambda self, step: 0), r"must take \(self, step, now\)"),
        (variant(update=lambda self, step, now: step.next_action), "needs a method foresees"),
        (variant(update=lambda *_: np.random.default_rng()), "must draw from `now`"),
        (variant(update=decay), "sets discount"),
        (Tally, "all seeds would share Tally.counts"),
        (
            variant(
                Settings=type(
                    "S", (poise.ValueSettings,), {"__annotations__": {"steps": int}, "steps": 1}
                )
            ),
            "name is taken",
        ),
    ],
)
def test_a_mistake_in_an_agent_gets_its_cause(algo, cause):
    with pytest.raises(poise.PoiseError, match=cause):
        poise.train("gambler", algo=algo, steps=50, compiled=False)
