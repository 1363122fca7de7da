"""A lander falls towards the Moon with little fuel, and its pilot sets the burn each second.
A gentle touchdown pays 100 plus the fuel left, while a crash costs more the faster it is."""

import poise

HEIGHT, FUEL, GRAVITY, MAX_BURN = 50, 20, 2, 5


def burns(state):
    return range(min(state[2], MAX_BURN) + 1)


def step(state, burn, rng):
    height, speed, fuel = state  # the speed is downwards
    speed += GRAVITY - burn
    height, fuel = height - speed, fuel - burn
    if height <= 0:
        return (0, speed, fuel), 100 + fuel if speed <= 2 else -10 * speed, True
    return (height, speed, fuel), 0, False


task = poise.Problem(step, start=(HEIGHT, 4, FUEL), actions=burns, max_steps=100)
