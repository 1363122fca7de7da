"""One move in a maze."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from poise.compile import Floats, Integers, Vector, part
from poise.compile.numbers import unsigned
from poise.compile.random import below, uniform
from poise.domains.maps.layout import FLOOR, GOAL, HOLE, TRAP, WALL, Layout
from poise.envs.env import Moment, Outcome
from poise.planners.model import Outcomes

SIDEWAYS = ((2, 3), (2, 3), (0, 1), (0, 1))


@part
class Moves(NamedTuple):
    ahead: NDArray[np.uint8]  # states x moves: the kind of cell that each move meets
    strides: Integers  # what each move adds to the state
    starts: Integers
    rewards: Floats  # for a step that meets each kind of cell
    slip: float
    trap_numbers: NDArray[np.int32]
    sprung: Integers  # seeds x traps: one more than the episode in which each last went off
    step_cost: float = 0.0
    lasting_traps: bool = False

    def start(self, now: Moment) -> Vector:
        return (self.starts[unsigned(below(now.luck, len(self.starts)))],)

    def step(self, state: Vector, action: int, now: Moment) -> Outcome:
        if self.slip and uniform(now.luck) < self.slip:
            action = SIDEWAYS[action][int(now.luck & 1)]
        cell = self.ahead[unsigned(state[0]), unsigned(action)]
        destination = state[0] + self.strides[unsigned(action)] * int(cell != WALL)
        reward = signal = self.rewards[unsigned(cell)]
        if cell == TRAP:
            trap = self.trap_numbers[destination]
            if self.sprung[now.row, trap] == now.episode + 1:
                reward = self.rewards[FLOOR]
                signal = signal if self.lasting_traps else reward
            self.sprung[now.row, trap] = now.episode + 1
        return Outcome((destination,), reward, signal - self.step_cost, cell in (GOAL, HOLE), False)


def outcomes(layout: Layout, rewards: Floats, slip: float) -> Outcomes:
    """Every move at once, with traps that never vanish. Where no agent stands, all is over."""
    ways = [[action, *sides][: 3 if slip else 1] for action, sides in enumerate(SIDEWAYS)]
    targets, states = layout.destinations[:, ways], np.arange(layout.cells.size)
    cells = layout.ahead[:, ways]
    live = np.isin(states, layout.walkable)[:, None, None]
    return Outcomes(
        np.arange(0, targets.size + 1, len(ways[0])),
        targets.ravel(),
        np.broadcast_to([1 - slip, slip / 2, slip / 2][: len(ways[0])], targets.shape).ravel(),
        (rewards[cells] * live).ravel(),
        (~live | (cells == HOLE) | (cells == GOAL)).ravel().astype(int),
        (states == layout.start_state).astype(float),
    )
