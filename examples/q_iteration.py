"""Plan a Q table on the pendulum's model, and try it on plants that differ from the model."""

import poise

run = poise.train("cartpole", algo="q-iteration")
force = run.policy(0)((0.0, 0.0, 0.1, 0.0))
print(f"leaning 0.1 rad to the left, it pushes with {force} N")

for cart_mass in (0.5, 1.096, 2.0, 4.0):
    (verdict,) = poise.evaluate(run, change={"cart_mass": cart_mass}).verdicts
    print(f"a cart of {cart_mass} kg falls in {len(verdict.falls)} of {verdict.trials} trials")
