"""A company drills seven prospects in any order, and may leave at any time. Each find or dry hole
changes the odds that the basin is rich, and so the odds of the rest. Sums are in dollars."""

import poise

COSTS = [8e6, 12e6, 15e6, 20e6, 26e6, 34e6, 45e6]
WORTH = [15e6, 45e6, 30e6, 85e6, 50e6, 130e6, 95e6]
PRIOR, RICH, POOR = 0.35, 0.6, 0.08  # the chance of a rich basin, and of a find in each kind


def choices(wells):
    return ["leave", *(site for site, result in enumerate(wells) if result == "?")]


def step(wells, site, rng):
    if site == "leave":
        return wells, 0, True
    finds, dry = wells.count("oil"), wells.count("dry")
    rich = PRIOR * RICH**finds * (1 - RICH) ** dry
    poor = (1 - PRIOR) * POOR**finds * (1 - POOR) ** dry
    found = bool(rng.random() < (rich * RICH + poor * POOR) / (rich + poor))
    wells = (*wells[:site], "oil" if found else "dry", *wells[site + 1 :])
    return wells, found * WORTH[site] - COSTS[site], "?" not in wells


task = poise.Problem(step, start=("?",) * len(COSTS), actions=choices, max_steps=len(COSTS))
