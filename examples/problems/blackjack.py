"""Blackjack with an infinite deck and no naturals (after Sutton and Barto, 2018, example 5.1)."""

from functools import cache

import poise

CARDS, ENDS = [*range(1, 11), 10, 10, 10], [17, 18, 19, 20, 21, -1]  # the dealer's bust is -1


@cache
def dealer(points, ace):  # the chance of each of the ENDS
    total = points + 10 * (ace and points <= 11)
    if total >= 17:
        return [float(end == (total if total <= 21 else -1)) for end in ENDS]
    return [sum(dealer(points + c, ace or c == 1)[i] for c in CARDS) / 13 for i in range(6)]


def step(state, action, rng):
    points, ace, shown = state  # points count an ace as 1; shown is the dealer's card
    if action == "stick":
        lead = points + 10 * (ace and points <= 11) - rng.choice(ENDS, p=dealer(shown, shown == 1))
        return state, int(lead > 0) - int(lead < 0), True
    points += (card := int(rng.choice(CARDS)))
    return (points, ace or card == 1, shown), -1 if points > 21 else 0, points > 21


task = poise.Problem(
    step, start=lambda rng: (0, False, rng.choice(CARDS)), actions=["hit", "stick"], max_steps=22
)
