"""Count down from 301 in as few darts as possible, finishing exactly on a double. A dart may stray
into a neighbouring sector or miss its ring, and one that would leave less than 2 scores nothing."""

import poise

BOARD = [20, 1, 18, 4, 13, 6, 10, 15, 2, 17, 3, 19, 7, 16, 8, 11, 14, 9, 12, 5]
RINGS = {  # for each aim, the chance of scoring 0, 1, 2 and 3 times the sector
    "single": [0.0, 0.94, 0.02, 0.04],
    "double": [0.4, 0.35, 0.25, 0.0],
    "treble": [0.0, 0.8, 0.0, 0.2],
}


def step(score, aim, rng):
    ring, number = aim
    stray = int(rng.choice([-1, 0, 1], p=[0.15, 0.7, 0.15]))
    times = int(rng.choice(4, p=RINGS[ring]))
    left = score - times * BOARD[(BOARD.index(number) + stray) % 20]
    if left == 0 and times == 2:
        return 0, -1, True
    return left if left >= 2 else score, -1, False


aims = [(ring, number) for ring in RINGS for number in range(1, 21)]
task = poise.Problem(step, start=301, actions=aims, max_steps=300)
