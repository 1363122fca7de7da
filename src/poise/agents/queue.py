"""A priority queue of states for each seed: a binary heap in which a priority can rise."""

from typing import NamedTuple

from poise.compile import Floats, Integers, Memory, part


@part
class Queue(NamedTuple):
    """Places count from 1, so that the children of place p are 2p and 2p + 1."""

    heap: Integers  # seeds x places: the states
    priorities: Floats  # seeds x places
    places: Integers  # seeds x states: 0 for a state that is not queued

    def push(self, row: int, size: int, state: int, priority: float) -> int:
        """Queue a state, or raise its priority. Return the new size."""
        place = self.places[row, state]
        if place == 0:
            place = size = min(size + 1, self.places.shape[1])
        elif priority <= self.priorities[row, place]:
            return size
        while place > 1 and self.priorities[row, place // 2] < priority:
            self.seat(row, place, self.heap[row, place // 2], self.priorities[row, place // 2])
            place //= 2
        self.seat(row, place, state, priority)
        return size

    def pop(self, row: int, size: int) -> int:
        """Take out the most urgent state, which leaves the size one less."""
        urgent, last, priority = self.heap[row, 1], self.heap[row, size], self.priorities[row, size]
        place = 1
        while 2 * place < size:
            child = 2 * place
            child += (
                child + 1 < size and self.priorities[row, child + 1] > self.priorities[row, child]
            )
            if self.priorities[row, child] <= priority:
                break
            self.seat(row, place, self.heap[row, child], self.priorities[row, child])
            place = child
        self.seat(row, place, last, priority)
        self.places[row, urgent] = 0
        return int(urgent)

    def seat(self, row: int, place: int, state: int, priority: float) -> None:
        self.heap[row, place], self.priorities[row, place] = state, priority
        self.places[row, state] = place


def queue(memory: Memory, states: int) -> Queue:
    return Queue(
        memory.integers("queue_heap", states + 1, below=states),
        memory.floats("queue_priorities", states + 1),
        memory.integers("queue_places", states, below=states + 1),
    )
