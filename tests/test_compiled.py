import math
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import chisquare

from poise.compile import Kernel, Memory
from poise.compile.random import context_of, split
from poise.compile.trig import SMALL, SmallAngle, sin_cos
from poise.errors import PoiseError


@Kernel
def sines_and_cosines(angles, out):
    for index in range(len(angles)):
        out[0, index], out[1, index] = sin_cos(angles[index])


@Kernel
def draws(key, bits, dice):
    for step in range(len(bits)):
        now = context_of(key, step, 0)
        bits[step], dice[step, 0], dice[step, 1] = now.bits, 4 * now.uniform(0), now.below(4, 1)
        dice[step, 2], dice[step, 3] = now.branch(-1).below(4, 0), now.branch(-1).draw(1) & 3


def drawn(seed, steps):
    bits, dice = np.empty(steps, np.uint32), np.empty((steps, 4), int)
    draws(np.uint64(split(0, seed)), bits, dice)
    return bits, dice


@pytest.mark.parametrize("reach", [1e-9, 1, 10, 1e5])
def test_sine_and_cosine_match_the_maths_library(reach):
    angles = np.random.default_rng(0).uniform(-reach, reach, 10_000)
    out = np.empty((2, len(angles)))
    sines_and_cosines(angles, out)
    expected = [list(map(math.sin, angles)), list(map(math.cos, angles))]
    np.testing.assert_allclose(out, expected, rtol=5e-16, atol=3e-16 * (reach > 1))


def test_the_short_series_are_right_for_small_angles():
    for angle in np.linspace(-SMALL, SMALL, 101):
        assert SmallAngle().sin_cos(angle) == pytest.approx(
            (np.sin(angle), np.cos(angle)), abs=2e-14
        )


def test_keys_are_splitmix64_and_draws_are_the_same_in_python_and_compiled():
    published = [6457827717110365317, 3203168211198807973, 9817491932198370423]  # seed 1234567
    assert [split(1234567, index) for index in range(3)] == published
    assert drawn(7, 50)[0].tolist() == [context_of(split(0, 7), n, 0).bits for n in range(50)]


def test_draws_are_independent_within_a_step_between_steps_and_between_seeds():
    dice, others = drawn(7, 400_000)[1], drawn(8, 400_000)[1]
    choices = [*dice.T, np.roll(dice[:, 0], 1), others[:, 0]]
    counts = np.bincount(np.ravel_multi_index(choices, (4,) * 6), minlength=4**6)
    assert chisquare(counts).pvalue > 0.001


def test_no_stream_is_a_stretch_of_another():
    """On one cycle of 2**32, 200 such streams would overlap by far more than a pair of draws."""
    streams = (drawn(seed, 50_000)[0].astype(np.uint64) for seed in range(200))
    pairs = np.sort(np.concatenate([bits[:-1] << 32 | bits[1:] for bits in streams]))
    assert np.diff(pairs).all()


def test_memory_refuses_before_it_allocates():
    memory = Memory(1000)
    with pytest.raises(PoiseError, match="limit is 4 GiB"):
        memory.floats("q", 10**12, fill=1.0)
    assert not memory.arrays


PROGRAM = """
import logging
from typing import NamedTuple
from poise.compile import Kernel, part
from parts import Adder
logging.basicConfig(level=logging.INFO)
@Kernel
def apply(adder):
    return adder.result()
@Kernel
def double(number):
    return 2 * number
print(apply(Adder(double(1))))
"""
PARTS = """
from typing import NamedTuple
from poise.compile import part
@part
class Adder(NamedTuple):
    number: int
    def result(self):
        return self.number + {}
"""


@pytest.mark.long
def test_the_cache_is_used_and_is_never_stale_or_fatal():
    def run(added):
        Path("parts.py").write_text(PARTS.format(added))
        environment = os.environ | {"NUMBA_CACHE_DIR": "cache"}
        done = subprocess.run(
            [sys.executable, "-B", "program.py"], capture_output=True, text=True, env=environment
        )
        return done.stdout.strip(), "Compiling" in done.stderr

    Path("program.py").write_text(PROGRAM)
    assert run(1) == ("3", True)
    assert run(1) == ("3", False)
    assert run(20) == ("22", False)
    for damage in (lambda data: data[:30], lambda data: data[:2000] + b"x" * 500 + data[2500:]):
        for file in Path("cache").rglob("*.nb?"):
            file.write_bytes(damage(file.read_bytes()))
        assert run(20) == ("22", True)
        assert run(20) == ("22", False)


def test_a_cache_that_cannot_be_written_and_a_crowded_start_cost_only_time():
    Path("parts.py").write_text(PARTS.format(1))
    Path("program.py").write_text(PROGRAM)
    Path("wall").touch()  # no folder can be made below a file, even by an administrator
    nowhere = {
        "NUMBA_CACHE_DIR": "wall/cache",
        "NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator",
    }
    starts = [
        subprocess.Popen(
            [sys.executable, "-B", "program.py"], stdout=subprocess.PIPE, env=os.environ | extra
        )
        for extra in (nowhere, *[{"NUMBA_CACHE_DIR": "cache"}] * 2)
    ]
    assert [start.communicate()[0].strip() for start in starts] == [b"3"] * 3
