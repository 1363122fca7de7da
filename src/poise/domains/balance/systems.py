"""A python-control system as a plant's rates."""

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

from poise.errors import PoiseError
from poise.plants.own import LinearSystem, Rates
from poise.settings import Json


def is_system(plant: object) -> bool:
    control = sys.modules.get("control")
    return control is not None and isinstance(plant, control.InputOutputSystem)


def from_system(
    system: Any, axes: int, names: Sequence[str] | None, settings: Json
) -> tuple[Rates, Sequence[str]]:
    """And the names. A sampled system puts its sample time among the settings."""
    import control

    if isinstance(system, control.TransferFunction):
        raise PoiseError("limits are for states, and a transfer function has none: use control.ss")
    if (system.ninputs, system.nstates) != (1, axes):
        raise PoiseError(
            f"the system has {system.ninputs} inputs and {system.nstates} states. It needs one "
            f"input, and a state for each of the {axes} limits"
        )
    names = [*system.state_labels, *system.input_labels] if names is None else names
    if system.isdtime(strict=True):
        return _continuous(system, settings), names
    if isinstance(system, control.StateSpace):
        return LinearSystem(np.array(system.A, float), np.array(system.B, float)[:, 0]), names
    return _Dynamics(system), names


class _Dynamics:
    def __init__(self, system: Any) -> None:
        self.system = system

    def __call__(self, state: Any, control: float) -> Any:
        return self.system.dynamics(0, state, np.array([control]))


def _continuous(system: Any, settings: Json) -> LinearSystem:
    """The one that has these samples, when its input is held."""
    from scipy.linalg import logm

    time = settings.setdefault("sample_time", None if system.dt is True else system.dt)
    if not hasattr(system, "A") or time is None or system.dt not in (True, time):
        raise PoiseError("a sampled system must be linear, and its dt must be the sample_time")
    joint = np.vstack([np.hstack([system.A, system.B]), np.eye(len(system.A) + 1)[-1]])
    poles = np.linalg.eigvals(joint)
    if ((poles.real <= 1e-9) & (abs(poles.imag) < 1e-9)).any():
        raise PoiseError("a sampled system cannot have a pole at 0 or on the negative axis")
    rates = np.real(logm(joint)) / time
    return LinearSystem(rates[:-1, :-1].copy(), rates[:-1, -1].copy())
