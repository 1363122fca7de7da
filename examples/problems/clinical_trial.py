"""Give each of 16 patients one of two treatments, so as to cure as many as possible. The cure rates
are unknown, with uniform priors, and the state counts each treatment's cures and failures."""

import poise

PATIENTS = 16


def step(record, treatment, rng):
    cures, failures = record[treatment]
    cured = int(rng.random() < (cures + 1) / (cures + failures + 2))
    arms = list(record)
    arms[treatment] = (cures + cured, failures + 1 - cured)
    return tuple(arms), cured, sum(map(sum, arms)) == PATIENTS


task = poise.Problem(step, start=((0, 0), (0, 0)), actions=[0, 1], max_steps=PATIENTS)
