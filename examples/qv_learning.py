"""QV-learning (Wiering, 2005): state values learn by TD, and action values learn from those.

poise train maze --algo examples/qv_learning.py --set beta=0.5
"""

import poise


class QV(poise.ValueAgent):
    traits = poise.Traits(on_policy=True)

    class Settings(poise.ValueSettings):
        beta: float = poise.setting(0.1, "the state values' step size", gt=0, le=1)

    v: poise.Values
    beta: float

    @classmethod
    def memory(cls, settings, spec):
        v = spec.state_table("v", settings.mirror)
        return cls(settings.behaviour(spec), settings.discount, v, settings.beta)

    def update(self, step, now):
        q, state, action = self.behaviour.q, step.state, step.action
        target = step.reward + self.discount * step.continues * self.v.of(step.next_state, 0)
        self.v.add(state, 0, self.beta * (1 - now.progress) * (target - self.v.of(state, 0)))
        error = target - q.of(state, action)
        q.correct(self.behaviour.visit(state, action, error, now), error)


if __name__ == "__main__":
    run = poise.train("gym:FrozenLake-v1", algo=QV, seeds=4)
    print([round(score.returns, 3) for score in run.scores()])
