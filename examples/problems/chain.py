"""Going back to the start of a chain of five states pays 2, while staying at its far end pays 10.
One time in five, an action has the effect of the other one (Strens, 2000)."""

import poise


def step(link, action, rng):
    forward = action == "forward"
    if rng.random() < 0.2:
        forward = not forward
    if not forward:
        return 1, 2, False
    return min(link + 1, 5), 10 if link == 5 else 0, False


task = poise.Problem(step, start=1, actions=["forward", "back"], max_steps=1000)
