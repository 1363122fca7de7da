"""Speedy Q-learning (Azar, Munos, Ghavamzadeh and Kappen, 2011), which needs a second table."""

import poise


class SpeedyQ(poise.ValueAgent):
    Settings = poise.ExploringSettings  # it has step sizes of its own
    previous: poise.Values  # the table of the round before
    totals: poise.Floats  # of each pair's changes in this round, and their count
    clock: poise.Integers  # the rounds, and the steps of this one

    @classmethod
    def memory(cls, settings, spec):
        spec.require_cells("Speedy Q")
        previous = spec.table("previous", fill=settings.initial_value)
        totals = spec.memory.floats("totals", spec.entries * spec.actions, 2)
        clock = spec.memory.integers("clock", 2)
        return cls(settings.behaviour(spec), settings.discount, previous, totals, clock)

    def update(self, step, now):
        q, totals, onward = self.behaviour.q, self.totals, self.discount * step.continues
        new = step.reward + onward * poise.largest(q.at(step.next_state))
        old = step.reward + onward * poise.largest(self.previous.at(step.next_state))
        slot, size = q.slot(poise.entry(step.state), step.action), 1 / (1 + self.clock[0])
        totals[slot, 0] += size * (old - q.slots[slot]) + (1 - size) * (new - old)
        totals[slot, 1] += 1
        self.clock[1] += 1
        if self.clock[1] == 30 * len(totals):  # a round is over, and all pairs move together
            self.clock[0], self.clock[1] = self.clock[0] + 1, 0
            for pair in range(len(totals)):
                self.previous.slots[pair] = q.slots[pair]
                q.slots[pair] += totals[pair, 0] / max(totals[pair, 1], 1.0)
                totals[pair, 0] = totals[pair, 1] = 0.0


if __name__ == "__main__":
    run = poise.train("gym:FrozenLake-v1", algo=SpeedyQ, seeds=4, discount=0.99)
    print([round(score.returns, 2) for score in run.scores()])
