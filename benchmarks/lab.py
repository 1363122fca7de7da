"""The lab in headless Chromium, which shares the cores with it: frames, and time to answer."""

import re
import shutil
import subprocess
import sys
from statistics import median

from playwright.sync_api import expect, sync_playwright

# The page asks for a screen refresh only when it has a new frame to draw.
FRAMES = """async () => {
  let frames = 0;
  const usual = requestAnimationFrame.bind(window);
  window.requestAnimationFrame = (draw) => usual(() => (frames++, draw()));
  await new Promise((done) => setTimeout(done, 5000));
  return frames / 5;
}"""
ANSWER = """() => new Promise((done) => {
  const button = document.getElementById("run"), began = performance.now();
  new MutationObserver(() => button.textContent === "Run" && done(performance.now() - began))
    .observe(button, { childList: true });
  button.click();
})"""


def lab():
    expect.set_options(timeout=60_000)
    line = [sys.executable, "-m", "poise", "lab", "--no-browser"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as server:
        try:
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                page = browser.new_page(viewport={"width": 1366, "height": 768})
                page.goto(re.search(r"http\S+", server.stdout.readline())[0])
                maze(page)
                pendulum(page)
        finally:
            server.kill()


def maze(page):
    expect(page.locator("#optimum")).to_contain_text("optimum")
    page.select_option("#new", "15 x 25")
    for name, value in (
        ("episodes", "100000"),
        ("max_steps", "10000"),
        ("epsilon", "1"),
        ("speed", "6"),
    ):
        page.wait_for_selector("body[data-state=ready]")
        page.fill(f"[name={name}]", value)
        page.keyboard.press("Tab")
    page.wait_for_timeout(1000)
    waits = []
    for _ in range(20):
        page.click("#run")
        expect(page.locator("#run")).to_have_text("Pause")
        waits.append(page.evaluate(ANSWER))
    print(f"a maze, flat out, pauses in {median(waits):.0f} ms, and {max(waits):.0f} at worst")


def pendulum(page):
    page.click("#show-pendulum")
    page.click("#train")
    expect(page.locator("#status-table")).to_have_text("up for 1 s")
    print(f"the pendulum plays at {page.evaluate(FRAMES):.0f} frames a second")
