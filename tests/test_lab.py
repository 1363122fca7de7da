import http.client
import json
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import psutil
import pytest
from browser import chromium
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

import poise
from poise.lab.messages import Force
from poise.lab.pendulum import PendulumRoom
from poise.lab.session import Session, opening

expect.set_options(timeout=60_000)
CHOICES = {"algo": "q-learning", "step_size": 0.1, "discount": 0.9, "epsilon": 0.1, "slip": 0}


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """The server's process, and its host and port."""
    line = [sys.executable, "-m", "poise", "lab", "--no-browser"]
    folder = tmp_path_factory.mktemp("lab")
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True, cwd=folder) as server:
        yield server, re.search(r"http://(127.0.0.1:\d+)", server.stdout.readline())[1]
        server.kill()
    assert not list(folder.iterdir())


@pytest.fixture
def page(lab):
    with chromium() as browser:
        page, faults = browser.new_page(viewport={"width": 1366, "height": 768}), []
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", faults.append)
        page.goto(f"http://{lab[1]}/")
        expect(page.locator("#verdict")).to_contain_text("The optimum is 6 steps")
        yield page
        assert faults == []


def point(page, row, column):
    box = page.locator("#board").bounding_box()
    size = min(box["width"] / 9, box["height"] / 5)
    return box["x"] + box["width"] / 2 + (column - 4) * size, box["y"] + box["height"] / 2 + (
        row - 2
    ) * size


def download(page, button):
    with page.expect_download() as started:
        page.click(button)
    started.value.save_as(started.value.suggested_filename)
    return started.value.suggested_filename


def test_draw_train_step_and_download(page, command):
    page.mouse.move(*point(page, 1, 4))
    page.mouse.down()
    page.mouse.move(*point(page, 2, 4))
    page.mouse.up()
    expect(page.locator("#verdict")).to_contain_text("The optimum is 8 steps")
    page.fill("[name=episodes]", "3000")
    page.check("[name=anywhere]")
    expect(page.locator("#command")).to_contain_text("random_starts=true")
    page.fill("#speed", "6")
    page.click("#run")
    expect(page.locator("#counts")).to_have_text("3,000 episodes")
    expect(page.locator("#verdict")).to_contain_text("is optimal: 8 steps")

    before = poise.load(download(page, "#download"))
    assert Path(download(page, "#save")).read_text().splitlines()[1] == ".A  .   ."
    assert (
        command(page.inner_text("#command").removeprefix("poise ") + " --out again.npz").status == 0
    )
    assert np.array_equal(poise.load("again.npz").q, before.q)

    page.click("#step")
    expect(page.locator("#formula")).to_contain_text("Q = ")
    after, shown = poise.load(download(page, "#download")), page.inner_text("#formula")
    old, size, reward, discount, future, _, new = map(float, re.findall(r"[\d.]+", shown))
    row, column, move, *there = re.match(
        r"\((\d),(\d)\) (\w+) → \((\d),(\d)\)", page.inner_text("#move")
    ).groups()
    slot = 0, 9 * int(row) + int(column), ["up", "down", "left", "right"].index(move)
    assert (old, new) == pytest.approx((before.q[slot], after.q[slot]), rel=1e-5)
    assert future == pytest.approx(before.q[0, 9 * int(there[0]) + int(there[1])].max(), rel=1e-5)
    assert new == pytest.approx(old + size * (reward + discount * future - old), rel=1e-4)


def test_a_map_file_is_read_as_the_command_reads_it(page):
    Path("map.txt").write_bytes("迷宫\r\nS#G\r\n...".encode("utf-16"))
    page.set_input_files("#file", "map.txt")
    expect(page.locator("#verdict")).to_contain_text("The optimum is 4 steps")


def test_the_keyboard_draws_and_a_bad_maze_is_explained(page):
    page.focus("#save")
    page.keyboard.press("Tab")
    for key in ("ArrowRight", "Space", "ArrowDown", "Space"):
        page.keyboard.press(key)
    expect(page.locator("#verdict")).to_contain_text("The optimum is 8 steps")
    for key in ("ArrowDown", "Space"):
        page.keyboard.press(key)
    expect(page.locator("#notice")).to_contain_text("unreachable")


def replayed(run, samples, pushed_at=None):
    """The same room on a clock that does not depend on the machine."""
    room, angles = PendulumRoom(run), []
    for sample in range(samples):
        if sample == pushed_at:
            room.handle(Force(do="push", share=1.0))
        (carts,) = room.tick(room.rig.sample_time)["samples"]
        angles.append([carts["table"][1], carts["lqr"][1]])
    return np.array(angles)


def test_the_pendulum_recovers_from_a_push(page):
    """How far the table's pole leans depends on the moment of the push, so that is replayed."""
    samples = []
    page.on(
        "websocket",
        lambda link: link.on(
            "framereceived", lambda text: samples.extend(json.loads(text).get("samples", ()))
        ),
    )
    page.reload()
    page.click("#show-pendulum")
    page.click("#train")
    expect(page.locator("#status-table")).to_have_text("up for 1 s")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#status-table")).to_have_text("up for 6 s")
    angles = np.array([[s["table"][1], s["lqr"][1]] for s in list(samples) if "table" in s])
    run = poise.train("cartpole")
    apart = abs(angles - replayed(run, len(angles))) > 1e-3
    moment = apart[:, 1].argmax()
    assert apart[moment].all()
    assert angles == pytest.approx(replayed(run, len(angles), moment), abs=1e-3)
    assert abs(angles[moment:, 1]).max() > 2.5
    assert (abs(angles[-25:]).mean(axis=0) < 1.5).all()
    page.fill("#strength", "2")
    page.click("#push-left")
    expect(page.locator("#status-lqr")).to_contain_text("fell after")


@contextmanager
def tab(lab, **options):
    with connect(f"ws://{lab[1]}/link", proxy=None, max_queue=None, **options) as link:
        link.recv(60)
        yield link


def ask(link, until, **message):
    link.send(json.dumps(message))
    while not until(reply := json.loads(link.recv(60))):
        pass
    return reply


def test_tabs_are_apart_and_a_closed_one_stops_working(lab):
    server = psutil.Process(lab[0].pid)
    with tab(lab) as calm:
        with tab(lab) as busy:
            ask(busy, bool, do="load", text="A" + " " * 60 + "o")
            ask(
                busy,
                bool,
                do="choose",
                **CHOICES | {"epsilon": 1},
                episodes=100_000,
                max_steps=10_000,
                anywhere=False,
            )
            ask(busy, lambda frame: frame["steps"] > 10**5, do="pace", speed=None)
            assert ask(calm, bool, do="step")["steps"] == 1
        time.sleep(0.3)
        assert server.cpu_percent(0.5) < 30


def test_only_the_labs_own_page_is_served(lab):
    def status(path="/", **headers):
        connection = http.client.HTTPConnection(lab[1])
        connection.request("GET", path, headers=headers)
        return connection.getresponse().status

    assert status() == status("/main.js", Origin=f"http://{lab[1]}") == 200
    assert status(Host="example.test") == status(Origin="http://example.test") == 403
    assert status("/../server.py") == status("/docs") == 404
    for origin in ("http://example.test", "null", "http://127.0.0.1:1"):
        with pytest.raises(InvalidStatus), tab(lab, origin=origin):
            pass


def test_a_malformed_message_gets_an_error_and_the_tab_lives_on(lab):
    bad = [
        *("", "{", "[]", b"\xff", "x" * 70_000, '{"do": "pace", "speed": NaN}', '{"do": "reset"}'),
        json.dumps({"do": "download", "path": "run.npz"}),
        json.dumps({"do": "load", "text": "maze.txt"}),
        json.dumps({"do": "load", "text": "A" + " " * 100 + "o"}),
        json.dumps(
            {"do": "choose", **CHOICES, "episodes": 10**9, "max_steps": 9, "anywhere": False}
        ),
        json.dumps(
            {
                "do": "choose",
                **CHOICES,
                "algo": "q-iteration",
                "episodes": 9,
                "max_steps": 9,
                "anywhere": False,
            }
        ),
    ]
    with tab(lab) as link:
        for message in bad:
            link.send(message)
            assert "error" in json.loads(link.recv(60)), message
        assert ask(link, bool, do="step")["steps"] == 1


def test_a_maze_that_is_edited_in_mid_run_is_adapted_to():
    session = Session(*opening(poise.train("maze", seeds=3)))
    edited = session.tick([], 0)[0]["map"]
    edited[1:3] = ".A   .  .", ".    .o ."
    (frame,) = session.tick([json.dumps({"do": "edit", "text": "\n".join(edited)})], 0)
    assert (frame["greedy"][2], frame["command"]) == (0, "")
    (frame,) = session.tick(['{"do": "pace", "speed": null}'], 0)
    while frame["running"]:
        (frame,) = session.tick([], 0)
    assert frame["greedy"] == frame["optimum"] == (100, 8, 1)
