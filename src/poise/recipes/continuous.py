"""The presets for a continuous state that is no pendulum's."""

from collections.abc import Sequence

from poise.agents.agent import Traits
from poise.settings import Json

ENTRIES = 2000  # in one tiling, roughly
Span = tuple[float | None, float | None]


def continuous_recipe(preset: str, traits: Traits, spans: Sequence[Span]) -> Json:
    bins = max(3, min(10, round(ENTRIES ** (1 / len(spans)))))
    table: Json = {"bins": (bins,) * len(spans)}
    if not any(None in span for span in spans):
        table["ranges"] = spans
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
