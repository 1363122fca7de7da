"""A second simulator of a teaching rig, which shares nothing with Poise's.

It takes steps of 0.1 ms. Its friction is Karnopp's, and is a fifth higher at breakaway (Stribeck).
"""

import math

import numba
import numpy as np

STEP = 1e-4
TOLD = "pole_mass", "force_limit", "track_limit", "sample_time"
TOLD += "encoder_counts", "position_resolution"


def drawn(number):
    uniform = np.random.default_rng([16, number]).uniform
    length, pole = uniform(0.3, 0.6), uniform(0.05, 0.25)
    return {
        "cart_mass": uniform(0.3, 1.5),
        "pole_mass": pole,
        "half_length": length / 2,
        "inertia": pole * length**2 / 12,
        "friction": uniform(0.05, 2),
        "pivot_friction": 1e-4,
        "dry_friction": uniform(0.3, 1.5),
        "dead_zone": uniform(0.1, 0.5),
        "motor_lag": uniform(0, 0.03),
        "delay": uniform(0.005, 0.025),
        "force_limit": uniform(5, 15),
        "track_limit": uniform(0.3, 0.5),
        "sample_time": int(uniform(5, 11)) / 1000,
        "encoder_counts": int(uniform(1000, 4096)),
        "position_resolution": uniform(2e-5, 2e-4),
        "angle_offset": uniform(-1, 1),
    }


@numba.njit
def _move(state, commands, first, last, push, numbers):
    cart, pole, length, inertia, viscous, pivot, dry, dead, lag, delay = numbers
    x, v, angle, spin, force = state
    moment, inertia = pole * length, inertia + pole * length**2
    for tick in range(first, last):
        due = tick - round(delay / STEP)
        command = commands[due] if due >= 0 else 0.0
        command = math.copysign(max(abs(command) - dead, 0.0), command)
        force += (command - force) * (1 - math.exp(-STEP / max(lag, 1e-9)))
        tie = moment * math.cos(angle)
        torque = moment * 9.8 * math.sin(angle) - pivot * spin
        pull = force + push - viscous * v - moment * spin**2 * math.sin(angle)
        pull += tie * torque / inertia
        grip = dry * (1 + 0.2 * math.exp(-((v / 0.02) ** 2)))
        if abs(v) < 1e-3 and abs(pull) < grip:
            v = acceleration = 0.0
        else:
            pull -= math.copysign(grip, v if abs(v) >= 1e-3 else pull)
            acceleration = pull / (cart + pole - tie**2 / inertia)
        v += STEP * acceleration
        spin += STEP * (torque + tie * acceleration) / inertia
        x, angle = x + STEP * v, angle + STEP * spin
    return x, v, angle, spin, force


def played(rig, control, seconds, angle, push=0.0):
    """Rows of time, command, the two readings, and the true position and angle. The push is at
    5 s, for 0.1 s. `control` gets the time and the readings."""
    ticks, numbers = round(rig["sample_time"] / STEP), tuple(rig.values())[:10]
    commands, state, rows = np.zeros(round(seconds / STEP) + ticks), (0.0, 0.0, angle, 0.0, 0.0), []
    counts = rig["position_resolution"], 2 * math.pi / rig["encoder_counts"]
    for tick in range(0, round(seconds / STEP), ticks):
        time, true = tick * STEP, (state[0], state[2] + math.radians(rig["angle_offset"]))
        readings = [count * round(value / count) for value, count in zip(true, counts, strict=True)]
        command = min(max(control(time, *readings), -rig["force_limit"]), rig["force_limit"])
        commands[tick : tick + ticks] = command
        rows.append((time, command, *readings, state[0], state[2]))
        state = _move(state, commands, tick, tick + ticks, push * (5 <= time < 5.1), numbers)
    return np.array(rows)


def shaken(rig, seconds=20, strength=0.5):
    """A log with the pole hanging: random forces, and a spring that keeps the cart near the
    middle."""
    forces = np.random.default_rng(0).uniform(-strength, strength, 10_000) * rig["force_limit"]
    spring, positions = 0.7 * rig["force_limit"] / rig["track_limit"], [0.0]

    def control(time, position, angle):
        velocity = (position - positions.pop()) / rig["sample_time"]
        positions.append(position)
        return forces[int(time / 0.08)] - spring * (position + 0.08 * velocity)

    return played(rig, control, seconds, math.pi)[:, :4]


def balanced(rig, step):
    """Whether it stood, and the RMS position, angle in degrees and force over the last 10 s."""
    rows = played(rig, lambda _, *read: step(read), 25, math.radians(4), 0.4 * rig["force_limit"])
    stood = abs(rows[:, 4]).max() < rig["track_limit"] and abs(rows[:, 5]).max() < math.radians(12)
    last = rows[rows[:, 0] >= 15][:, [4, 5, 1]] * (1, 180 / math.pi, 1)
    return bool(stood), *np.sqrt(np.mean(last**2, axis=0)).tolist()


def write_log(path, rows, heading="time,force,position,angle"):
    np.savetxt(path, rows, "%.9g", ",", header=heading, comments="", encoding="utf-8")
    return path
