"""Any plant with one input."""

import subprocess
import sys
from math import inf, sin
from pathlib import Path

import control
import numpy as np
import pytest
from numpy.testing import assert_allclose

import poise

A, B = [[0, 1, 0], [20, 0, 2], [0, 0, -30]], [[0], [0], [30]]
SYSTEM = control.ss(A, B, np.eye(3), 0, states=["lean", "spin", "current"], inputs=["volts"])
SHAPE = {"limits": [0.3, inf, inf], "input_limit": 12, "sample_time": 0.01}


def rates(state, volts):
    lean, spin, current = state
    return spin, 20 * sin(lean) + 2 * current, 30 * (volts - current)


@pytest.fixture(scope="module")
def run():
    return poise.train(poise.Balance(SYSTEM, units=["rad", "rad/s", "A", "V"], **SHAPE), seeds=2)


@pytest.mark.parametrize(
    "plant",
    [
        SYSTEM,
        control.c2d(SYSTEM, 0.01),
        control.nlsys(lambda t, x, u, p: rates(x, u[0]), states=3, inputs=1),
        rates,
        lambda state, volts: np.array(A) @ state + np.ravel(B) * volts,
    ],
)
def test_every_form_of_a_plant_has_the_same_model_and_motion(plant):
    rig = poise.Balance(plant, **SHAPE)
    analysis, sampled = poise.analyze(rig), control.c2d(SYSTEM, 0.01)
    assert_allclose(analysis.A, A, atol=1e-6)
    assert_allclose(np.ravel(analysis.B), np.ravel(B), atol=1e-6)
    state = 0.001, 0.01, 0.1
    expected = sampled.A @ state + sampled.B[:, 0] * 0.2
    assert_allclose(rig.rig.motion.advance(state, 0.2), expected, rtol=1e-3)


@pytest.mark.long
def test_it_is_balanced_with_no_settings_and_in_its_own_words(run, command):
    assert run.settings["algo"] == "lspi"
    result = poise.evaluate(run)
    assert all(verdict.passed and not verdict.restless for verdict in result.verdicts)
    run.save("own.npz")  # a linear system needs no code to come back
    out = command("evaluate own.npz").out
    page = poise.report("own.npz", out="own.html")
    poise.export("own.npz", out="own.h")
    assert page.figures
    for text in (out, Path("own.html").read_text("utf-8"), Path("own.h").read_text()):
        assert "lean (rad)" in text or "lean settles" in text
        assert not any(f" {word} " in text for word in ("cart", "pole", "upright", "track"))


def test_its_trials_are_sized_so_that_lqr_keeps_within_every_limit(run):
    responses = poise.evaluate("lqr", task=run.task).responses()
    assert len(responses) == 6
    assert all(abs(each.drives).max() < 12 for each in responses)
    assert max(abs(each.states[:, 0]).max() for each in responses) >= 0.15


@pytest.mark.long
def test_a_table_holds_a_small_plant():
    system = control.ss([[0, 1], [9.8, 0]], [[0], [1]], np.eye(2), 0)
    run = poise.train(poise.Balance(system, limits=[0.4, inf], input_limit=8), algo="q-learning")
    (verdict,) = poise.evaluate(run).verdicts
    assert verdict.passed
    assert verdict.force_at_rest < 0.08


def test_a_plant_compiles_while_its_module_is_being_imported():
    plant = "lambda z, u: (z[0] + u,), limits=[1], input_limit=3"
    Path("mine.py").write_text(f"import poise\nrig = poise.Balance({plant})")
    program = "import mine; assert not mine.rig.facts.serial"
    subprocess.run([sys.executable, "-c", program], check=True, timeout=120)


@pytest.mark.parametrize(
    ("plant", "changes", "cause"),
    [
        (rates, {"limits": None}, "needs limits"),
        (rates, {"limits": [inf] * 3}, "All but one"),
        (rates, {"limits": [1] * 17}, "1 to 16"),
        (rates, {"limits": [1, 1]}, "fails with ValueError"),
        (rates, {"input_limit": None}, "input_limit"),
        (rates, {"names": ["a", "a", "b"]}, "must all differ"),
        (rates, {"units": "rad"}, "units needs 3"),
        (lambda z, u: (z[1], 9.8, u), {}, "from the operating point"),
        (lambda z, u: (z[1], u), {}, "2 rates, for 3 states"),
        (control.tf(1, [1, 0, -1]), {}, "transfer function"),
        (control.ss(A, np.ones((3, 2)), np.eye(3), 0), {}, "2 inputs"),
        (control.c2d(SYSTEM, 0.5), {}, "must be the sample_time"),
    ],
)
def test_a_plant_that_cannot_be_is_refused_with_its_cause(plant, changes, cause):
    with pytest.raises(poise.PoiseError, match=cause):
        poise.Balance(plant, **SHAPE | changes)


def test_a_plant_of_unlike_scales_keeps_its_small_slopes():
    system = control.ss([[0, 1e-6], [9e6, 0]], [[0], [1]], [[1, 0]], 0)
    rig = poise.Balance(system, limits=[1e-6, 3], input_limit=20)
    assert poise.analyze(rig, lqr_q=np.diag([1, 2])).poles == pytest.approx([-3, 3])


def test_a_plant_that_no_input_steers_has_poles_but_no_lqr_and_no_export():
    rig = poise.Balance(control.ss(1, 0, 1, 0), limits=[1], input_limit=1)
    facts = poise.analyze(rig).as_dict()
    assert (facts["poles"], facts["controllable_rank"], facts["gain"]) == ([[1, 0]], 0, None)
    result = poise.evaluate(run := poise.train(rig))
    assert result.lqr is None
    assert "showed no gain" in result.diagnosis[0]
    with pytest.raises(poise.PoiseError, match="not exported"):
        poise.export(run, out="none.h")


def test_a_run_knows_its_plant_again(caplog):
    def rig(growth):
        return poise.Balance(lambda z, u: np.array([growth * z[0] + u]), limits=[1], input_limit=9)

    run = poise.train(rig(2), steps=50, out="own.npz")
    assert "showed no gain" not in " ".join(poise.evaluate(run, trials=False).diagnosis)
    assert poise.load("own.npz", task=rig(2)).gain() == run.gain()
    with pytest.raises(poise.PoiseError, match="another plant"):
        poise.load("own.npz", task=rig(3))
    assert "falls faster" not in caplog.text
    poise.prepare(rig(100))
    assert "falls faster" in caplog.text
