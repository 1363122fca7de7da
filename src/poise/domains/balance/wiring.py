"""A rig's hardware around its plant. Training, trials, the lab and Gymnasium all wire it here."""

import numpy as np

from poise.compile import Memory
from poise.control.observer import observer_for, turns_of
from poise.envs.env import Env, innermost, rebuilt
from poise.envs.hardware import DeadZone, Redrawn, Sensors, late
from poise.envs.observer import Observed
from poise.plants.hardware import varied
from poise.plants.rig import Rig


def wired(env: Env, rig: Rig, memory: Memory) -> Env:
    """It takes a command, and shows what the sensors read."""
    hardware, time = rig.hardware, rig.sample_time
    if hardware.lateness:
        env = late(env, hardware.delay / time, hardware.motor_lag / time, memory)
    if hardware.dead_zone:
        env = DeadZone(env, hardware.dead_zone)
    if not (hardware.rough or any(hardware.offsets)):
        return env
    sensors = hardware.resolutions, hardware.offsets, hardware.noise, turns_of(rig)
    per_time = bool(hardware.rough and rig.angles) / time
    return Sensors(
        env, np.array(rig.outputs), *sensors, per_time, memory.floats("seen", len(rig.axes))
    )


def observed(env: Env, rig: Rig, memory: Memory) -> Env:
    """The same behind the observer, if the rig has one."""
    env = wired(env, rig, memory)
    return Observed(env, observer_for(rig, memory)) if rig.observed else env


def randomized(env: Env, rig: Rig, memory: Memory) -> Env:
    if not (share := rig.hardware.randomize):
        return env
    shares = np.array([share * (name != "gravity") for name in rig.parameters()])
    factors = memory.floats("factors", len(shares), fill=1.0)
    motion = varied(getattr(innermost(env), "motion", None), rig.Plant, factors)
    return Redrawn(rebuilt(env, motion=motion), shares, factors)
