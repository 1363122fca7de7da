"""The lab as a whole: its server, the runs that it opens, and its layout in two browsers."""

import http.client
import json
import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import psutil
import pytest
from browser import Chromium, Firefox
from labs import CELLS
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

import poise
from poise.lab.session import Session, opening
from poise.lab.setups import Link

pytestmark = pytest.mark.long

# The parts of a page that stick out of their cards, or lie on one another.
CLASHES = """(() => {
    const parts = [...document.querySelectorAll(
        'button, select, canvas, h1, h2, p, code, label, figcaption')].filter(e => e.offsetWidth);
    const box = e => e.getBoundingClientRect(), name = e => e.id || e.outerHTML.slice(0, 60);
    const inside = (a, b) => a.left > b.left - 1 && a.right < b.right + 1
        && a.top > b.top - 1 && a.bottom < b.bottom + 1;
    const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
        && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
    const home = e => e.closest('.card, header, footer');
    return parts.filter(a => box(a).right > innerWidth || !inside(box(a), box(home(a)))
        || (a.matches('canvas') && box(a).height < 50)
        || parts.some(b => home(a) == home(b) && !a.contains(b) && !b.contains(a)
            && meet(box(a), box(b)))).map(name);
})()"""


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """The server's process, and its host and port."""
    line = [sys.executable, "-m", "poise", "lab", "--no-browser"]
    folder = tmp_path_factory.mktemp("lab")
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True, cwd=folder) as server:
        yield server, re.search(r"http://(127.0.0.1:\d+)", server.stdout.readline())[1]
        server.kill()
    assert not list(folder.iterdir())


@pytest.mark.parametrize("kind", [Chromium, Firefox])
def test_the_main_flows_at_every_width(lab, kind):
    def until(script):
        deadline = time.monotonic() + 90
        while not browser.evaluate(f"document.body.dataset.state == 'ready' && !!({script})"):
            assert time.monotonic() < deadline, script
            time.sleep(0.03)

    def shows(selector, words):
        until(f"document.querySelector('{selector}').textContent.includes('{words}')")

    def click(name):
        box = browser.evaluate(
            f"document.getElementById('{name}').getBoundingClientRect().toJSON()"
        )
        browser.drag((box["x"] + box["width"] / 2, box["y"] + box["height"] / 2))
        until("true")

    def choose(name, value):
        control = f"document.querySelector('main:not([hidden]) [name={name}]:not(#new)')"
        event = "new Event('input', { bubbles: true })"
        browser.evaluate(f"({control}.value = '{value}', {control}.dispatchEvent({event}))")
        until("true")

    def fits():
        for width in (390, 600, 821, 960, 1001, 1366, 1920):
            browser.open(address, width)
            until("true")
            assert browser.evaluate(CLASHES) == [], width

    with kind.started(False) as browser:
        browser.open(address := f"http://{lab[1]}/", 1366)
        shows("#optimum", "6 steps")
        board = browser.evaluate(f"{CELLS}([5, 9])")
        browser.drag(
            *(board["origin"] + np.array([4.5, row]) * board["size"] for row in (1.5, 2.5))
        )
        shows("#optimum", "8 steps")
        choose("speed", 6)
        click("run")
        shows("#panel-0 .count", "200 episodes")
        click("undo")
        shows("#optimum", "6 steps")
        fits()
        choose("task", "cliff")
        choose("rival", "sarsa")
        click("step")
        shows("#panel-1 .formula", "Q = ")
        fits()
        click("show-pendulum")
        click("train")
        shows("#status-table", "up for")
        choose("strength", 2)
        browser.press("ArrowRight")
        shows("#status-lqr", "fell after")
        click("language")
        shows("#train", "训练")
        fits()


class Own(poise.ValueAgent):
    def update(self, step, now):
        pass


def stored(run):
    return poise.load(run.save("run.npz"))


OPENS = {
    "maze": {"algo": "dyna-q", "preset": "textbook", "slip": 0.1, "seeds": 3},
    "cliff": {"n_steps": 3, "steps": 3000, "checkpoints": 2},
    "gym:FrozenLake-v1": {"steps": 3000},
    "gym:CliffWalking-v1": {"algo": "actor-critic", "steps": 3000},
    "blocking-maze": {"steps": 500},
    "rotary": {"algo": "lspi", "delay": 0.01},
    "double": {},
    "swingup": {"algo": "q-iteration", "episodes": 2, "bins": (3, 3, 5, 5)},
    "cartpole": {"preset": "textbook", "steps": 3000, "input": "acceleration", "dead_zone": 0.123},
}


@pytest.mark.parametrize("task", OPENS)
def test_a_run_file_opens_as_it_was_saved(task, command):
    opened = opening(saved := stored(poise.train(task, **OPENS[task])))
    session = Session(opened)
    notice, file, frame = session.tick(['{"do": "download"}'], 0)
    Path("back.npz").write_bytes(file)
    back = poise.load("back.npz")
    assert notice == {"saveAs": "run.npz"}
    assert back.settings | {"seeds": 0, "seed": 0} == saved.settings | {"seeds": 0, "seed": 0}
    assert np.array_equal(back.q[0], saved.q[saved.place_of(back.seeds[0])])
    json.dumps(frame, allow_nan=False)
    line = frame["panels"][0]["command"]
    assert bool(line) != (task in ("gym:FrozenLake-v1", "gym:CliffWalking-v1"))
    if line:
        assert command(f"{line.removeprefix('poise ')} --out again.npz").status == 0
        assert poise.load("again.npz").q.tobytes() == back.q.tobytes()
    again = '{"do": "restart"}' if frame["view"] == "maze" else '{"do": "reset"}'
    assert len(session.tick([again], 0.1)) == 1
    assert session.room.run(0).settings == back.settings


def test_no_command_is_offered_for_a_table_that_it_would_not_give():
    edited, falling = poise.train("maze"), {"preset": "textbook", "epsilon_schedule": "linear"}
    edited.q[0, 10, 0] += 1
    for run in (
        edited,
        poise.resume(poise.train("maze", preset="textbook"), epsilon=0.5),
        poise.prepare("maze", **falling).learn(until=0.5),
    ):
        (frame,) = Session(opening(run)).tick([], 0)
        assert frame["panels"][0]["command"] == ""


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: poise.train("gambler", steps=9), "gambler is none"),
        (lambda: poise.train("gym:MountainCar-v0", steps=9), "is none"),
        (lambda: poise.train(poise.Maze("S" + "." * 70 + "G"), steps=9), "up to 64 x 64"),
        (lambda: poise.train("gridworld", algo="differential-q", steps=9), "an average reward"),
        (lambda: poise.train("maze", features=np.eye(45), steps=9), "its own features"),
        (lambda: poise.train("maze", algo=Own, steps=9, compiled=False), "your own learner"),
        (
            lambda: poise.prepare(
                poise.Balance(lambda z, u: (z[0] + u,), limits=[1], input_limit=3)
            ),
            "plant",
        ),
    ],
)
def test_any_other_run_file_is_refused_with_the_reason(make, cause, command):
    make().save("run.npz")
    status, out, err = command("lab run.npz --no-browser")
    assert (status, out) == (2, "")
    assert cause in " ".join(err.split())


@contextmanager
def linked(lab, name="", **options):
    direct = socket.create_connection(lab[1].split(":"))  # and so through no proxy
    with connect(f"ws://{lab[1]}/link?tab={name}", sock=direct, max_queue=10**6, **options) as link:
        link.recv(60)
        yield link


def ask(link, until, /, **message):
    link.send(json.dumps(message))
    while not until(reply := json.loads(link.recv(60))):
        pass
    return reply


def test_tabs_are_apart_and_a_closed_one_stops_working(lab):
    server = psutil.Process(lab[0].pid)
    with linked(lab) as calm:
        with linked(lab) as busy:
            hard = {
                "map": "S" + "." * 60 + "G",
                "settings": {"epsilon": 1, "episodes": 10**5, "max_steps": 10**4},
            }
            ask(busy, bool, do="open", link=Link(maze=hard, maze_view={"speed": 6}).text())
            ask(busy, lambda frame: frame["panels"][0]["steps"] > 10**5, do="run")
            assert ask(calm, bool, do="step")["panels"][0]["steps"] == 1
        time.sleep(0.3)
        assert server.cpu_percent(0.5) < 30


def test_a_copy_of_a_tab_takes_its_session_over(lab):
    with linked(lab, "one") as first:
        ask(first, bool, do="step")
        with linked(lab, "one") as second:
            assert ask(second, bool, do="step")["panels"][0]["steps"] == 2
            with pytest.raises(ConnectionClosed, match="4000"):
                first.recv(60)


def test_only_the_labs_own_page_is_served(lab):
    def status(path="/", **headers):
        connection = http.client.HTTPConnection(lab[1])
        connection.request("GET", path, headers=headers)
        return connection.getresponse().status

    assert status() == status("/main.js", Origin=f"http://{lab[1]}") == 200
    assert status(Host="example.test") == status(Origin="http://example.test") == 403
    assert status("/../server.py") == status("/docs") == 404
    for origin in ("http://example.test", "null", "http://127.0.0.1:1"):
        with pytest.raises(InvalidStatus), linked(lab, origin=origin):
            pass


def test_a_malformed_message_or_link_changes_nothing(lab):
    script = Path("task.py").resolve()
    script.write_text("open(__file__ + '.ran', 'w')")
    setups = [
        {"task": str(script)[-80:]},
        {"algos": ["task.py"]},
        {"algos": ["q-iteration"]},
        {"map": "S" + "." * 100 + "G"},
        {"settings": {"epsilon": "much"}},
        {"settings": {"planning_steps": 10**4}, "algos": ["dyna-q"]},
        {
            "settings": {"checkpoints": 10**5, "episodes": 10**5},
            "map": "\n".join(["S" + "." * 62 + "G"] + ["." * 64] * 63),
        },
    ]
    messages = [
        {"do": "download", "path": "run.npz"},
        {"do": "reset"},
        {"do": "choose", "name": "episodes", "value": 10**9},
        {"do": "choose", "name": "task", "value": "task.py"},
        {"do": "choose", "name": "config", "value": "rig.toml"},
        *({"do": "open", "link": Link(maze=setup).text()} for setup in setups),
        {"do": "open", "link": Link(pendulum={"task": "task.py"}).text()},
    ]
    texts = "", "{", "[]", b"\xff", "x" * 70_000, '{"do": "choose", "name": "slip", "value": NaN}'
    with linked(lab) as link:
        before = ask(link, bool, do="step")
        for text in (*texts, *map(json.dumps, messages)):
            link.send(text)
            assert json.loads(link.recv(60))["refused"], text
            assert json.loads(link.recv(60)) == before
    assert not Path("task.py.ran").exists()
