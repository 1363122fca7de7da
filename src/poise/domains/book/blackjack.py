"""A state is (the player's sum from 12, the dealer's card, whether an ace counts as 11)."""

from functools import cache

from numpy.random import Generator

from poise.domains.problem.domain import Problem

Hand = tuple[int, int, bool]
CARDS = [*range(1, 11), 10, 10, 10]


def drawn(total: int, usable: bool, card: int) -> tuple[int, bool]:
    points, ace = total - 10 * usable + card, usable or card == 1
    return (points + 10, True) if ace and points <= 11 else (points, False)


@cache
def played(total: int, usable: bool, least: int) -> dict[tuple[int, bool], float]:
    """The chance of each hand, after drawing until the sum is at least so much."""
    if total >= least:
        return {(total, usable): 1.0}
    chances: dict[tuple[int, bool], float] = {}
    for card in CARDS:
        for hand, chance in played(*drawn(total, usable, card), least).items():
            chances[hand] = chances.get(hand, 0) + chance / len(CARDS)
    return chances


def one_of(hands: dict[tuple[int, bool], float], rng: Generator) -> tuple[int, bool]:
    return list(hands)[rng.choice(len(hands), p=list(hands.values()))]


def deal(rng: Generator) -> Hand:
    total, usable = one_of(played(0, False, 12), rng)
    return total, int(rng.choice(CARDS)), usable


def step(hand: Hand, action: str, rng: Generator) -> tuple[Hand, int, bool]:
    total, shown, usable = hand
    if action == "stick":
        dealer, _ = one_of(played(*drawn(0, False, shown), 17), rng)
        return hand, 1 if dealer > 21 or total > dealer else -(total < dealer), True
    total, usable = drawn(total, usable, int(rng.choice(CARDS)))
    return (hand, -1, True) if total > 21 else ((total, shown, usable), 0, False)


blackjack = Problem(
    step, start=deal, actions=["hit", "stick"], name="blackjack", discount=1, max_steps=30
)
