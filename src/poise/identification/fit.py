"""The cart-pole's numbers that best explain a log's accelerations, by its own equations."""

from collections.abc import Callable
from dataclasses import dataclass
from math import radians, sqrt
from typing import NamedTuple, cast

import numpy as np
from scipy.optimize import least_squares

from poise.compile import Floats, Vector
from poise.compile.trig import Trigonometry
from poise.errors import PoiseError
from poise.identification.motion import LATEST, Motion
from poise.plants.cartpole import CartPolePlant, CartPoleRig
from poise.plants.hardware import Accelerated, holding
from poise.plants.integrators import Plant
from poise.settings import Given

Numbers = dict[str, float]
FITTED, BLOCKS = 0.75, 8  # the share of the log that is used, and its parts for the jackknife
STUDENT = 2.365  # for 95%, with so many
EXPLAINED = 0.9  # of each acceleration's variance, in the rest of the log, and but for noise
STOPPING = 0.01  # seconds, over which friction holds a slow cart
# For each number, a size that does not matter to a teaching rig.
SLIGHT = {"cart_mass": 0.01, "pole_mass": 0.005, "half_length": 0.005, "inertia": 1e-4}
SLIGHT |= {"friction": 0.3, "dry_friction": 0.05, "pivot_friction": 1e-4, "dead_zone": 0.05}
SLIGHT |= {"delay": 0.002, "motor_lag": 0.002, "angle_offset": 0.1}


class Arrays:
    def sin_cos(self, angle: Floats) -> tuple[Floats, Floats]:
        return np.sin(angle), np.cos(angle)


class Estimate(NamedTuple):
    value: float
    uncertainty: float  # half of a 95% interval, from how much parts of the log disagree


@dataclass(frozen=True)
class Model:
    motion: Motion
    servo: bool
    rod: bool  # the inertia follows from the length

    def whole(self, numbers: Numbers) -> Numbers:
        rod = numbers["pole_mass"] * numbers["half_length"] ** 2 / 3
        return numbers | ({"inertia": rod} if self.rod else {})

    def accelerations(self, numbers: Numbers) -> Floats:
        """The cart's for the log's force, and the pole's for the log's cart; both blurred."""
        motion, n = self.motion, self.whole(numbers)
        fields = (n[name] for name in CartPolePlant._fields[:-1])
        plant: Plant = CartPolePlant._make([*fields, cast(Trigonometry, Arrays())])
        (x, angle), (velocity, spin) = motion.places, motion.rates
        state = cast(Vector, (x, velocity, angle - radians(n["angle_offset"]), spin))
        force = cast(float, motion.force(n["dead_zone"], n["delay"], n["motor_lag"]))
        along = force
        if not self.servo:
            free = plant.rates(state, force)[1]
            per_force = plant.rates(state, force + 1)[1] - free
            along = free + per_force * holding(
                velocity, free, per_force, STOPPING, n["dry_friction"]
            )
        around = Accelerated(plant).rates(state, motion.accelerations[0])[3]
        return motion.blurred(np.array([along, around]))

    def derived(self, numbers: Numbers) -> Numbers:
        """What a controller depends on most. A log fixes these better than their parts."""
        n = self.whole(numbers)
        moment = n["pole_mass"] * n["half_length"]
        square = moment * n["gravity"] / (n["inertia"] + moment * n["half_length"])
        return {"frequency": sqrt(abs(square)), "lateness": n["delay"] + n["motor_lag"]}


class Fit(NamedTuple):
    estimates: dict[str, Estimate]  # of what was fitted, and then of what follows
    rod: bool
    time: Floats  # of the part that was not used
    measured: Floats  # the cart's and the pole's accelerations there
    modelled: Floats

    @property
    def explained(self) -> Floats:
        missed = np.mean((self.measured - self.modelled) ** 2, axis=1)
        return np.asarray(1 - missed / self.measured.var(axis=1).clip(1e-300))

    @property
    def unfixed(self) -> list[str]:
        """Those that might be a third larger or smaller, where that matters."""
        return [
            name
            for name, (value, doubt) in self.estimates.items()
            if name in SLIGHT and not doubt <= max(abs(value) / 3, SLIGHT[name])
        ]


def fit(motion: Motion, rig: CartPoleRig, known: Given) -> Fit:
    """Motion alone fixes only two of the pole's three numbers, so one is known or it is a rod."""
    pole = known.keys() & {"pole_mass", "half_length", "inertia"}
    model = Model(
        motion,
        rig.servo,
        known.get("inertia") == "rod" or not pole or (rig.servo and "inertia" not in pole),
    )
    idle = {"cart_mass", "pole_mass", "friction", "dry_friction"} if rig.servo else set()
    free = [n for n in SLIGHT if n not in {*known, *idle} and not (n == "inertia" and model.rod)]
    numbers = _guess(motion, rig) | {
        n: known[n] for n in known.keys() & SLIGHT if known[n] != "rod"
    }
    measured, scales = motion.blurred(motion.accelerations), np.array([SLIGHT[n] for n in free])
    used = int(FITTED * measured.shape[1])

    def at(values: Floats) -> Numbers:
        return numbers | dict(zip(free, (values * scales).tolist(), strict=True))

    def misses(values: Floats, weights: Floats) -> Floats:
        return np.asarray(
            (weights @ (measured - model.accelerations(at(values)))[:, :used]).T.ravel()
        )

    lows = [-200.0 if n == "angle_offset" else 1e-3 * (n in list(SLIGHT)[:3]) for n in free]
    highs = [LATEST / SLIGHT[n] if n in ("delay", "motor_lag") else np.inf for n in free]
    values, weights = (
        np.array([numbers[n] for n in free]) / scales,
        np.diag(1 / measured.std(axis=1)),
    )
    for _ in range(3):  # each equation counts by how well it held in the round before
        found = least_squares(
            misses, values, bounds=(lows, highs), args=(weights,), ftol=1e-6, max_nfev=50
        )
        values, left = found.x, misses(found.x, np.eye(2)).reshape(-1, 2)
        floor = 1e-8 * np.diag(measured.var(axis=1))
        weights = np.linalg.inv(np.linalg.cholesky(left.T @ left / len(left) + floor))

    def reported(values: Floats) -> Numbers:
        return {name: at(values)[name] for name in free} | model.derived(at(values))

    estimates = _jackknife(reported, values, np.asarray(found.jac), found.fun)
    rest = measured[:, used:], model.accelerations(at(values))[:, used:]
    result = Fit(estimates, model.rod, motion.time[motion.kept][used:], *rest)
    if not (result.explained + 2 * motion.noise() / rest[0].var(axis=1)).min() >= EXPLAINED:
        cart, swing = result.explained.clip(0)
        raise PoiseError(
            f"it does not fit the model: in its last quarter, the best rig explains {cart:.0%} of "
            f"the cart's acceleration and {swing:.0%} of the pole's. Did the cart stop, hit an "
            "end, or slip? Is a unit, or a value that you gave, wrong?"
        )
    if not (frequency := estimates["frequency"]).uncertainty <= 0.03 * frequency.value:
        raise PoiseError("it has too little motion to fix the pole's frequency: shake it harder")
    return result


def _guess(motion: Motion, rig: CartPoleRig) -> Numbers:
    length, (late, per_force) = 0.75 * rig.gravity / motion.swing()[0], motion.response()
    force, late = float(motion.log.force.std()), max(late, 0.002)
    return rig.parameters() | {
        "cart_mass": 1 / per_force,
        "half_length": length,
        "inertia": rig.pole_mass * length**2 / 3,
        "friction": 0.1,
        "pivot_friction": 1e-5,
        "dry_friction": 0.1 * force,
        "dead_zone": 0.05 * force,
        "delay": late / 2,
        "motor_lag": late / 2,
        "angle_offset": 0.0,
    }


def _jackknife(
    reported: Callable[[Floats], Numbers], values: Floats, slopes: Floats, misses: Floats
) -> dict[str, Estimate]:
    """Leave out each block of the log in turn. One linear step stands for each new fit."""
    best, shifts = reported(values), []
    nudged = np.array(
        [list(reported(values + 1e-6 * unit).values()) for unit in np.eye(len(values))]
    )
    gradients = (nudged - list(best.values())) / 1e-6
    for block in np.array_split(np.arange(len(misses)), BLOCKS):
        rows = np.delete(slopes, block, axis=0)
        pull = rows.T @ np.delete(misses, block)
        shifts.append(np.linalg.solve(rows.T @ rows + 1e-9 * np.eye(len(values)), pull) @ gradients)
    # What no block moves at all would look certain, so the usual formula is a floor.
    inverse = np.linalg.inv(slopes.T @ slopes + 1e-9 * np.eye(len(values)))
    floor = np.einsum("ik,ij,jk->k", gradients, inverse, gradients).clip(0)
    doubts = STUDENT * np.sqrt(np.maximum((BLOCKS - 1) * np.var(shifts, axis=0), floor))
    return {
        name: Estimate(best[name], float(doubt)) for name, doubt in zip(best, doubts, strict=True)
    }
