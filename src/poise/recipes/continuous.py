"""The presets for a continuous state that is no pendulum's."""

from collections.abc import Sequence
from math import floor, log10

from poise.agents.agent import Traits
from poise.recipes.survey import STEPS, Survey
from poise.settings import Json

ENTRIES = 2000  # in one tiling, roughly
Span = tuple[float, float]


def continuous_recipe(preset: str, traits: Traits, spans: Sequence[Span]) -> Json:
    bins = max(3, min(10, round(ENTRIES ** (1 / len(spans)))))
    table: Json = {"bins": (bins,) * len(spans), "ranges": spans}
    if preset == "textbook" or traits.needs_cells:
        return table
    return table | {
        "table": "tiles",
        "actor_rate": 1.0,
        "trace_decay": 0.8,
        "trace_length": 16,
        "step_size": 0.2,
        "step_size_schedule": "linear",
        "epsilon": 0.05,
        "epsilon_schedule": "linear",
    }


def surveyed_tiles(
    preset: str, traits: Traits, survey: Survey, whole: Sequence[bool], spans: Sequence[Span]
) -> Json:
    settings: Json = continuous_recipe(preset, traits, spans) | {"steps": STEPS}
    counts = (
        round(high - low) if own else 0 for (low, high), own in zip(spans, whole, strict=False)
    )
    bins = list(settings["bins"])
    for axis, count in enumerate(counts):
        bins[axis] = count if 0 < count <= 2 * bins[axis] else bins[axis]
    brisk = {"step_size": 0.5} if "step_size" in settings else {}  # each step costs Python's time
    return settings | brisk | {"bins": bins}


def ranges_of(
    lows: Sequence[float | None],
    highs: Sequence[float | None],
    whole: Sequence[bool],
    survey: Survey,
) -> list[Span]:
    """An axis's own bounds; or what a survey saw, where they are missing or far too wide."""
    spans = []
    for axis, (low, high) in enumerate(zip(lows, highs, strict=True)):
        least, most = (survey.low[axis], survey.high[axis]) if survey.low else (-1.0, 1.0)
        if least < 0 < most and max(-least, most) < 3 * min(-least, most):
            least, most = -max(-least, most), max(-least, most)
        margin = (most - least) / 10 or abs(most) or 1.0
        if low is not None and high is not None and 0 < 100 * (most - least) < high - low:
            low = low if low > least - 10 * margin else None
            high = high if high < most + 10 * margin else None
        digits = -floor(log10(margin))
        low = round(least - margin, digits) if low is None else low
        high = round(most + margin, digits) if high is None else high
        half = 0.5 * (any(whole[axis : axis + 1]) or low == high)
        spans.append((low - half, high + half))
    return spans
