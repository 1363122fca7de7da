"""One move in a maze."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from poise.compiled import Floats, Integers, Vector, part
from poise.compiled.random import below, unsigned
from poise.tasks.dynamics import Moment, Outcome
from poise.tasks.maze.layout import GOAL, TRAP


@part
class Moves(NamedTuple):
    destinations: Integers
    cells: NDArray[np.uint8]
    starts: Integers
    rewards: Floats  # for arriving on each kind of cell
    trap_numbers: NDArray[np.int32]
    sprung: Integers  # seeds x traps: one more than the episode in which each last went off
    step_reward: float
    step_cost: float = 0.0
    lasting_traps: bool = False

    def start(self, now: Moment) -> Vector:
        return (self.starts[unsigned(below(now.luck, len(self.starts)))],)

    def step(self, state: Vector, action: int, now: Moment) -> Outcome:
        here = unsigned(state[0])
        destination = self.destinations[here, unsigned(action)]
        there = unsigned(destination)
        cell = self.cells[there]
        reward = signal = self.rewards[cell] if there != here else self.step_reward
        if cell == TRAP and there != here:
            trap = self.trap_numbers[there]
            if self.sprung[now.row, trap] == now.episode + 1:
                reward = self.step_reward
                signal = signal if self.lasting_traps else reward
            self.sprung[now.row, trap] = now.episode + 1
        return Outcome((int(destination),), reward, signal - self.step_cost, cell == GOAL)
