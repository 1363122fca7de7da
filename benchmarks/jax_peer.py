"""The peer: one-step Q-learning in tuned JAX, with one table for each seed.

It takes every shortcut that Poise does not: float32, a cheap generator, coarse starts,
small-angle series, no fair ties and no learning curves.
"""

from collections.abc import Callable
from functools import cache, reduce
from typing import NamedTuple

import gymnasium
import jax
import jax.numpy as jnp

BINS, HIGH = (6, 6, 12, 12), (2.4, 3.0, 0.2095, 3.5)
STEP_SIZE, DISCOUNT, EPSILON = 0.1, 0.99, 0.1
UNCHECKED = {"mode": "promise_in_bounds", "wrap_negative_indices": False}
word = jnp.uint32


class World(NamedTuple):
    states: int
    actions: int
    limit: int
    start: Callable
    move: Callable
    number: Callable


def scramble(bits):
    bits = (bits ^ (bits >> 16)) * word(0x7FEB352D)
    bits = (bits ^ (bits >> 15)) * word(0x846CA68B)
    return bits ^ (bits >> 16)


def start(bits):
    bits = scramble(bits ^ word(0x9E3779B9))
    levels = (((bits >> shift) & 255).astype(int).astype(float) for shift in (0, 8, 16, 24))
    return tuple((level + 0.5) * (0.1 / 256) - 0.05 for level in levels)


def balance(state, action, _):
    _, velocity, angle, spin = state
    square = angle * angle
    sin = angle * (1 - square * (1 / 6 - square * (1 / 120)))
    cos = 1 - square * (1 / 2 - square * (1 / 24 - square * (1 / 720)))
    push = (jnp.where(action == 1, 10.0, -10.0) + 0.05 * spin * spin * sin) * (1 / 1.1)
    spin_rate = (9.8 * sin - cos * push) / (0.5 * (4 / 3 - cos * cos * (0.1 / 1.1)))
    rates = velocity, push - spin_rate * cos * (0.05 / 1.1), spin, spin_rate
    state = tuple(value + 0.02 * rate for value, rate in zip(state, rates, strict=True))
    return state, 1.0, (jnp.abs(state[0]) > 2.4) | (jnp.abs(state[2]) > 0.20943951)


def cell(state):
    number = 0
    for value, high, bins in zip(state, HIGH, BINS, strict=True):
        number = number * bins + jnp.clip((value + high) * (bins / 2 / high), 0, bins - 1).astype(
            int
        )
    return number


def lake():
    """Each outcome's next state, ending and reward are packed into one number."""
    table = gymnasium.make("FrozenLake8x8-v1").unwrapped.P
    rows = ((row * 3)[:3] for state in table.values() for row in state.values())
    packed = jnp.array(
        [after | ended << 8 | int(paid) << 9 for row in rows for _, after, paid, ended in row]
    )

    def slide(state, action, bits):
        way = ((bits >> 2 & 0x3FFF) * 3 >> 14).astype(int)
        outcome = packed.at[(state[0] * 4 + action) * 3 + way].get(**UNCHECKED)
        return (outcome & 255,), (outcome >> 9).astype(float), (outcome & 256) != 0

    return World(64, 4, 200, lambda bits: (jnp.zeros(bits.shape, int),), slide, lambda s: s[0])


WORLDS = {"CartPole-v1": World(5184, 2, 500, start, balance, cell), "FrozenLake8x8-v1": lake()}


@cache
def learner(name, seeds, steps, initial_value):
    """A compiled function that trains every seed from nothing. One seed runs on scalars."""
    world, alone = WORLDS[name], seeds == 1
    room = world.states * world.actions + 16  # a spare cache line keeps the tables' sets apart
    firsts = 0 if alone else jnp.arange(seeds) * room

    def look_up(q, state):
        slot = firsts + world.number(state) * world.actions
        return slot, [q.at[slot + action].get(**UNCHECKED) for action in range(world.actions)]

    def step(carry, _):
        # Writing the last step's update first lets XLA keep the table in place.
        q, slot, value, state, age, counter = carry
        if alone:
            q = jax.lax.dynamic_update_slice(q, value[None], (slot,), allow_negative_indices=False)
        else:
            q = q.at[slot].set(value, unique_indices=True, indices_are_sorted=True, **UNCHECKED)
        counter = counter * word(747796405) + word(2891336453)
        bits, (slot, values) = scramble(counter), look_up(q, state)

        best, most = 0, values[0]
        for other in range(1, world.actions):
            best = jnp.where(values[other] > most, other, best)
            most = jnp.maximum(values[other], most)
        explores = (bits >> 16) < int(EPSILON * 65536)
        action, value = jnp.where(explores, (bits & world.actions - 1).astype(int), best), values[0]
        for other in range(1, world.actions):
            value = jnp.where(action == other, values[other], value)

        state, reward, ended = world.move(state, action, bits)
        future = jnp.where(ended, 0.0, DISCOUNT * reduce(jnp.maximum, look_up(q, state)[1]))
        value += STEP_SIZE * (reward + future - value)
        over = ended | (age + 1 >= world.limit)
        state = tuple(jnp.where(over, *pair) for pair in zip(world.start(bits), state, strict=True))
        return (q, slot + action, value, state, jnp.where(over, 0, age + 1), counter), None

    @jax.jit
    def train(counter):
        zeros, q = jnp.zeros(counter.shape, int), jnp.full(seeds * room, initial_value, float)
        carry = q, firsts + zeros, q[0] + zeros, world.start(counter), zeros, counter
        return jax.lax.scan(step, carry, length=steps)[0][0]

    counter = jax.random.bits(jax.random.key(0), () if alone else (seeds,), word)
    compiled = train.lower(counter).compile()
    return lambda: compiled(counter).block_until_ready()
