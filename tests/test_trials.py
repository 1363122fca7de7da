import json

import numpy as np
import pytest

import poise
from poise.domains.balance.trial import Trial
from poise.evaluation.measures import measure
from poise.evaluation.robustness import margins
from poise.evaluation.simulation import Response

IDLE = {"position_pid": (0, 0, 0), "angle_pid": (0, 0, 0)}


def test_the_measures_of_a_damped_swing():
    time = np.arange(20_001) / 1000
    states = np.outer(np.exp(-time) * np.cos(2 * time), [1, 0, np.radians(10), 0])
    response = Response(
        Trial("swing", ()), time, states, 3 * np.sign(states[:, 0]), 0 * time, False
    )
    measures = measure(poise.CartPole().rig, response)
    lowest = (np.pi - np.arctan(0.5)) / 2
    assert measures.position.overshoot == pytest.approx(-np.exp(-lowest) * np.cos(2 * lowest), 1e-5)
    assert measures.position.rms == pytest.approx(np.sqrt(0.3 / 20), rel=0.01)
    settled = measures.position.settling_time
    assert lowest < settled < np.pi
    assert np.exp(-settled) * np.cos(2 * settled) == pytest.approx(-0.2, abs=1e-3)
    assert measures.angle.overshoot == pytest.approx(10 * measures.position.overshoot)
    assert (measures.angle.settling_time, measures.effort) == (settled, 3)


@pytest.mark.parametrize("push", [(0.001, 0.1, 0.1), (0.002, 0.113, 0.05)])
def test_a_push_gives_its_impulse(push):
    tried = poise.evaluate("pid", pushes=[push], duration=0.3, friction=0, **IDLE)
    _, velocity, _, spin = tried.responses()[0].states[-1]
    assert 1.205 * velocity - 0.109 * 0.25 * spin == pytest.approx(1e-4)


def test_a_delay_shifts_what_the_controller_sees():
    tried = poise.evaluate("lqr", angle=2, delay=0.03)
    (response,), gain = tried.responses(), np.array(tried.benches[0].controller.gain)
    halfway = (response.states[:-2] + response.states[1:-1]) / 2
    np.testing.assert_allclose(response.drives[2:], -halfway @ gain, atol=1e-12)
    assert not poise.evaluate("lqr", angle=2, delay=0.2).verdicts[0].passed


def test_noise_has_its_size_in_degrees():
    tried = poise.evaluate("lqr", angle=0, noise=(0, 0, 0.5, 0), duration=200)
    (response,), gain = tried.responses(), np.array(tried.benches[0].controller.gain)
    errors = (-response.drives - response.states @ gain) / gain[2]
    assert np.degrees(errors.std()) == pytest.approx(0.5, rel=0.03)


def test_a_change_reaches_the_plant_and_not_the_design():
    usual, changed = poise.evaluate("lqr"), poise.evaluate("lqr", change={"cart_mass": 6})
    assert changed.benches[0].controller == usual.benches[0].controller
    assert len(changed.verdicts[0].falls) > 10


def test_a_margin_is_where_falls_begin():
    push = margins(poise.evaluate("lqr").benches[0])["push"]
    assert poise.evaluate("lqr", angle=0.5, pushes=[push]).verdicts[0].passed
    assert not poise.evaluate("lqr", angle=0.5, pushes=[push + 1]).verdicts[0].passed


def test_a_run_takes_the_same_options(command, balanced):
    balanced.save("run.npz")
    line = "evaluate run.npz --start=-1,0,5,0 --push 5,2 --push=-5,4,0.2 --duration 8 --json"
    facts = json.loads(command(line).out)
    for verdict in (facts["runs"][0]["trials"], facts["lqr"]):
        (measures,) = verdict["measures"]
        assert measures["fell_at"] is None
        assert measures["position"]["peak"] >= 1
    assert "LQR passes all 14" in command("evaluate run.npz").out


def test_plain_numbers_are_one_push_as_on_the_command_line():
    (one,) = poise.evaluate("lqr", pushes=(4, 2, 0.1)).responses()
    assert one.time[one.pushes != 0] == pytest.approx(np.arange(2, 2.09, 0.02))
    assert one.pushes.max() == 4


def test_a_start_that_has_fallen_already_is_refused():
    with pytest.raises(poise.PoiseError, match="past the rig's limits"):
        poise.evaluate("lqr", angle=13)
    assert poise.evaluate("lqr", angle=13, angle_limit=30).verdicts
