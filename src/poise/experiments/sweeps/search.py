"""A search by Optuna. It asks in fixed batches, so the workers' number and order do not matter."""

from collections.abc import Callable
from typing import Any
from warnings import catch_warnings

from poise.errors import missing_extra
from poise.experiments.sweeps.plan import Plan, Point, Range
from poise.settings import Json

BATCH = 8
# Optuna's defaults differ between its versions. The constant liar keeps a batch's points apart.
SAMPLER: Json = {
    "n_startup_trials": 2 * BATCH,
    "n_ei_candidates": 24,
    "multivariate": True,
    "constant_liar": True,
}


def searcher(plan: Plan) -> Callable[[Callable[[list[Point]], list[float]]], None]:
    """Check that a search can run. The result runs it, on a function that scores points."""
    try:
        import optuna
    except ImportError:
        raise missing_extra("a [search]", "tune") from None

    def search(scores: Callable[[list[Point]], list[float]]) -> None:
        verbosity = optuna.logging.get_verbosity()
        optuna.logging.set_verbosity(optuna.logging.WARNING)
        with catch_warnings(action="ignore", category=optuna.exceptions.ExperimentalWarning):
            sampler = optuna.samplers.TPESampler(seed=plan.seeds[0] % 2**32, **SAMPLER)
        study = optuna.create_study(direction="maximize", sampler=sampler)
        optuna.logging.set_verbosity(verbosity)
        for first in range(0, plan.trials, BATCH):
            trials = [study.ask() for _ in range(min(BATCH, plan.trials - first))]
            points = [
                {name: _suggest(t, name, axis) for name, axis in plan.space.items()} for t in trials
            ]
            for trial, value in zip(trials, scores(points), strict=True):
                study.tell(trial, value)

    return search


def _suggest(trial: Any, name: str, axis: list[object] | Range) -> Any:
    if not isinstance(axis, Range):
        return axis[trial.suggest_categorical(name, list(range(len(axis))))]
    if isinstance(axis.low, int) and isinstance(axis.high, int) and axis[:2] != (0, 1):
        return trial.suggest_int(name, axis.low, axis.high, log=axis.log)
    return trial.suggest_float(name, axis.low, axis.high, log=axis.log)
