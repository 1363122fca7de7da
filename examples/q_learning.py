"""Balance the pendulum with model-free Q-learning, and plot its response beside LQR's."""

import matplotlib.pyplot as plt
import numpy as np

import poise

rig = poise.CartPole(pole_mass=0.109, half_length=0.25)  # put your own rig's numbers here
run = poise.train(rig, algo="q-learning")

trials = {
    "Q-learning": poise.evaluate(run, angle=10, duration=5).trials,
    "LQR": poise.evaluate("lqr", task=rig, angle=10, duration=5),
}
for name, tried in trials.items():
    (response,) = tried.responses()
    plt.plot(response.time, np.degrees(response.states[:, 2]), label=name)
    print(f"{name} {'falls' if response.fell else 'recovers'} from 10 degrees")

plt.xlabel("time (s)")
plt.ylabel("angle (degrees)")
plt.legend()
plt.savefig("q_learning.png")
