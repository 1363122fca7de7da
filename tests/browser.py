import json
import os
import re
import shutil
import subprocess
from base64 import b64decode
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

# So that Firefox asks nothing of the network.
OFFLINE = {
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.update.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
}


@contextmanager
def chromium():
    path = os.environ.get("POISE_BROWSER") or shutil.which("chromium")
    if not path:
        pytest.skip("no browser: install chromium, or set POISE_BROWSER")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


def address(place):
    return place if isinstance(place, str) else Path(place).resolve().as_uri()


class Chromium:
    def __init__(self, page):
        self.page = page

    @classmethod
    @contextmanager
    def started(cls, dark):
        with chromium() as browser:
            yield cls(browser.new_page(color_scheme="dark" if dark else "light"))

    def open(self, path, width):
        self.page.set_viewport_size({"width": width, "height": 900})
        self.page.goto(address(path))

    def drag(self, *points):
        self.page.mouse.move(*points[0])
        self.page.mouse.down()
        for point in points[1:]:
            self.page.mouse.move(*point)
        self.page.mouse.up()

    def press(self, key):
        self.page.keyboard.press(key)

    def evaluate(self, script):
        return self.page.evaluate(script)

    def printed(self):
        return self.page.pdf(format="A4", margin={"left": "2cm", "right": "2cm"})


class Firefox:
    """Through WebDriver BiDi, since Playwright drives only a Firefox of its own."""

    def __init__(self, socket):
        self.socket = socket
        self.ask("session.new", capabilities={})
        self.context = self.ask("browsingContext.create", type="tab")["context"]

    @classmethod
    @contextmanager
    def started(cls, dark):
        from websockets.sync.client import connect

        if not (path := shutil.which("firefox") or shutil.which("firefox-esr")):
            pytest.skip("no browser: install firefox")
        wishes = OFFLINE | {
            "layout.css.prefers-color-scheme.content-override": int(not dark),
            "ui.useOverlayScrollbars": 1,  # as on a phone
        }
        with TemporaryDirectory(ignore_cleanup_errors=True) as profile:
            lines = (f'user_pref("{name}", {json.dumps(v)});\n' for name, v in wishes.items())
            Path(profile, "user.js").write_text("".join(lines))
            line = [path, "--headless", "--profile", profile, "--remote-debugging-port", "0"]
            with subprocess.Popen(
                line, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
            ) as process:
                try:
                    found = (re.search(r"ws://\S+", said) for said in process.stderr)
                    with connect(f"{next(filter(None, found))[0]}/session", max_size=None) as ws:
                        yield cls(ws)
                finally:
                    process.terminate()

    def ask(self, method, **params):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        answer = json.loads(self.socket.recv(timeout=120))
        assert answer["type"] == "success", answer
        return answer["result"]

    def open(self, path, width):
        size, url = {"width": width, "height": 900}, address(path)
        self.ask("browsingContext.setViewport", context=self.context, viewport=size)
        self.ask("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def act(self, kind, actions):
        source = {"type": kind, "id": kind, "actions": actions}
        self.ask("input.performActions", context=self.context, actions=[source])

    def drag(self, *points):
        first, *moves = ({"type": "pointerMove", "x": round(x), "y": round(y)} for x, y in points)
        down, up = ({"type": f"pointer{way}", "button": 0} for way in ("Down", "Up"))
        self.act("pointer", [first, down, *moves, up])

    def press(self, key):
        value = {"ArrowRight": "\ue014", "Enter": "\ue007"}.get(key, key)
        self.act("key", [{"type": way, "value": value} for way in ("keyDown", "keyUp")])

    def evaluate(self, script):
        options = {"target": {"context": self.context}, "awaitPromise": False}
        answer = self.ask("script.evaluate", expression=f"JSON.stringify({script})", **options)
        return json.loads(answer["result"]["value"])

    def printed(self):
        paper = {"page": {"width": 21, "height": 29.7}, "margin": {"left": 2, "right": 2}}
        answer = self.ask("browsingContext.print", context=self.context, shrinkToFit=False, **paper)
        return b64decode(answer["data"])
