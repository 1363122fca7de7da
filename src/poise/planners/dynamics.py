"""A plant's motion as regression fits it: the change of state, from features of the state
and the input. The features are the same for any plant, and are not the terms of its equations."""

from itertools import combinations_with_replacement, product
from typing import NamedTuple

import numpy as np

from poise.compile import Floats, Integers, Part, Vector, put
from poise.compile.random import context_of, split
from poise.compile.trig import sin_cos
from poise.plants.integrators import LinearMotion, Motion
from poise.plants.swingup import wrapped

HARMONICS = 2
STEEPER, ROUNDS = 3.0, 30  # a penalty's factor for each order of its term, and its revisions
FLOOR = 1e-4  # no fit is trusted to explain more than all but this share
ANGLE = 2  # the axis that goes round


class Terms(Part):
    """Each coordinate, the input and 1."""

    values: Floats

    def fill(self, state: Vector, control: float) -> None:
        for axis in range(len(state)):
            self.values[axis] = state[axis]
        self.values[len(state)], self.values[len(state) + 1] = control, 1.0

    def change(self, axis: int, difference: float) -> float:
        return difference


class Products(Terms):
    """Products of up to two of those, but for the angle, each times a harmonic of the angle."""

    factors: Floats  # the same terms, and then 1 and the sine and cosine of each multiple
    picks: Integers  # for each product, its three factors

    def fill(self, state: Vector, control: float) -> None:
        factors, first = self.factors, len(state) + 1
        for axis in range(len(state)):
            factors[axis] = state[axis]
        factors[first - 1], factors[first] = control, 1.0
        for multiple in range(1, HARMONICS + 1):
            place = first + 2 * multiple
            factors[place - 1], factors[place] = sin_cos(multiple * state[ANGLE])
        for term in range(len(self.values)):
            one, other, wave = self.picks[term, 0], self.picks[term, 1], self.picks[term, 2]
            self.values[term] = factors[one] * factors[other] * factors[wave]

    def change(self, axis: int, difference: float) -> float:
        return wrapped(difference) if axis == ANGLE else difference


class Basis(NamedTuple):
    picks: Integers  # as in `Products`; empty for `Terms`
    odd: Integers  # the terms that change sign with the state and the input
    orders: Integers

    @classmethod
    def of(cls, axes: int, nonlinear: bool) -> "Basis":
        if not nonlinear:
            return cls(np.empty((0, 3), int), np.arange(axes + 1), np.zeros(axes + 2, int))
        one, plain = axes + 1, [factor for factor in range(axes + 2) if factor != ANGLE]
        pairs, waves = combinations_with_replacement(plain, 2), range(2 * HARMONICS + 1)
        picks = np.array([(*pair, one + wave) for pair, wave in product(pairs, waves)])
        degrees, wave = (picks[:, :2] != one).sum(axis=1), picks[:, 2] - one
        return cls(picks, np.flatnonzero((degrees + wave) % 2), degrees + (wave + 1) // 2)

    def terms(self, values: Floats, factors: Floats) -> Terms:
        return Products(values, factors, self.picks) if len(self.picks) else Terms(values)


class Recording(Part):
    """A plant's motion, which sums what the fit needs as it goes."""

    motion: Motion
    terms: Terms
    moments: Floats  # terms x (terms, change of state)
    squares: Floats  # of each axis's change
    noise: Vector  # the deviation of each axis's readings
    key: Floats
    readings: Integers

    def advance(self, state: Vector, control: float) -> Vector:
        after, values = self.motion.advance(state, control), self.terms.values
        before, seen = self.read(state, 0), self.read(after, 1)
        self.readings[0] += 1
        self.terms.fill(before, control)
        for row in range(len(values)):
            for column in range(len(values)):
                self.moments[row, column] += values[row] * values[column]
        for axis in range(len(state)):
            change = self.terms.change(axis, seen[axis] - before[axis])
            self.squares[axis] += change * change
            for row in range(len(values)):
                self.moments[row, len(values) + axis] += values[row] * change
        return after

    def read(self, state: Vector, later: int) -> Vector:
        now = context_of(split(0, int(self.key[0])), self.readings[0] + later, 0)
        for axis in range(len(state)):
            state = put(state, axis, state[axis] + self.noise[axis] * now.normal(axis))
        return state


class Fitted(Part):
    terms: Terms
    gains: Floats  # axes x terms

    def advance(self, state: Vector, control: float) -> Vector:
        self.terms.fill(state, control)
        for axis in range(len(state)):
            change = 0.0
            for term in range(len(self.terms.values)):
                change += self.gains[axis, term] * self.terms.values[term]
            state = put(state, axis, state[axis] + change)
        return put(state, ANGLE, wrapped(state[ANGLE]))


def fit(moments: Floats, squares: Floats, basis: Basis, symmetric: bool) -> Motion:
    """Adding mirrored samples would just cancel the even terms, so those are left out."""
    count = len(moments)
    used, gains = basis.odd if symmetric else np.arange(count), np.zeros(moments[:, count:].shape)
    sizes = np.sqrt(moments.diagonal()[used]).clip(1e-150)[:, None]
    products, targets = moments[used][:, used] / sizes / sizes.T, moments[used, count:] / sizes
    linear = not len(basis.picks)
    if np.isfinite(moments).all() and linear:
        gains[used] = np.linalg.lstsq(products, targets, rcond=1e-12)[0] / sizes
    elif np.isfinite(moments).all():
        samples = moments.diagonal()[basis.orders.argmin()]
        for axis, (target, square) in enumerate(zip(targets.T, squares, strict=True)):
            found = _relevant(products, target, square, samples, basis.orders[used])
            gains[used, axis] = found / sizes[:, 0]
    if linear:
        return LinearMotion(gains)
    kept = np.flatnonzero(gains.any(axis=1))
    room = np.zeros(len(kept)), np.zeros(factor_count(moments.shape[1] - count))
    return Fitted(Products(*room, basis.picks[kept]), np.ascontiguousarray(gains[kept].T))


def _relevant(
    products: Floats, target: Floats, square: float, samples: float, orders: Integers
) -> Floats:
    """Ridge regression in which the data choose each term's penalty (Tipping, 2001). So noise
    finds few terms to mislead. `square` is the sum of the squares of what is fitted."""
    penalties, gains = 1e-4 * STEEPER**orders, 0 * target
    for _ in range(ROUNDS if square else 0):
        inverse = np.linalg.inv(products + np.diag(penalties))
        gains, shares = inverse @ target, (1 - penalties * inverse.diagonal()).clip(1e-12)
        missed = max(float(square - 2 * gains @ target + gains @ products @ gains), FLOOR * square)
        variance = missed / max(samples - float(shares.sum()), 1)
        penalties = (variance * shares / (gains**2).clip(1e-200) * STEEPER**orders).clip(
            1e-10, 1e10
        )
    return gains


def factor_count(axes: int) -> int:
    return axes + 2 + 2 * HARMONICS
