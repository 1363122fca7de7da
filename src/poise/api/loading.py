"""`load`: from a run file back to a run."""

from dataclasses import replace
from math import isclose

from poise.agents.own import Absent
from poise.api.migration import current_arrays, current_source
from poise.api.registry import Algo, method_of, open_algo
from poise.api.run import TASK, Run
from poise.api.setup import Setup
from poise.domains.registry import TaskLike, featured, open_task, stored_task
from poise.engine import runfile
from poise.errors import PoiseError
from poise.files.reading import PathLike


def load(
    path: PathLike,
    *,
    task: TaskLike | None = None,
    algo: Algo | None = None,
    features: object = None,
) -> Run:
    """Open a run file. To go on with your own environment, plant, learner or features of a
    continuous state, pass it again."""
    header, arrays = runfile.read(path)
    try:
        settings = dict(header["settings"])
        _, name, preset, seeds, seed = map(
            settings.pop, ("task", "algo", "preset", "seeds", "seed")
        )
        source = header["task"] | {
            key.removeprefix(TASK): arrays[key] for key in arrays if key.startswith(TASK)
        }
        stored = stored_task(current_source(header["format"], source))
        settings = {
            key: settings[key]
            for key in settings
            if key not in stored.options or key == "max_steps"
        }
        kept = Absent(str(name), **header["agent"]) if "agent" in header else str(name)
        arrays = {key: arrays[key] for key in arrays if not key.startswith(TASK)}
        setup = Setup.resolve(stored, kept, preset, {}, settings)
        run = Run(setup, seeds, seed)
        run.__setstate__(
            (current_arrays(header["format"], arrays), float(header["seconds"]), header["changes"])
        )
    except PoiseError as error:
        raise PoiseError(f"{path} is damaged: {error}") from None
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError):
        raise PoiseError(f"{path} is damaged: its header is incomplete") from None
    return with_features(_given_again(run, task, algo), features)


def with_features(run: Run, features: object) -> Run:
    """A run that lacks its features, with these in their place."""
    if features is None:
        return run
    if not (run.task.basis and run.task.basis.missing):
        raise PoiseError("features does not apply here: this run lacks none")
    own = featured(run.task.with_basis(None), {"features": features})
    size, power = run.task.basis.features.size, run.task.basis.power
    if own.basis and not (own.basis.features.size == size and isclose(own.basis.power, power)):
        raise PoiseError(f"this run was learned on {run.q.shape[1]} other features")
    return run.under(replace(run.setup, task=own))


def as_run(run: Run | PathLike, task: TaskLike | None = None, algo: Algo | None = None) -> Run:
    return (
        _given_again(run, task, algo) if isinstance(run, Run) else load(run, task=task, algo=algo)
    )


def paths_of(*runs: Run | PathLike) -> tuple[PathLike | None, ...]:
    """The files that these runs came from, which no output may replace."""
    return tuple(run.task.path if isinstance(run, Run) else run for run in runs)


def _given_again(run: Run, task: TaskLike | None, algo: Algo | None) -> Run:
    """With a user's own task or learner in the place of what a run file remembers of it."""
    setup = run.setup
    if task is not None:
        if (own := run.task.with_code_of(open_task(task, dict(run.task.options)))) is None:
            if run.task.missing:
                raise PoiseError(f"this run was learned on another {run.task.own_part}")
            raise PoiseError(f"task does not apply here: this run holds its own, {run.task.name}")
        setup = replace(setup, task=own)
    if algo is not None:
        algo = open_algo(algo)
        if (name := method_of(algo).name) != setup.method.name:
            raise PoiseError(f"this run was learned by {setup.method.name}, not {name}")
        setup = Setup.resolve(setup.task, algo, setup.preset, {}, setup.settings)
    return run if setup is run.setup else run.under(setup)
