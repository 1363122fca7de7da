"""Least-squares policy iteration on a quadratic Q-function (Bradtke, Ydstie and Barto, 1994;
Lagoudakis and Parr, 2003). From its own steps alone, it finds the gain that LQR would."""

import threading
from typing import NamedTuple

import numpy as np

from poise.agents.agent import Traits
from poise.agents.pseudocode import Lines, within
from poise.compile import Floats, Integers, Vector, part
from poise.compile.callback import reraise
from poise.compile.memory import of_seed
from poise.compile.random import split
from poise.control.controllers import LqrSettings, Saturated, StateFeedback
from poise.control.linear import checked_weights
from poise.engine.budget import Budget, Limits
from poise.engine.curves import Curves
from poise.engine.method import Method
from poise.engine.process import Job, Process, Worker
from poise.engine.rollout import UNRECORDED, rollout
from poise.envs.wrappers import TimeLimit
from poise.features.quadratic import greedy_gain
from poise.language import tr
from poise.settings import Given, setting

ROOM = 5000  # the latest steps, which it learns from
HISTORY = 500  # episodes whose gains are kept
IMPROVEMENTS, REWEIGHINGS = 200, 3


class LspiSettings(LqrSettings):
    discount: float = setting(1.0, "always 1", ge=1, le=1)
    excitation: float = setting(
        0.05, "the noise that it explores with, of the input's limit", gt=0, le=1
    )


@part
class Excited(NamedTuple):
    law: StateFeedback
    noise: Floats

    def act(self, state: Vector, integrals: Vector) -> tuple[float, Vector]:
        step = integrals[0]
        return self.law.act(state, integrals)[0] + self.noise[int(step)], (step + 1, 0.0)


class Lspi(Process):
    """An episode is played whole, and the policy is then improved on all the steps so far."""

    def __init__(self, settings: LspiSettings, job: Job) -> None:
        super().__init__(job)
        axes, memory = len(job.origin), self.memory
        self.costs = np.diag(checked_weights(settings.lqr_q or (), settings.lqr_r, axes))
        self.noise = settings.excitation * job.input_limit
        memory.floats("q", axes + 1, axes + 1)
        memory.floats("samples", ROOM, 2 * axes + 1)  # state, input and next state
        memory.floats("gains", HISTORY, axes + 1)  # the steps so far, and the gain then

    def deal(self, rows: Integers, workers: int) -> list[Integers]:
        return list(rows[:, None])

    def worker(self, goal: Limits, workers: int) -> Worker:
        rollout.compiled_for(TimeLimit(self.job.env, 1), self._policy(0, 0, 1), 0, 0, UNRECORDED)

        def work(rows: Integers, stop: threading.Event) -> None:
            while not (self.done(rows[0], goal) or stop.is_set()):
                self._episode(int(rows[0]))

        return work

    def _policy(self, row: int, episode: int, steps: int) -> Saturated:
        law = StateFeedback(tuple(greedy_gain(self.memory.arrays["q"][row]).tolist()))
        noise = np.random.default_rng([self.job.seeds[row], episode]).normal(
            0, self.noise, steps + 1
        )
        return Saturated(Excited(law, noise), self.job.input_limit)

    def _episode(self, row: int) -> None:
        own = {name: array[row : row + 1] for name, array in self.memory.arrays.items()}
        before, number = int(own["steps"][0]), int(own["episodes"][0])
        most = min(self.limits.episode_steps, self.limits.steps - before, ROOM)
        record, key = np.empty((most + 1, len(self.costs))), split(0, self.job.seeds[row]) >> 1
        policy = self._policy(row, number, most)
        env = of_seed(self.memory.spread(self.job.env), row)
        _, total, length, fell = rollout(TimeLimit(env, most), policy, key, number, record)
        reraise()
        samples = own["samples"][0]
        steps = np.hstack([record[:length], record[1 : length + 1, :-1]])
        samples[(before + np.arange(length)) % ROOM] = steps
        if (form := improved(samples, self.costs)) is not None:
            own["q"][0] = -form
        own["gains"][0, min(number, HISTORY - 1)] = before + length, *greedy_gain(own["q"][0])
        Curves(own["curves"][0]).record(number, total, length, fell)
        own["steps"][0], own["episodes"][0] = before + length, number + 1


def improved(samples: Floats, costs: Floats) -> Floats | None:
    """The form of the least cost to go; or None while the samples cannot fix it.

    No policy is known to be stable at first, so the discount begins low, and rises to 1 as far as
    each new policy allows (Lamperski, 2020).
    """
    axes = len(costs) - 1
    samples = samples[samples[:, : axes + 1].any(axis=1) & (abs(samples) < 1e100).all(axis=1)]
    if len(samples) < (axes + 1) * (axes + 2) // 2:
        return None
    sizes = np.sqrt(np.mean(samples[:, : axes + 1] ** 2, axis=0)).clip(1e-100)
    here, there = samples[:, : axes + 1] / sizes, samples[:, axes + 1 :] / sizes[:-1]
    if (ahead := _expected(here, there)) is None:
        return None
    costs, gain, discount = costs * np.outer(sizes, sizes), np.zeros(axes), 0.0
    # What each product of the next state is, as a form in this state and input.
    forms = np.array([_form(column, axes + 1) for column in ahead.T])
    for _ in range(IMPROVEMENTS):
        loop = np.vstack([np.eye(axes), -gain])
        onward = _coefficients(loop.T @ forms @ loop).T
        growth = abs(np.linalg.eigvals(onward)).max()
        discount = min(1.0, (discount + 9 / max(growth, 1e-9)) / 10)
        value = np.linalg.lstsq(
            np.eye(len(onward)) - discount * onward, _coefficients(loop.T @ costs @ loop)
        )[0]
        form = costs + discount * np.tensordot(value, forms, 1)
        before, gain = gain, form[-1, :-1] / form[-1, -1]
        if not (np.isfinite(gain).all() and form[-1, -1] > 0):
            return None
        if discount == 1 and np.allclose(gain, before, 1e-9, 0):
            break
    return np.asarray(form / np.outer(sizes, sizes))


def _expected(here: Floats, there: Floats) -> Floats | None:
    """LSTD's projection of the next state's features on those of the state and the input.

    No plant is quite linear. So a step counts for more if it was small, and then if it fits.
    """
    change, features, onward = there - here[:, :-1], _squares(here), _squares(there)
    sizes = np.linalg.norm(change / change.std(axis=0).clip(1e-100), axis=1, keepdims=True)
    weights = sizes.clip(0.01) ** -4
    for _ in range(REWEIGHINGS):
        ahead, _, rank, _ = np.linalg.lstsq(features * weights, onward * weights)
        misses = np.linalg.norm(features @ ahead - onward, axis=1, keepdims=True)
        weights = 1 / (misses + np.quantile(misses, 0.1) + 1e-14)
    return ahead if rank == len(ahead) else None


def _squares(points: Floats) -> Floats:
    rows, columns = np.triu_indices(points.shape[1])
    return np.asarray(points[:, rows] * points[:, columns])


def _coefficients(forms: Floats) -> Floats:
    """Of those products, in each symmetric form."""
    rows, columns = np.triu_indices(forms.shape[-1])
    return np.asarray(forms[..., rows, columns] * (2 - (rows == columns)))


def _form(coefficients: Floats, size: int) -> Floats:
    form = np.zeros((size, size))
    form[np.triu_indices(size)] = coefficients / 2
    return form + form.T


def pseudocode(settings: Given) -> Lines:
    improve = within(
        tr("Until $K$ stops changing:"),
        tr(
            "Fit the quadratic form {equation} to the latest steps, by least squares",
            equation=r"$Q(z, u) = c(z, u) + \beta\,Q(z', -K z')$",
        ),
        tr("Set $K$ so that $u = -K z$ makes $Q(z, u)$ least"),
        tr(
            "Raise {discount} towards {goal}, as far as $K$ keeps the cost finite",
            discount=r"$\beta$",
            goal=r"$\gamma$",
        ),
    )
    play = tr(
        "Act by $u = -K z$, plus noise whose deviation is {share} of the input's limit",
        share=r"$\sigma$",
    )
    start = r"$K \leftarrow 0, \quad \beta \leftarrow 0$"
    return [r"$K \leftarrow 0$", *within(tr("For each episode:"), play, start, *improve)]


PLANNER = Method(
    "lspi",
    "LSPI",
    "learns a quadratic Q-function, and so LQR's gain, from seconds of experience",
    LspiSettings,
    Lspi,
    Traits(table=False, step_size=False, settles=False),
    Budget,
    keeps=("discount",),
    ignores=("force_levels", "hold", "shaping", "calm"),
)
