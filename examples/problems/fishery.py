"""A council sets each year's catch, in thousands of tonnes, and the fish that are left breed in
good years and bad. A thin stock is dear to fish and slow to recover (after Reed, 1979)."""

import poise

CAPACITY, GROWTH, PRICE = 150, 0.5, 1.2e6  # the price is in dollars per thousand tonnes


def quotas(stock):
    return range(0, min(stock - 5, 70) + 1, 2)  # the last 5 are in a closed reserve


def step(stock, catch, rng):
    left = stock - catch
    profit = catch * (PRICE - 3e7 / (stock - catch / 2))
    season = float(rng.choice([0.2, 1.0, 1.8], p=[0.25, 0.5, 0.25]))
    recruits = round(season * GROWTH * left * (1 - left / CAPACITY))
    return min(left + recruits, CAPACITY), profit, False


task = poise.Problem(step, start=60, actions=quotas, max_steps=1000)
