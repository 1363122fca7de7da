"""Chapter 5."""

import numpy as np

from poise.api.prediction import predict
from poise.api.solving import policy_values, solve
from poise.api.training import train
from poise.evaluation.examples import Cells, Check, Finding, Lines
from poise.experiments.textbook.figure import Data, Figure, Runs, Shown, curves, means

STICKING = -0.27726  # the value of (13, 2, a usable ace), for one who sticks on 20 or 21
ACES = {True: "usable ace", False: "no usable ace"}


def sticking(runs: Runs) -> Data:
    """First-visit Monte Carlo, for the policy that sticks on 20 or 21. Here a natural is an
    ordinary 21."""
    policy = {hand: "stick" if hand[0] >= 20 else "hit" for hand in solve("blackjack").policy}
    data = {"exact": policy_values("blackjack", policy)}
    for episodes in (10_000, 500_000):
        book: Runs = dict(runs, preset="textbook", episodes=episodes, first_visit=True)
        estimates = predict("blackjack", policy, algo="monte-carlo", **book).values
        data[f"{episodes:,} episodes"] = dict(zip(policy, estimates.mean(axis=0), strict=True))
    return data


def show_sticking(data: Data) -> Shown:
    exact, few, many = (data[name] for name in ("exact", "10,000 episodes", "500,000 episodes"))

    def error(values: Data, ace: bool) -> float:
        return float(np.sqrt(np.mean([(values[h] - exact[h]) ** 2 for h in exact if h[2] == ace])))

    def mean(totals: range) -> float:
        return float(np.mean([value for hand, value in many.items() if hand[0] in totals]))

    panels = [_hands(name, data[name], ace) for ace in ACES for name in sorted(data)[:2]]
    return panels, [
        Finding(
            "The values jump at 20.",
            "value",
            {"12 to 19": mean(range(20)), "20, 21": mean(range(20, 22))},
        ),
        Finding(
            "Hands with a usable ace are rarer, and so less certain.",
            "RMS error after 10,000 episodes",
            {ACES[ace]: error(few, ace) for ace in (False, True)},
        ),
        Check("the RMS error after 500,000, with no ace", 0, error(many, False), 0.03, "computed"),
    ]


def exploring_starts(runs: Runs) -> Data:
    """Monte Carlo with exploring starts, after 20 million episodes. H is hit, and S is stick."""
    starts: Runs = {"random_starts": True, "random_first_action": True, "epsilon": 0}
    book: Runs = dict(runs, first_visit=True, alpha=1, alpha_schedule="per-visit", **starts)
    run = train("blackjack", algo="monte-carlo", preset="textbook", episodes=2e7, **book)
    return {"learned": run.values(0), "optimal": solve("blackjack").q}


def show_exploring_starts(data: Data) -> Shown:
    learned, optimal = data["learned"], data["optimal"]
    policy = {hand: max(q, key=q.get) for hand, q in learned.items()}
    values = {hand: max(q.values()) for hand, q in learned.items()}
    letters = {hand: action[0].upper() for hand, action in policy.items()}
    losses = [
        max(optimal[hand].values()) - optimal[hand][action] for hand, action in policy.items()
    ]
    panels = [
        _hands(*pair, ace) for ace in ACES for pair in (("policy", letters), ("values", values))
    ]
    return panels, [
        Check("hands whose action is optimal, of 200", 200, sum(loss < 1e-9 for loss in losses), 3),
        Check("the most that an action loses", 0, max(losses), 0.02, "computed"),
    ]


def sampling(runs: Runs) -> Data:
    """The value of one hand for the policy that sticks on 20 or 21, from episodes of random
    play."""
    hand = 13, 2, True
    policy = {hand: "stick" if hand[0] >= 20 else "hit" for hand in solve("blackjack").policy}
    book: Runs = dict(
        runs, algo="monte-carlo", preset="textbook", behaviour="random", starts=[hand]
    )
    data: Data = {"exact": policy_values("blackjack", policy)[hand], "ordinary": {}, "weighted": {}}
    for kind in ("ordinary", "weighted"):
        for episodes in (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000):
            found = predict("blackjack", policy, sampling=kind, episodes=episodes, **book)
            data[kind][episodes] = [found.value(n)(hand) for n in range(runs["seeds"])]
    return data


def show_sampling(data: Data) -> Shown:
    kinds = "weighted", "ordinary"
    errors = {
        kind: (np.transpose(list(data[kind].values())) - data["exact"]) ** 2 for kind in kinds
    }
    lines = curves(errors, x=list(data["ordinary"]))
    return [Lines(lines, "episodes", "mean square error", logs="x")], [
        Finding(
            "Weighted sampling is better at first.",
            "up to 20 episodes",
            means(errors, kinds, slice(5)),
        ),
        *(Check(f"the last error, {kind}", 0, errors[kind][:, -1].mean(), 0.01) for kind in kinds),
        Check("the hand's value, which the book simulates", STICKING, data["exact"], 2e-4),
    ]


def _hands(title: str, values: Data, ace: bool) -> Cells:
    cells = {
        (total, dealer): value for (total, dealer, usable), value in values.items() if usable == ace
    }
    return Cells(f"{title}, {ACES[ace]}", cells, "player's sum", "dealer's card", True, (-1, 1))


FIGURES = [
    Figure("5.1", "blackjack", sticking, show_sticking, 1),
    Figure("5.2", "blackjack with exploring starts", exploring_starts, show_exploring_starts, 1),
    Figure("5.3", "importance sampling", sampling, show_sampling, 100),
]
