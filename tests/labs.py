"""A lab in this process, so that a test sees both the page and what the server holds."""

import shlex
import threading
from contextlib import contextmanager

import numpy as np
import pytest

import poise
from poise.lab.server import Lab

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=90_000)
SOCKETS = """window.WebSocket = class extends WebSocket {
    constructor(url) { super(url); window.socket = this; } };"""
# Where a cell is drawn, and the kind of ground whose colour is at its edge.
CELLS = """(([rows, columns]) => {
    const canvas = document.querySelector('#panel-0 canvas'), box = canvas.getBoundingClientRect();
    const size = Math.min(canvas.clientWidth / columns, canvas.clientHeight / rows);
    const left = (canvas.clientWidth - size * columns) / 2;
    const top = (canvas.clientHeight - size * rows) / 2;
    const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d');
    copy.drawImage(canvas, 0, 0);
    const { data, width } = copy.getImageData(0, 0, canvas.width, canvas.height);
    const colour = (x, y) => {
        const at = 4 * (Math.floor(top + y * size) * width + Math.floor(left + x * size));
        return data.slice(at, at + 3).join();
    };
    const each = (find) => Array.from({ length: rows }, (_, row) =>
        Array.from({ length: columns }, (_, column) => find(column, row)));
    const kinds = { '36,59,83': '#', '255,243,196': 'G', '159,179,200': 'U' };
    return {
        ground: each((x, y) => kinds[colour(x + 0.2, y + 0.8)] ?? '.').map((row) => row.join('')),
        agent: each((x, y) => colour(x + 0.63, y + 0.63) == '217,100,13').flat().indexOf(true),
        origin: [box.left + left, box.top + top], size,
    };
})"""


@contextmanager
def served(run=None, port=0):
    lab = Lab(run, port)
    (thread := threading.Thread(target=lab.serve, daemon=True)).start()
    try:
        yield lab
    finally:
        lab.stop()
        thread.join()


class Tab:
    def __init__(self, lab, page):
        self.lab, self.page, self.faults = lab, page, []
        page.set_default_timeout(90_000)
        page.add_init_script(SOCKETS)
        page.on("console", lambda said: self.faults.append(said.text))
        page.on("pageerror", self.faults.append)

    def open(self, address=None):
        self.page.goto(address or self.lab.address)
        return self.ready()

    def ready(self):
        self.page.wait_for_function("() => document.body?.dataset.state == 'ready'")
        return self

    @property
    def session(self):
        return self.lab._tabs.by_name[self.page.evaluate("sessionStorage.tab")].session

    @property
    def run(self):
        return self.session.room.run(0)

    def control(self, name):
        return self.page.locator(f"main:not([hidden]) [name={name}]:not(#new)")

    def set(self, **values):
        for name, value in values.items():
            control = self.control(name)
            if isinstance(value, bool):
                control.set_checked(value)
            elif isinstance(value, str):
                control.select_option(value)
            else:
                control.fill(f"{value:g}")
                control.blur()
            self.ready()

    def slide(self, **values):
        for name, value in values.items():
            place = self.control(name).evaluate("(slider, v) => slider.stops.indexOf(v)", value)
            self.control(name).fill(str(place))
            self.ready()

    def click(self, *names):
        for name in names:
            self.page.click(f"#{name}", force=True)
            self.ready()

    def text(self, selector):
        return self.page.inner_text(selector)

    def shows(self, selector, words):
        expect(self.page.locator(selector)).to_contain_text(words)

    def drawn(self):
        return self.page.evaluate(CELLS, self.session.maze.panels[0].world.grid.shape)

    def paint(self, symbol, *cells):
        self.page.click(f"label:has([value='{symbol}'])", force=True)
        board = self.drawn()
        first, *others = (board["origin"] + (np.flip(cell) + 0.5) * board["size"] for cell in cells)
        self.page.mouse.move(*first)
        self.page.mouse.down()
        for point in others:
            self.page.mouse.move(*point)
        self.page.mouse.up()
        self.ready()

    def finish(self):
        self.set(speed=6)
        self.click("run")
        expect(self.page.locator("#run")).to_have_text("Run")

    def drop(self):
        """Close the connection, and return what the page then says."""
        return self.page.evaluate("""() => new Promise((done) => {
            socket.addEventListener('close', () => done(document.body.innerText));
            socket.close();
        })""")

    def download(self, button="download"):
        with self.page.expect_download() as started:
            self.page.click(f"#{button}")
        started.value.save_as(name := started.value.suggested_filename)
        return name

    def command_holds(self, command):
        """Whether one is offered. If so, it must give the downloaded table."""
        if self.page.is_disabled("#copy"):
            return False
        if "maze.txt" in (line := self.text("#command")):
            self.download("save")
        status, _, err = command(shlex.join([*shlex.split(line)[1:], "--out", "again.npz"]))
        assert status == 0, (line, err)
        assert poise.load("again.npz").q.tobytes() == poise.load(self.download()).q.tobytes(), line
        return True
