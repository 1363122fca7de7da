"""The peer for a first good policy: one hand-written loop with all of Poise's aids for CartPole-v1.

It has the same grid, starts, shaping, traces, advantage, mirror, schedules and budget, and steps
the plant itself. It runs in plain Python on lists, or compiled by Numba on arrays.
"""

import random
import time
from math import copysign, cos, sin, sqrt

import numpy as np

STEPS, DISCOUNT, DECAY, TRACE = 300_000, 0.992, 0.992 * 0.89, 10
BINS, RANGES, STRIDES = (7, 7, 9, 9), (2.4, 3.0, 0.2094395, 2.5), (567, 81, 9, 1)
SLOTS = 2 * 7 * 567


def locate(state, entries, weights, order):
    """The five corners of the state's simplex, on a grid that is crowded in the middle."""
    corner = 0
    for axis in range(4):
        half, share = (BINS[axis] - 1) / 2, max(-1.0, min(1.0, state[axis] / RANGES[axis]))
        node = int(min(copysign(sqrt(abs(share)), share) * half + half, 2 * half - 1))
        lower, upper = (node - half) * abs(node - half), (node + 1 - half) * abs(node + 1 - half)
        fraction, place = (share * half * half - lower) / (upper - lower), axis + 1
        corner += node * STRIDES[axis]
        while place > 1 and weights[place - 1] < fraction:
            weights[place], order[place], place = weights[place - 1], order[place - 1], place - 1
        weights[place], order[place] = fraction, axis
    entries[0], weights[0] = corner, 1.0
    for place in range(4):
        entries[place + 1] = entries[place] + STRIDES[order[place + 1]]
        weights[place] -= weights[place + 1]


def values(q, entries, weights):
    left = right = 0.0
    for corner in range(5):
        left += weights[corner] * q[2 * entries[corner]]
        right += weights[corner] * q[2 * entries[corner] + 1]
    return left, right


def move(state, action):
    x, velocity, angle, spin = state
    sine, cosine = sin(angle), cos(angle)
    push = (20.0 * action - 10 + 0.05 * spin * spin * sine) / 1.1
    turn = (9.8 * sine - cosine * push) / (0.5 * (4 / 3 - cosine * cosine / 11))
    speeding = push - turn * cosine / 22
    return x + 0.02 * velocity, velocity + 0.02 * speeding, angle + 0.02 * spin, spin + 0.02 * turn


def potential(state):
    x, velocity, angle, spin = state
    return -0.32 * (abs(x + 0.9 * velocity) / 2.4 + abs(angle + 0.1267 * spin) / RANGES[2])


def learn(seed, steps, q, slots, shares, entries, weights, order):
    random.seed(seed)
    state, age, traced = (0.0, 0.0, 0.0, 0.0), 0, 0
    for step in range(steps):
        if age == 0:
            x, velocity = random.uniform(-2.25, 2.25), random.uniform(-1.1, 1.1)
            state = x, velocity, random.uniform(-0.2, 0.2), random.uniform(-0.365, 0.365)
            locate(state, entries, weights, order)
        left, right = values(q, entries, weights)
        to_go = 1 - step / steps
        explores = random.random() < 0.23 * to_go or left == right
        action = int(random.random() < 0.5) if explores else int(right > left)
        value = right if action else left
        gap = max(left, right) - value
        traced, newest = 1 if age == 0 or gap > 0 else min(traced + 1, TRACE), 5 * (step % TRACE)
        for corner in range(5):
            slots[newest + corner] = 2 * entries[corner] + action
            shares[newest + corner] = weights[corner]

        after = move(state, action)
        fell = abs(after[0]) > 2.4 or abs(after[2]) > RANGES[2]
        locate(after, entries, weights, order)
        cost = 0.0024 + 0.0033 * sqrt(abs(after[0]) / 2.4) + 0.001 * abs(after[2]) / RANGES[2]
        onward = DISCOUNT * (potential(after) + max(values(q, entries, weights))) - cost
        error = (-1.0 if fell else onward) - potential(state) - 0.85 * gap - value
        change = 0.5 * to_go * to_go * error
        for back in range(traced):
            first = 5 * ((step - back) % TRACE)
            for place in range(first, first + 5):
                amount, slot = change * shares[place], slots[place]
                q[slot] += amount
                q[SLOTS - 1 - slot] += amount
            change *= DECAY
        state, age = after, 0 if fell or age == 499 else age + 1


def trained(seed, compiled):
    """The policy, and the seconds of learning."""
    room = [[0.0] * SLOTS, [0] * 5 * TRACE, [0.0] * 5 * TRACE, [0] * 5, [0.0] * 5, [0] * 5]
    if compiled:
        import numba

        for function in (locate, values, move, potential, learn):
            globals()[function.__name__] = numba.njit(function, error_model="numpy", cache=True)
        room = list(map(np.array, room))
        learn(seed, 0, *room)
    began = time.perf_counter()
    learn(seed, STEPS, *room)

    def policy(state):
        locate(tuple(map(float, state)), *room[3:])
        return int(np.argmax(values(room[0], *room[3:5])))

    return policy, time.perf_counter() - began
