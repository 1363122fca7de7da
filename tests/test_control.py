import json

import control
import numpy as np
import pytest
from test_cartpole import CTMS, GYMNASIUM

import poise

PUBLISHED = {
    "googol": (
        {"lqr_q": (1, 0, 1, 0)},
        [[0, -0.0883167, 0.629317, 0], [0, -0.235655, 27.8285, 0]],
        [0.883167, 2.356553],
        [-5.277984, -0.082986, 0, 5.272653],
        [-1, -2.038134, 30.166177, 5.754804],
    ),
    "ctms": (
        CTMS | {"lqr_q": (5000, 0, 100, 0)},
        [[0, -0.181818, 2.672727, 0], [0, -0.454545, 31.181818, 0]],
        [1.818182, 4.545455],
        [-5.604094, -0.142832, 0, 5.565108],
        [-70.710678, -37.834454, 105.529782, 20.923844],
    ),
}


@pytest.mark.parametrize("name", PUBLISHED)
def test_the_published_models(name):
    settings, rows, inputs, poles, gain = PUBLISHED[name]
    analysis = poise.analyze("cartpole", lqr_r=1, **settings)
    assert analysis.A[[0, 2]].tolist() == [[0, 1, 0, 0], [0, 0, 0, 1]]
    np.testing.assert_allclose(analysis.A[[1, 3]], rows, rtol=2e-6)
    np.testing.assert_allclose(analysis.B, [0, inputs[0], 0, inputs[1]], atol=1e-6)
    np.testing.assert_allclose(analysis.poles, poles, atol=1e-6)
    np.testing.assert_allclose(analysis.gain, gain, atol=1e-6)


def test_the_command_prints_a_minimal_transfer_function(command):
    out = command("analyze cartpole --lqr-q 1,0,1,0 --lqr-r 1").out
    assert "2.356553 s / (s^3 + 0.08831669 s^2 - 27.82853 s - 2.309422)" in out
    assert "e-1" not in out
    facts = json.loads(command("analyze cartpole --lqr-q 1,0,1,0 --json").out)
    assert facts["gain"] == pytest.approx(PUBLISHED["googol"][-1])
    assert facts["poles"][-1] == pytest.approx([5.272653, 0])
    assert (facts["controllable_rank"], facts["observable_ranks"]["angle"]) == (4, 3)


@pytest.mark.parametrize(("inertia", "expected"), [(0.0034, (26.1493, 2.6683)), ("rod", (29.4, 3))])
def test_acceleration_as_the_input(inertia, expected):
    analysis = poise.analyze(input="acceleration", inertia=inertia)
    assert (analysis.A[3, 2], analysis.B[3]) == pytest.approx(expected, abs=5e-5)
    assert (analysis.A[1].tolist(), analysis.B[1]) == ([0, 0, 0, 0], 1)
    for name, poles in {"x": [0, 0], "angle": np.sqrt(expected[0]) * np.array([-1, 1])}.items():
        found = np.sort(analysis.transfer_functions[name].poles().real)
        assert found == pytest.approx(poles, abs=1e-4)


def test_python_control_agrees():
    analysis = poise.analyze(**CTMS)
    system, weights = analysis.system, (np.diag(analysis.lqr_q), analysis.lqr_r)
    assert analysis.gain == pytest.approx(control.lqr(system, *weights)[0][0])
    sampled = control.c2d(system, 0.02)
    assert analysis.discrete_gain == pytest.approx(control.dlqr(sampled, *weights)[0][0])
    responses = [function(1 + 2j) for function in analysis.transfer_functions.values()]
    assert responses == pytest.approx(system(1 + 2j).ravel())


def test_pole_placement():
    analysis, wanted = poise.analyze(), [-8, -8, -2 - 3j, -2 + 3j]
    closed = analysis.A - np.outer(analysis.B, analysis.place(wanted))
    assert np.poly(closed) == pytest.approx(np.poly(wanted))


def test_the_linear_model_agrees_with_the_simulator_for_small_angles():
    analysis = poise.analyze()
    sampled = analysis.model.sampled(0.02)
    closed = sampled.a - np.outer(sampled.b, analysis.discrete_gain)

    def gap(degrees):
        states = poise.evaluate("lqr", angle=degrees, duration=3).responses()[0].states
        linear = [np.linalg.matrix_power(closed, step) @ states[0] for step in range(len(states))]
        return abs(states - linear).max() / abs(states).max()

    assert gap(0.5) < 1e-4 < gap(5) < 1e-2


@pytest.mark.parametrize("rig", [{}, CTMS, GYMNASIUM, {"track_limit": 0.35, "sample_time": 0.005}])
@pytest.mark.parametrize("controller", ["lqr", "pid"])
def test_the_default_tunings_pass(controller, rig):
    (verdict,) = poise.evaluate(controller, **rig).verdicts
    assert (verdict.falls, verdict.endured) == ((), True)
    assert verdict.position < 0.1


def test_an_aggressive_gain_saturates_and_falls():
    tried = poise.evaluate("lqr", lqr_q=(1000, 0, 200, 0))
    assert not tried.verdicts[0].passed
    assert max(abs(response.drives).max() for response in tried.responses()) == 10


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("analyze maze", "not a plant"),
        ("analyze cartpole --lqr-q 1,0", "needs 4 weights"),
        ("analyze cartpole --lqr-q=-1,0,1,0", "none of them negative"),
        ("analyze cartpole --lqr-r 0", "lqr_r cannot be 0"),
        ("analyze cartpole --poles=-1+2j,-1,-2,-3", "conjugate"),
        ("analyze cartpole --poles=a,b", "--poles takes numbers"),
        ("analyze cartpole --input torque", "input cannot be torque"),
        ("analyze cartpole --set epsilon=1", "unknown setting"),
        ("evaluate lqr --start 0,0", "needs 4 numbers"),
        ("evaluate lqr --start 0,0,0,0 --angle 3", "either start"),
        ("evaluate lqr --push 5,30", "too late"),
        ("evaluate lqr --delay -1", "delay cannot be"),
        ("evaluate lqr --change track_limit=1", "unknown plant setting"),
        ("evaluate pid --set lqr_r=2", "unknown setting"),
        ("evaluate lqr --duration 999999", "limited to"),
    ],
)
def test_bad_input(command, line, cause):
    status, out, err = command(line)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err
