"""Balance the pendulum with SARSA, and see how much of a push it can take."""

import poise

run = poise.train("cartpole", algo="sarsa", seeds=2, epsilon=0.06)  # try other settings here

for newtons in (5, 10, 15, 20):
    verdicts = poise.evaluate(run, angle=0.5, pushes=[newtons]).verdicts
    standing = sum(verdict.passed for verdict in verdicts)
    print(f"a push of {newtons} N leaves {standing} of {len(verdicts)} seeds standing")
