import math
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import chisquare

from poise.compile import Kernel, Memory
from poise.compile.numbers import real, whole
from poise.compile.random import below, split, stirred, uniform
from poise.compile.trig import sin_cos
from poise.errors import PoiseError


@Kernel
def sines_and_cosines(angles, out):
    for index in range(len(angles)):
        out[0, index], out[1, index] = sin_cos(angles[index])


@Kernel
def draws(key, bits, floats, dice):
    for index in range(len(bits)):
        bits[index] = luck = split(key, index)
        floats[index], dice[index] = uniform(luck), below(luck, 6)


@pytest.mark.parametrize("reach", [1e-9, 1, 10, 1e5])
def test_sine_and_cosine_match_the_maths_library(reach):
    angles = np.random.default_rng(0).uniform(-reach, reach, 10_000)
    out = np.empty((2, len(angles)))
    sines_and_cosines(angles, out)
    expected = [list(map(math.sin, angles)), list(map(math.cos, angles))]
    np.testing.assert_allclose(out, expected, rtol=5e-16, atol=3e-16 * (reach > 1))


def test_the_stream_is_splitmix64_in_python_and_compiled():
    published = [6457827717110365317, 3203168211198807973, 9817491932198370423]  # seed 1234567
    bits, floats, dice = np.empty(60_000, np.uint64), np.empty(60_000), np.empty(60_000, int)
    draws(1234567, bits, floats, dice)
    assert bits[:3].tolist() == [split(1234567, index) for index in range(3)] == published
    assert floats.mean() == pytest.approx(0.5, abs=0.005)
    assert np.bincount(dice) == pytest.approx([10_000] * 6, abs=400)
    assert abs(np.corrcoef(floats, dice)[0, 1]) < 0.02


def test_a_stirred_draw_is_independent_of_the_first():
    first = [split(7, index) for index in range(40_000)]
    draws = [first, list(map(stirred, first))]
    choices = [[int(4 * uniform(luck)) for luck in row] for row in draws]
    choices += [[below(luck, 4) for luck in row] for row in draws] + [[n & 1 for n in draws[1]]]
    counts = np.bincount(np.ravel_multi_index(choices, (4, 4, 4, 4, 2)), minlength=512)
    assert chisquare(counts).pvalue > 0.01


def test_conversions_are_exact():
    for number in (0, 1, -1, 12345, 2**51 - 1, -(2**51)):
        assert (whole(float(number)), real(number)) == (number, number)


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
