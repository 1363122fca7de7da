"""The linear model about upright, taken from the very equations that are simulated."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import scipy.linalg

from poise.compile import Floats
from poise.errors import PoiseError, trying
from poise.plants.integrators import Plant

# All rates vanish at upright, so a difference there cancels nothing, and the step can be so
# small that only the linear terms are left.
STEP = 2.0**-100
STEPS = 2.0**-24, 2.0**-28  # where rates jump at upright, or lose digits, slopes are taken here
NOISE = 1e-11  # a coefficient this small beside its neighbours is rounding


class Linear(NamedTuple):
    """z' = a z + b u, or the next z if the model is sampled."""

    a: Floats
    b: Floats
    sample_time: float | None = None
    jumps: tuple[int, ...] = ()  # the coordinates, and then the input, at whose zero the rates jump

    def poles(self, gain: Floats | None = None) -> np.ndarray:
        """Of the open loop, or of the loop closed by u = -gain z."""
        matrix = self.a if gain is None else self.a - np.outer(self.b, gain)
        poles = np.linalg.eigvals(matrix).astype(complex)
        return np.sort_complex(
            cleaned(poles.real, abs(poles)) + 1j * cleaned(poles.imag, abs(poles))
        )

    def sampled(self, sample_time: float) -> "Linear":
        """With the input held between samples."""
        joint = np.vstack([np.column_stack([self.a, self.b]), np.zeros(len(self.b) + 1)])
        step = scipy.linalg.expm(joint * sample_time)
        return Linear(step[:-1, :-1], step[:-1, -1], sample_time)

    def lqr(self, q: Sequence[float], r: float) -> Floats:
        """The gain K of u = -K z that makes the sum or integral of z'Qz + R u^2 least."""
        checked_weights(q, r, len(self.b))
        a, b, weights = self.a, self.b[:, None], (np.diag(q), np.array([[r]]))
        with suppress(ValueError):
            if self.sample_time is None:
                gain = self.b @ scipy.linalg.solve_continuous_are(a, b, *weights) / r
                growth = self.poles(gain).real.max()
            else:
                cost = self.b @ scipy.linalg.solve_discrete_are(a, b, *weights)
                gain = cost @ a / (r + cost @ self.b)
                growth = abs(self.poles(gain)).max() - 1
            if growth < 1e-6:  # the solvers do not always notice
                return np.asarray(gain)
        steerable = self.controllable_rank() == len(self.b)
        cause = (
            "weigh every state that drifts above 0"
            if steerable
            else "the input cannot steer the plant"
        )
        raise PoiseError(f"LQR has no stable solution here: {cause}")

    def transfer(self, output: int) -> tuple[Floats, Floats]:
        """One coordinate over the input, highest power first, in its minimal form."""
        feeds = np.linalg.matrix_power(np.eye(len(self.b)) + (self.a != 0), len(self.b))[output] > 0
        if not feeds.all():  # coordinates that never reach the output would cancel
            return Linear(self.a[feeds][:, feeds], self.b[feeds]).transfer(
                int(feeds[:output].sum())
            )
        term, top, bottom = np.eye(len(self.b)), [], [1.0]
        for order in range(1, len(self.b) + 1):  # the Faddeev-LeVerrier recurrence
            top.append(term[output] @ self.b)
            bottom.append(-np.trace(self.a @ term) / order)
            term = self.a @ term + bottom[-1] * np.eye(len(self.b))
        fastest = abs(self.poles()).max() or 1.0
        numerator, denominator = (_without_rounding(side, fastest) for side in (top, bottom))
        while numerator[-1] == denominator[-1] == 0:
            del numerator[-1], denominator[-1]
        return np.trim_zeros(np.array(numerator), "f") + 0.0, np.array(denominator) + 0.0

    def controllable_rank(self) -> int:
        return _krylov_rank(self.a, self.b[None])

    def observable_rank(self, outputs: Sequence[int]) -> int:
        return _krylov_rank(self.a.T, np.eye(len(self.b))[list(outputs)])


def checked_weights(q: Sequence[float], r: float, axes: int) -> Floats:
    """Of the state, and then of the input."""
    if len(q) != axes or not all(0 <= weight < np.inf for weight in q):
        raise PoiseError(f"lqr_q needs {axes} weights, none of them negative")
    if not 0 < r < np.inf:
        raise PoiseError(f"lqr_r cannot be {r}: it must be positive")
    return np.array([*q, r], float)


def linearise(plant: Plant, names: Sequence[str]) -> Linear:
    """Of the smooth part of the rates. The names are the coordinates', and then the input's."""

    def rates(nudge: Floats) -> Floats:
        with trying("the plant"):
            return np.array(plant.rates(tuple(nudge[:-1].tolist()), float(nudge[-1])))

    def agree(slopes: Floats) -> bool:
        return bool(np.ptp(slopes, axis=0).max() <= 1e-4 * max(1, abs(slopes).max()))

    columns, jumps = [], []
    for axis, (name, unit) in enumerate(zip(names, np.eye(len(names)), strict=True)):
        steps = [side * step for step in STEPS for side in (1, -1)]
        nearby = np.array([(rates(2 * h * unit) - rates(h * unit)) / h for h in steps])
        at_zero = np.array([rates(h * unit) / h for h in (STEP, -STEP)])
        if not agree(nearby):
            raise PoiseError(
                f"the plant has no linear model: its rates have no one slope where {name} is 0"
            )
        smooth = agree(np.vstack([at_zero, nearby]))
        columns.append(at_zero[0] if smooth else nearby[:2].mean(axis=0))
        jumps += [axis] * bool(abs(at_zero).max() * STEP > 1e-9)
    # States may differ in scale, so a slope is judged beside those of its own coordinate.
    least = STEP**0.5 * abs(np.array(columns)).max()
    slopes = np.transpose(
        [cleaned(each, each / 100) * (abs(each) > least) + 0.0 for each in columns]
    )
    return Linear(slopes[:, :-1], slopes[:, -1], jumps=tuple(jumps))


def cleaned(values: Floats, beside: Floats) -> Floats:
    return np.where(abs(values) <= NOISE * abs(beside).max(), 0.0, values)


def _without_rounding(coefficients: list[float], frequency: float) -> list[float]:
    """Zero the terms of a polynomial that are mere rounding at this frequency."""
    terms = np.array(coefficients) / frequency ** np.arange(len(coefficients))
    return list(np.where(cleaned(terms, terms), coefficients, 0.0))


def _krylov_rank(a: Floats, vectors: Floats) -> int:
    rows = np.vstack([vectors @ np.linalg.matrix_power(a.T, power) for power in range(len(a))])
    return int(
        np.linalg.matrix_rank(rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-300))
    )
