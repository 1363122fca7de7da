"""`analyze`: a plant's linear model, and controllers for it."""

import logging
from collections.abc import Sequence

from poise.api.display import Analysis
from poise.api.training import gather
from poise.control.controllers import LqrSettings, model_of
from poise.domains.registry import TaskLike, open_task
from poise.files.reading import PathLike
from poise.settings import refuse_unknown


def analyze(
    plant: TaskLike = "cartpole",
    *,
    input: str | None = None,
    poles: Sequence[complex] = (),
    config: PathLike | None = None,
    **settings: object,
) -> Analysis:
    """Linearise a plant about upright. The settings are the plant's, `lqr_q` and `lqr_r`."""
    task, settings = open_task(plant), gather(config, settings)
    settings |= {} if input in (None, task.plant_rig().motor.name) else {"input": input}
    refuse_unknown(settings, task.Own, LqrSettings)
    task = task.changed(settings)
    rig, weights = task.plant_rig(), LqrSettings.pick(settings).weights
    own, model = task.settings.in_force(), model_of(rig)
    analysis = Analysis(task.name, rig, own, rig.control.name, model, *weights(rig), tuple(poles))
    if analysis.left_out:
        logging.getLogger("poise").warning(analysis.left_out)
    return analysis
