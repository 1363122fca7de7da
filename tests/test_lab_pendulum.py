"""The lab's pendulum, in a browser."""

import json
import re

import numpy as np
import pytest
from labs import served

import poise
from poise.lab.messages import Act, Force
from poise.lab.pendulum.room import PendulumRoom
from poise.lab.setups import Link
from poise.lab.shared import Opened

pytestmark = pytest.mark.long

# The leftmost and rightmost pixel of a colour on a cart's picture, and its height.
EXTENT = """([name, colour]) => {
    const canvas = document.getElementById(`cart-${name}`);
    const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d');
    copy.drawImage(canvas, 0, 0);
    const { data, width } = copy.getImageData(0, 0, canvas.width, canvas.height), xs = [], ys = [];
    for (let n = 0; n < data.length / 4; n++) {
        const near = (level, k) => Math.abs(data[4 * n + k] - level) < 9;
        if (data[4 * n + 3] > 60 && colour.every(near)) {
            xs.push(n % width); ys.push(Math.floor(n / width));
        }
    }
    return xs.length && [Math.min(...xs), Math.max(...xs), Math.max(...ys) - Math.min(...ys)];
}"""
STANDING = re.compile("up for [1-9]")
PUSH, POLE, CART = (124, 58, 237), (217, 100, 13), (11, 105, 163)


@pytest.fixture
def tab(tab):
    tab.click("show-pendulum")
    return tab


def test_it_trains_on_the_plant_that_is_shown_and_says_so(tab, command):
    tab.shows("#made-lqr", "Designed for the usual plant.")
    tab.slide(length=2, mass=3)
    tab.shows("#made-lqr", "Designed for the usual plant.")
    tab.click("train")
    assert tab.download() == "unfinished-run.npz"
    tab.shows("#notice", "This run is unfinished")
    assert tab.page.is_disabled("#copy")
    tab.shows("#status-table", STANDING)
    assert tab.command_holds(command)
    assert tab.text("#notice") == ""
    settings = poise.load("run.npz").settings
    assert (settings["half_length"], settings["pole_mass"]) == pytest.approx((0.5, 0.327))
    tab.slide(length=1)
    for name in ("table", "lqr"):
        assert tab.text(f"#made-{name}").endswith(
            "pole length \N{MULTIPLICATION SIGN} 2, pole mass \N{MULTIPLICATION SIGN} 3."
        )
    assert tab.session.pendulum.carts["table"].live.rig.half_length == 0.25
    tab.set(task="rotary")
    assert tab.page.is_disabled("#download")
    tab.set(task="cartpole")  # where its controller has waited
    assert tab.run.finished


def test_the_keys_are_the_carts_wherever_the_focus_is(tab):
    room, keyboard = tab.session.pendulum, tab.page.keyboard
    tab.control("length").focus()
    keyboard.press("ArrowLeft")
    tab.ready()
    assert (room.push, room.setup.length) == (-1, 1)
    tab.control("algo").focus()
    keyboard.down("d")
    tab.ready()
    assert (room.hand, tab.control("algo").input_value()) == (1, "q-learning")
    tab.page.evaluate("dispatchEvent(new Event('blur'))")
    tab.ready()
    assert room.hand == 0
    keyboard.down("a")
    keyboard.down("Control")
    keyboard.up("a")
    keyboard.up("Control")
    tab.ready()
    assert room.hand == 0
    keyboard.down("a")
    tab.page.reload()
    tab.ready()
    assert room.hand == 0


def test_a_push_and_a_longer_pole_are_drawn(tab):
    def extent(colour):
        return tab.page.evaluate(EXTENT, ["lqr", colour])

    def proportion():
        (left, right, _), (*_, height) = extent(CART), extent(POLE)
        return height / (right - left)

    assert not extent(PUSH)
    usual = proportion()
    tab.set(slow=True, strength=0.2)
    tab.slide(length=2)
    assert proportion() == pytest.approx(2 * usual, rel=0.15)
    box = tab.page.locator("#cart-lqr").bounding_box()
    tab.page.mouse.move(box["x"] + 5, box["y"] + 50)
    tab.page.wait_for_function(EXTENT, arg=["lqr", PUSH])  # what a click would do
    assert (extent(PUSH)[1] < extent(CART)[0], tab.session.pendulum.push) == (True, 0)
    tab.page.mouse.click(box["x"] + box["width"] - 5, box["y"] + 50)
    tab.page.mouse.move(0, 0)
    tab.ready()
    assert (extent(PUSH)[0] > extent(CART)[1], tab.session.pendulum.push) == (True, -0.2)


def test_a_swing_up_has_its_own_captions(tab):
    assert "swing" not in tab.text(".stage >> visible=true")
    tab.set(task="swingup")
    tab.shows("#title-lqr", "Energy control")
    tab.shows("#status-lqr", "swinging")
    assert (tab.text("#pendulum-curve-title"), "balance" in tab.text("#remark")) == (
        "Return of each episode",
        False,
    )
    tab.shows("#status-lqr", STANDING)
    assert abs(tab.session.pendulum.carts["lqr"].state[2]) < np.radians(12)


def test_an_opened_twin_has_its_curve_its_label_and_no_sliders(open_tab, command):
    run = poise.train("gym:CartPole-v1", algo="sarsa", preset="textbook", steps=20_000)
    with served(run) as lab, open_tab(lab) as tab:
        assert (tab.text("#title-table"), tab.control("algo").input_value()) == (
            "SARSA, textbook",
            "sarsa",
        )
        steps, _ = tab.page.evaluate("import('./main.js').then(main => main.frame.curve)")
        assert 19_500 < steps[-1] <= 20_000
        assert tab.control("length").count() == 0
        tab.page.evaluate(
            "import('./link.js').then(l => l.send('choose', {name: 'length', value: 2}))"
        )
        tab.shows("#notice", "does not apply")
        tab.set(strength=2)
        assert tab.command_holds(command)


def test_a_long_sample_time_does_not_hang_the_page(open_tab):
    slow = {"sample_time": 0.3, "half_length": 20, "inertia": "rod", "track_limit": 50}
    with served(poise.train("cartpole", algo="lspi", **slow)) as lab, open_tab(lab) as tab:
        tab.shows("#status-lqr", STANDING)


def test_the_real_rigs_sliders_reach_the_plant_and_the_learner(tab):
    tab.slide(delay=0.02, encoder_counts=2400)
    rig = tab.session.pendulum.carts["lqr"].live.rig
    assert (tab.text("#delay-text"), rig.delay, rig.encoder_counts) == ("0.02 s", 0.02, 2400)
    tab.set(algo="lspi")
    tab.click("train")
    tab.shows(
        "#made-table",
        "delay 0.02 s, angle encoder 2400 counts. While it learns, its own plant has no flaws.",
    )
    tab.set(preset="textbook")
    tab.click("train")
    assert tab.text("#made-table").endswith("2400 counts.")


def test_lspi_learns_fall_by_fall(tab):
    tab.set(algo="lspi", preset="textbook")
    tab.click("train")
    tab.page.wait_for_function(
        "() => /episode 1: fell after.*gain is \\(0, 0, 0, 0/s.test(document.body.innerText)"
    )
    tab.shows("#status-table", re.compile(r"episode ([4-9]|\d\d)"))
    learned, lqr = (
        json.loads(f"[{part.split(')')[0]}]") for part in tab.text("#gains").split("(")[1:]
    )
    assert learned == pytest.approx(lqr, rel=0.1)


def test_a_live_gain_is_the_commands_and_a_push_is_a_trials():
    run = poise.train("cartpole", algo="lspi")
    room = PendulumRoom(None, Link(pendulum={"algo": "lspi"}))
    room.handle(Act(do="train"))
    while room.trainee.learning:
        room.tick(0.2)
    assert np.array_equal(room.run(0).q, run.q)
    room, angles = PendulumRoom(Opened(run, True), Link()), []
    for sample in range(100):
        if sample == 25:
            room.handle(Force(do="push", direction=1))
        room.tick(0.02)
        angles.append(room.carts["table"].state[2])
    (trial,) = poise.evaluate(run, angle=2, pushes=[[10, 0.5, 0.1]], duration=2).trials.responses()
    assert angles == pytest.approx(trial.states[1:, 2], abs=1e-9)


def test_a_links_plant_is_named_even_where_no_slider_shows_it():
    def made(**rig):
        return PendulumRoom(None, Link(pendulum={"rig": rig})).frame()["captions"]["lqr"]["made"]

    assert made(cart_mass=2) == "Designed for cart_mass=2."
    assert made(cart_mass=1.096) == "Designed for the usual plant."
