"""`analyze`: a plant's linear model, and controllers for it."""

import logging
from collections.abc import Sequence
from typing import Any

from poise.api.display import Analysis
from poise.api.training import gather
from poise.control.controllers import LqrSettings, model_of
from poise.domains.registry import open_plant
from poise.errors import unknown
from poise.files.reading import PathLike
from poise.settings import refuse_unknown


def analyze(
    plant: Any = "cartpole",
    *,
    input: str | None = None,
    poles: Sequence[complex] = (),
    config: PathLike | None = None,
    **settings: Any,
) -> Analysis:
    """Linearise a plant about upright. The settings are the plant's, `lqr_q` and `lqr_r`."""
    task, settings = open_plant(plant), gather(config, settings)
    refuse_unknown(settings, task.Own, LqrSettings)
    inputs = task.rig.drive.name, "acceleration"
    if (input := input or inputs[0]) not in inputs:
        raise unknown("input", input, inputs)
    task = task.changed(settings)
    model = model_of(task) if input == inputs[0] else model_of(task).accelerated()
    analysis = Analysis(task, input, model, *LqrSettings.pick(settings).weights(task), tuple(poles))
    if analysis.left_out:
        logging.getLogger("poise").warning(analysis.left_out)
    return analysis
