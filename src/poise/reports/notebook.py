"""A summary with a picture, as a notebook shows it."""

from collections.abc import Callable
from html import escape

from matplotlib.axes import Axes

from poise.reports import charts
from poise.reports.formats.figures import data_address, rendered
from poise.settings import Given, shown


def picture(draw: Callable[[Axes], None]) -> bytes:
    with charts.composing():
        figure, axes = charts.grid(1, 1, 3.0)
        draw(axes[0, 0])
    return rendered(figure, "png")["png"]


def card(facts: Given, draw: Callable[[Axes], None]) -> str:
    cell = 'style="text-align: left"'
    rows = (
        f"<tr><th>{escape(k)}</th><td {cell}>{escape(shown(v))}</td></tr>" for k, v in facts.items()
    )
    address = data_address(picture(draw), "png")
    return f'<table>{"".join(rows)}</table><img width="650" alt="a plot of it" src="{address}">'
