"""A log's motion on an even clock, in Poise's signs, and first guesses at the rig behind it."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import degrees, pi, remainder

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from poise.compile import Flags, Floats
from poise.errors import PoiseError
from poise.identification.log import Log

BLUR = 0.02  # seconds, over which both sides of each equation are averaged
SHORTEST, LONGEST, SLOWEST = 4, 600, 0.05  # seconds: of a log, and between its samples
LATEST = 0.2
UNITS = "Check that each heading has its unit, as in time (ms), and any encoder's setting"


@dataclass(frozen=True)
class Motion:
    log: Log
    notes: tuple[str, ...] = ()  # what was done to it

    @cached_property
    def step(self) -> float:
        """The usual one. Jitter evens out of a mean, and dropped samples stay out of it."""
        gaps = np.diff(self.log.time)
        return max(float(gaps[gaps < 1.75 * np.median(gaps)].mean()), 1e-4)

    @cached_property
    def time(self) -> Floats:
        return np.arange(0, self.log.time[-1], self.step)

    @cached_property
    def places(self) -> Floats:
        """The position and the angle."""
        log = self.log
        return np.asarray(CubicSpline(log.time, [log.position, log.angle], axis=1)(self.time))

    @cached_property
    def rates(self) -> Floats:
        return np.asarray(
            gaussian_filter1d(self.places, max(0.004 / self.step, 0.7), order=1) / self.step
        )

    @cached_property
    def accelerations(self) -> Floats:
        """Noisy, but with no bias, and the noise cancels in a blur."""
        return np.pad(np.diff(self.places, 2), ((0, 0), (1, 1))) / self.step**2

    @cached_property
    def kept(self) -> Flags:
        """The moments to compare at: a blur apart, and clear of the ends and of any gap."""
        after = np.searchsorted(self.log.time, self.time, "right").clip(1, len(self.log.time) - 1)
        bad = np.diff(self.log.time)[after - 1] > max(4.5 * self.step, 0.03)
        bad[[0, -1]] = True
        clear = ~maximum_filter1d(bad, 2 * round(LATEST / self.step) + 1)
        return np.asarray(clear & (np.arange(len(bad)) % max(1, round(BLUR / self.step)) == 0))

    def blurred(self, values: Floats) -> Floats:
        return np.asarray(
            gaussian_filter1d(values, max(BLUR / self.step, 1.5), truncate=5)[..., self.kept]
        )

    def noise(self) -> Floats:
        """The variance that the sensors alone put into each blurred acceleration. Over a few
        samples true motion is smooth, so fourth differences are all noise."""
        readings = np.diff([self.log.position, self.log.angle], 4).var(axis=1) / 70
        pulse = gaussian_filter1d(np.pad([1.0, -2, 1], 1000), max(BLUR / self.step, 1.5))
        return np.asarray(readings * (pulse @ pulse) / self.step**4)

    def force(self, dead_zone: float = 0.0, delay: float = 0.0, lag: float = 0.0) -> Floats:
        """What reaches the cart, as a mean about each moment."""
        log, edges = self.log, np.r_[self.time, self.time[-1] + self.step] - self.step / 2
        acting = log.force - log.force.clip(-dead_zone, dead_zone)
        impulse = np.r_[0, np.cumsum(acting[:-1] * np.diff(log.time))]
        means = np.diff(np.interp(edges, log.time, impulse)) / self.step
        size = 2 ** int(np.log2(len(means) + 2 / self.step) + 1)
        s = 2j * pi * np.fft.rfftfreq(size, self.step)
        return np.fft.irfft(np.fft.rfft(means, size) * np.exp(-s * delay) / (1 + s * lag))[
            : len(means)
        ]

    def swing(self) -> tuple[float, float]:
        """By regression: the square of the pole's frequency, and its answer to an acceleration."""
        angle, (along, around) = self.places[1], self.accelerations
        terms = np.array([np.sin(angle), np.cos(angle) * along, np.cos(angle), self.rates[1]])
        square, answer, *_ = np.linalg.lstsq(self.blurred(terms).T, self.blurred(around))[0]
        return float(square), float(answer)

    def response(self) -> tuple[float, float]:
        """The same of the cart: how late it answers, and its acceleration for a unit of force."""
        along, delays = self.blurred(self.accelerations[0]), np.arange(0, LATEST, 0.005)
        forces = self.blurred(np.array([self.force(0, delay) for delay in delays]))
        slopes = forces @ along / (squares := (forces**2).sum(axis=1))
        best = (slopes**2 * squares).argmax()
        return float(delays[best]), float(slopes[best])

    def turned(self, note: str, **columns: Floats) -> "Motion":
        log: Log = self.log._replace(**columns)  # type: ignore[arg-type]
        return replace(self, log=log, notes=(*self.notes, note))


def motion_of(log: Log, gravity: float) -> Motion:
    """With the angle at 0 where the pole is upright. The position's sign is taken as it is."""
    motion = Motion(log)
    if motion.step > SLOWEST or not SHORTEST <= log.time[-1] <= LONGEST:
        raise PoiseError(
            f"it lasts {log.time[-1]:g} s, with a sample every {motion.step:.3g} s. It needs "
            f"{SHORTEST} to {LONGEST} s, and a sample at least every {SLOWEST} s. {UNITS}"
        )
    if motion.kept.sum() < 100:
        raise PoiseError("too many of its samples were dropped")
    if np.ptp(log.position) < 0.001 and log.angle.std() > 0.05:
        raise PoiseError("its pole swings, but its position stands still: check that encoder")
    if np.ptp(log.position) < 0.005 or log.angle.std() < 0.005 or not np.ptp(log.force):
        raise PoiseError(
            f"it has too little motion: the cart moves by {1000 * np.ptp(log.position):.2g} mm, "
            f"and the pole by {degrees(log.angle.std()):.2g} degrees RMS. Shake it harder"
        )
    centre = np.exp(1j * log.angle).mean()
    askew = abs(centre) > 0.7 and abs(remainder(np.angle(centre), pi)) > 0.35
    if askew or np.median(abs(np.diff(log.angle))) > 20 * motion.step:
        raise PoiseError(f"its pole does not swing about an angle of 0 or half a turn. {UNITS}")
    if motion.swing()[0] < 0:  # gravity pulls it towards 0
        motion = motion.turned("The angle is 0 where the pole hangs.", angle=log.angle + pi)
    square, answer = motion.swing()
    if not 0.9 < (size := abs(square / answer / gravity)) < 1.11:
        raise PoiseError(
            f"it does not fit the model: for this swing, the cart moves {size:.3g} times as far "
            f"as it should. {UNITS}"
        )
    if answer < 0:
        motion = motion.turned(
            "The angle has the opposite sign to Poise's.", angle=-motion.log.angle
        )
    if motion.response()[1] < 0:
        motion = motion.turned("The force has the opposite sign to the position.", force=-log.force)
    return motion
