"""A planner at work, as a GIF."""

from math import ceil

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from poise.domains.finite.solution import METHODS, Solution
from poise.planners.sweeps import Iterate
from poise.reports import charts
from poise.reports.animation import gif_of
from poise.reports.formats.figures import with_glyphs
from poise.reports.states import draw_states
from poise.reports.values import draw_values

DELAY = 0.6  # seconds
EACH, GROWTH = 12, 1.3  # after so many frames, their numbers grow by this factor
MOST = 10**4  # iterations


def film(solution: Solution) -> bytes:
    shown, due = dict[int, Iterate](), 0
    for number, iterate in zip(range(MOST + 1), solution.iterates(), strict=False):
        if number == due:
            shown[number], due = iterate, number + 1 if number < EACH else ceil(number * GROWTH)
    shown[number] = iterate
    values = np.array([each.values[solution.finite.live] for each in shown.values()])
    limits = float(values.min()), float(values.max())
    word = "sweep" if solution.method == METHODS[0] else "improvement"
    frames = [_frame(solution, each, f"{word} {n:,}", limits) for n, each in shown.items()]
    return gif_of(frames, DELAY)


def _frame(
    solution: Solution, iterate: Iterate, title: str, limits: tuple[float, float]
) -> Image.Image:
    task, figure = solution.task, Figure((8, 4), dpi=100, layout="constrained")
    if board := task.board:
        q = iterate.values[:, None].repeat(len(task.actions), axis=1)
        draw_values(figure.subplots(), board, q, [], iterate.policy, limits)
    else:
        draw_states(figure, task, iterate.values, iterate.policy, limits)
    figure.suptitle(charts.literal(f"{task.name}: {title}"))
    canvas = FigureCanvasAgg(with_glyphs(figure))
    canvas.draw()  # type: ignore[no-untyped-call]
    pixels = np.asarray(canvas.buffer_rgba())  # type: ignore[no-untyped-call]
    return Image.fromarray(pixels).convert("RGB").quantize(128, Image.Quantize.FASTOCTREE)
