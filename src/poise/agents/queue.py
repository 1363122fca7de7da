"""A priority queue of states: a binary heap in which a priority can rise."""

from typing import NamedTuple

from poise.compile import Floats, Integers, Memory, part


@part
class Queue(NamedTuple):
    """Places count from 1, so that the children of place p are 2p and 2p + 1."""

    heap: Integers  # the state in each place
    priorities: Floats
    places: Integers  # of each state: 0 for a state that is not queued
    size: Integers

    def push(self, state: int, priority: float) -> None:
        """Queue a state, or raise its priority."""
        place = self.places[state]
        if place == 0:
            place = self.size[0] = min(self.size[0] + 1, len(self.places))
        elif priority <= self.priorities[place]:
            return
        while place > 1 and self.priorities[place // 2] < priority:
            self.seat(place, self.heap[place // 2], self.priorities[place // 2])
            place //= 2
        self.seat(place, state, priority)

    def pop(self) -> int:
        """Take out the most urgent state."""
        size = self.size[0]
        self.size[0] = size - 1
        urgent, last, priority = self.heap[1], self.heap[size], self.priorities[size]
        place = 1
        while 2 * place < size:
            child = 2 * place
            child += child + 1 < size and self.priorities[child + 1] > self.priorities[child]
            if self.priorities[child] <= priority:
                break
            self.seat(place, self.heap[child], self.priorities[child])
            place = child
        self.seat(place, last, priority)
        self.places[urgent] = 0
        return int(urgent)

    def seat(self, place: int, state: int, priority: float) -> None:
        self.heap[place], self.priorities[place] = state, priority
        self.places[state] = place


def queue(memory: Memory, states: int) -> Queue:
    return Queue(
        memory.integers("queue_heap", states + 1, below=states),
        memory.floats("queue_priorities", states + 1),
        memory.integers("queue_places", states, below=states + 1),
        memory.integers("queued", below=states + 1),
    )
