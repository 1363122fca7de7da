"""The peer: one-step Q-learning on CartPole-v1 in tuned JAX, with one table for each seed.

It takes every shortcut that Poise does not: float32, a cheap generator, coarse starts,
small-angle series, no fair ties and no learning curves.
"""

import os

os.environ["XLA_FLAGS"] = (
    "--xla_cpu_multi_thread_eigen=false --xla_cpu_prefer_vector_width=512 "
    "--xla_cpu_enable_fast_min_max=true --xla_cpu_enable_fast_math=true"
)

import jax
import jax.numpy as jnp

BINS, HIGH = (6, 6, 12, 12), (2.4, 3.0, 0.2095, 3.5)
STEP_SIZE, DISCOUNT, EPSILON, LIMIT = 0.1, 0.99, 0.1, 500
SLOTS = 2 * 5184 + 16  # a spare cache line keeps the tables out of each other's cache sets
UNCHECKED = {"mode": "promise_in_bounds", "wrap_negative_indices": False}
word = jnp.uint32


def scramble(bits):
    bits = (bits ^ (bits >> 16)) * word(0x7FEB352D)
    bits = (bits ^ (bits >> 15)) * word(0x846CA68B)
    return bits ^ (bits >> 16)


def start(bits):
    bits = scramble(bits ^ word(0x9E3779B9))
    levels = (((bits >> shift) & 255).astype(int).astype(float) for shift in (0, 8, 16, 24))
    return tuple((level + 0.5) * (0.1 / 256) - 0.05 for level in levels)


def move(state, action):
    _, velocity, angle, spin = state
    square = angle * angle
    sin = angle * (1 - square * (1 / 6 - square * (1 / 120)))
    cos = 1 - square * (1 / 2 - square * (1 / 24 - square * (1 / 720)))
    push = (jnp.where(action == 1, 10.0, -10.0) + 0.05 * spin * spin * sin) * (1 / 1.1)
    spin_rate = (9.8 * sin - cos * push) / (0.5 * (4 / 3 - cos * cos * (0.1 / 1.1)))
    rates = velocity, push - spin_rate * cos * (0.05 / 1.1), spin, spin_rate
    state = tuple(value + 0.02 * rate for value, rate in zip(state, rates, strict=True))
    return state, (jnp.abs(state[0]) > 2.4) | (jnp.abs(state[2]) > 0.20943951)


def look_up(q, state):
    """Each seed's first slot for its state, and the two values there."""
    cell = 0
    for value, high, bins in zip(state, HIGH, BINS, strict=True):
        cell = cell * bins + jnp.clip((value + high) * (bins / 2 / high), 0, bins - 1).astype(int)
    slot = jnp.arange(len(cell)) * SLOTS + 2 * cell
    return slot, q.at[slot].get(**UNCHECKED), q.at[slot + 1].get(**UNCHECKED)


def step(carry, _):
    # Writing the last step's update first lets XLA keep the table in place.
    q, slot, value, state, age, counter = carry
    q = q.at[slot].set(value, unique_indices=True, indices_are_sorted=True, **UNCHECKED)
    counter = counter * word(747796405) + word(2891336453)
    bits = scramble(counter)

    slot, left, right = look_up(q, state)
    explores = (bits >> 16) < int(EPSILON * 65536)
    action = jnp.where(explores, (bits & 1).astype(int), jnp.where(right > left, 1, 0))
    value = jnp.where(action == 1, right, left)
    state, fell = move(state, action)
    future = jnp.where(fell, 0.0, DISCOUNT * jnp.maximum(*look_up(q, state)[1:]))
    value += STEP_SIZE * (1.0 + future - value)

    over = fell | (age + 1 >= LIMIT)
    state = tuple(jnp.where(over, new, old) for new, old in zip(start(bits), state, strict=True))
    return (q, slot + action, value, state, jnp.where(over, 0, age + 1), counter), None


def learner(seeds, steps):
    """A compiled function that trains every seed from nothing, and returns the tables."""

    @jax.jit
    def train(counter):
        zeros = jnp.zeros(seeds)
        slots, ages = jnp.arange(seeds) * SLOTS, zeros.astype(int)
        carry = jnp.zeros(seeds * SLOTS), slots, zeros, start(counter), ages, counter
        return jax.lax.scan(step, carry, length=steps)[0][0]

    counter = jax.random.bits(jax.random.key(0), (seeds,), word)
    compiled = train.lower(counter).compile()
    return lambda: compiled(counter).block_until_ready()
