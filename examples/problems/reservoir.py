"""Each month a dam releases water for a city, which needs most of it in the dry summer. Both
shortages and floods cost millions, and large ones cost far more than small ones."""

import poise

CAPACITY, RIVER_LIMIT = 100, 16  # in millions of cubic metres
INFLOW = [14, 16, 18, 14, 9, 5, 3, 2, 3, 6, 10, 12]
DEMAND = [6, 6, 6, 7, 9, 12, 14, 14, 11, 8, 6, 6]


def releases(state):
    _, stored = state
    return range(min(stored, 20) + 1)


def step(state, release, rng):
    month, stored = state
    weather = rng.choice([0.5, 1, 1.5, 2.5], p=[0.3, 0.45, 0.2, 0.05])
    stored += int(weather * INFLOW[month]) - release
    spill = max(stored - CAPACITY, 0)
    shortage = max(DEMAND[month] - release, 0)
    flood = max(release + spill - RIVER_LIMIT, 0)
    cost = 500_000 * shortage**2 + 200_000 * flood**2
    return ((month + 1) % 12, stored - spill), -cost, False


task = poise.Problem(step, start=(0, 50), actions=releases, max_steps=1000)
