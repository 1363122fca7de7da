"""A cache holds four of ten pages, and a miss must evict one. Programs tend to ask for pages in
order, and some pages are slower to fetch than others. Rewards are minus the seconds lost."""

import poise

FETCH = [0.0002, 0.008, 0.0002, 0.001, 0.02, 0.001, 0.0002, 0.008, 0.001, 0.004]
PAGES = len(FETCH)


def victims(state):
    cached, wanted = state
    return ["none"] if wanted in cached else list(cached)


def step(state, victim, rng):
    cached, wanted = state
    delay = 0 if victim == "none" else FETCH[wanted]
    cached = tuple(sorted({*cached, wanted} - {victim}))
    wanted = (wanted + 1) % PAGES if rng.random() < 0.6 else int(rng.integers(PAGES))
    return (cached, wanted), -delay, False


task = poise.Problem(step, start=((0, 1, 2, 3), 0), actions=victims, max_steps=1000)
