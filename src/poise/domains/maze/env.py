"""One move in a maze."""

import numpy as np
from numpy.typing import NDArray

from poise.compile import Context, Floats, Integers, Vector
from poise.compile.numbers import unsigned
from poise.domains.maps.layout import FLOOR, GOAL, HOLE, TRAP, WALL, Layout
from poise.envs.env import Env, Step
from poise.envs.tabular import Outcomes

SIDEWAYS = ((2, 3), (2, 3), (0, 1), (0, 1))


class Moves(Env):
    ahead: NDArray[np.uint8]  # states x moves: the kind of cell that each move meets
    strides: Integers  # what each move adds to the state
    start: int
    rewards: Floats  # for a step that meets each kind of cell
    slip: float
    trap_numbers: NDArray[np.int32]
    sprung: Integers  # for each trap, one more than the episode in which it last went off
    lasting_traps: bool  # the learner pays for them all the same

    def reset(self, now: Context) -> Vector:
        return (self.start,)

    def step(self, state: Vector, action: int, now: Context) -> Step:
        if self.slip and now.uniform(0) < self.slip:
            action = SIDEWAYS[action][now.bits & 1]
        cell = self.ahead[unsigned(state[0]), unsigned(action)]
        destination = state[0] + self.strides[unsigned(action)] * int(cell != WALL)
        reward = shaped = self.rewards[unsigned(cell)]
        if cell == TRAP:
            trap = self.trap_numbers[destination]
            if self.sprung[trap] == now.episode + 1:
                reward = self.rewards[FLOOR]
                shaped = shaped if self.lasting_traps else reward
            self.sprung[trap] = now.episode + 1
        return Step((destination,), reward, shaped, (cell == GOAL) | (cell == HOLE), False)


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
