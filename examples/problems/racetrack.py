"""Drive round a right-hand bend in as few steps as possible. One time in ten the controls fail,
and leaving the track means starting again (after Sutton and Barto, 2018, exercise 5.12)."""

import poise

START, FINISH = (3, 0, 0, 0), 20  # a state is x, y and the speed along each
TRACK = {(x, y) for x in range(FINISH + 4) for y in range(30) if x < 8 or y >= 23}


def accelerations(state):
    _, _, vx, vy = state
    pairs = [(ax, ay) for ax in (-1, 0, 1) for ay in (-1, 0, 1)]
    return [(ax, ay) for ax, ay in pairs if 0 <= vx + ax <= 4 and 0 <= vy + ay <= 4]


def step(state, acceleration, rng):
    x, y, vx, vy = state
    if rng.random() < 0.9:
        vx, vy = vx + acceleration[0], vy + acceleration[1]
    if any((x + vx * i // 4, y + vy * i // 4) not in TRACK for i in range(1, 5)):
        return START, -1, False
    return (x + vx, y + vy, vx, vy), -1, x + vx >= FINISH


task = poise.Problem(step, start=START, actions=accelerations, max_steps=500)
