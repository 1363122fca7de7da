import asyncio
import http.client
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbformat
import pytest
from matplotlib.figure import Figure
from nbclient import NotebookClient

import poise

pytestmark = pytest.mark.long


def test_the_example_notebook_shows_summaries_with_pictures():
    notebook = nbformat.read(Path(__file__).parents[1] / "examples/tour.ipynb", as_version=4)
    NotebookClient(notebook, timeout=120).execute()
    shown = [
        output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", ())
    ]
    cards = [data["text/html"] for data in shown if "text/html" in data]
    assert len(cards) == 3
    assert all("data:image/png" in card for card in cards)
    assert "59.049" in cards[1]
    assert any("image/png" in data for data in shown)


def test_plot_returns_its_axes_and_names_stay_text():
    run = poise.train(poise.Maze(name="<b>"), preset="textbook", seeds=3)
    for result in (run, poise.solve("maze"), poise.analyze()):
        axes = Figure().subplots()
        assert result.plot(axes) is axes
        assert axes.lines
    assert "&lt;b&gt;" in run._repr_html_()


def test_the_lab_opens_beside_a_running_event_loop():
    async def cell():
        return poise.open_lab(browser=False)

    with ThreadPoolExecutor(1) as kernel:
        lab = kernel.submit(asyncio.run, cell()).result()
    connection = http.client.HTTPConnection(lab.address.split("/")[2], timeout=30)
    connection.request("GET", "/")
    assert connection.getresponse().status == 200
    lab.stop()
