"""One contract for every plant, and each one's own published values and targets."""

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import poise
from poise.cli.plants import show_verdicts

PLANTS = {"cartpole": "CartPole", "swingup": "SwingUp", "rotary": "Rotary", "double": "Double"}


@pytest.mark.filterwarnings("ignore:.*infinity")
@pytest.mark.parametrize("name", PLANTS)
@pytest.mark.long
def test_all_else_follows_from_a_plants_file(name, command):
    analysis = poise.analyze(name)
    rig, state = analysis.rig, np.linspace(0.1, 0.4, len(analysis.B))
    assert rig.plant.rates(tuple(-state), -1.0) == pytest.approx(
        -np.array(rig.plant.rates(tuple(state), 1.0))
    )
    assert analysis.B[1] > 0 < analysis.B[3]
    assert analysis.model.controllable_rank() == len(analysis.B)
    assert "e-1" not in command(f"analyze {name}").out
    assert poise.evaluate("lqr", task=name, angle=5).verdicts[0].passed
    check_env(gymnasium.make(f"poise/{PLANTS[name]}-v0").unwrapped)
    assert command(f"train {name} --preset textbook --steps 1000 --out run.npz").status == 0
    assert rig.control.name in command("watch run.npz").out


def test_the_rotary_pendulums_published_model():
    analysis = poise.analyze("rotary")
    assert analysis.A[[1, 3], 2] == pytest.approx([149.2751, 261.6091], abs=1e-4)
    assert analysis.B[[1, 3]] == pytest.approx([49.7275, 49.1493], abs=1e-4)


def test_the_double_pendulums_published_poles():
    poles = [-10.387974, -4.100871, 0, 0, 4.100871, 10.387974]
    assert poise.analyze("double").poles == pytest.approx(poles, abs=1e-6)


def rods(plant, position, angles, shares):
    """Points along each rod, with the mass at each, from the geometry alone."""
    if len(angles) == 1:
        out = np.array([np.cos(position), np.sin(position), 0])
        along = np.array(
            [
                np.sin(position) * np.sin(angles[0]),
                -np.cos(position) * np.sin(angles[0]),
                np.cos(angles[0]),
            ]
        )
        return [
            (plant.pole_mass, plant.arm_length * out + np.outer(shares, plant.pole_length * along))
        ]
    lower, upper = (
        length * np.array([-np.sin(a), 0, np.cos(a)])
        for length, a in zip(plant[3:5], angles, strict=True)
    )
    cart = np.array([position, 0, 0])
    return [
        (plant.lower_mass, cart + np.outer(shares, lower)),
        (plant.upper_mass, cart + lower + np.outer(shares, upper)),
    ]


def energy(plant, state):
    """Two Gauss points give a rod's integrals exactly, and a complex step the velocities."""
    shares, moved = 0.5 + np.array([-0.5, 0.5]) / np.sqrt(3), state[::2] + 1e-20j * state[1::2]
    base = plant.cart_mass if len(state) == 6 else plant.arm_mass * plant.arm_length**2 / 12
    return base * state[1] ** 2 / 2 + sum(
        mass
        * np.mean(((points.imag / 1e-20) ** 2).sum(axis=1) / 2 + plant.gravity * points.real[:, 2])
        for mass, points in rods(plant, moved[0], moved[1:], shares)
    )


@pytest.mark.parametrize(
    "task",
    [
        poise.Rotary(arm_damping=0, pole_damping=0, motor_constant=0, sample_time=0.0005),
        poise.Double(sample_time=0.0005),
    ],
    ids=repr,
)
def test_energy_is_conserved(task):
    states = [(0.0, 1.0, 1.5, 0.0, -1.0, 2.0)[: len(task.facts.axes)]]
    for _ in range(4000):
        states.append(task.rig.motion.advance(states[-1], 0.0))
    energies = [energy(task.rig.plant, np.array(state)) for state in states[::40]]
    assert np.ptp(np.array(states)[:, 2]) > 2
    assert energies == pytest.approx([energies[0]] * len(energies), rel=1e-5)


@pytest.mark.parametrize("algo", ["q-learning", "sarsa", "q-iteration"])
@pytest.mark.long
def test_the_rotary_pendulum_is_balanced(algo):
    evaluation = poise.evaluate(poise.train("rotary", algo=algo, seeds=2, seed=500))
    for verdict in (*evaluation.verdicts, evaluation.lqr):
        assert (verdict.falls, verdict.endured) == ((), True)
        assert verdict.position < 15
        assert verdict.angle < 3


def test_the_rotary_recipe_passes_with_the_makers_damping_too():
    run = poise.train("rotary", seed=500, arm_damping=0.0015, pole_damping=0.0005)
    assert poise.evaluate(run).verdicts[0].failures == ()


def test_lqr_balances_the_double_pendulum_and_a_table_says_that_it_cannot(command):
    (verdict,) = poise.evaluate("lqr", task="double").verdicts
    assert {"angle +5 deg", "angle +5 -5 deg"} <= {measures.trial for measures in verdict.measures}
    assert verdict.passed
    assert (
        "too many for a table"
        in command("train double --algo sarsa --preset textbook --steps 1000").err
    )
    assert "too many" not in command("train cartpole --preset textbook --steps 1000").err
    assert "pid holds one pole" in command("evaluate pid --task double").err


@pytest.mark.parametrize(("algo", "seconds"), [("q-iteration", 3), ("q-learning", 5)])
@pytest.mark.long
def test_the_pole_swings_up(algo, seconds, capsys):
    run = poise.train("swingup", algo=algo, seeds=2, seed=500)
    evaluation = poise.evaluate(run)
    assert {response.states[0, 2] for response in evaluation.trials.responses()} == {np.pi}
    for verdict in evaluation.verdicts:
        assert verdict.passed
        assert max(measures.angle.settling_time for measures in verdict.measures) <= seconds
    assert {score.success for score in evaluation.scores} == {1}
    latest = max(m.angle.settling_time for verdict in evaluation.verdicts for m in verdict.measures)
    show_verdicts(run.task.rig, evaluation.verdicts)
    assert f"up for good after {latest:.2f} s" in " ".join(capsys.readouterr().out.split())
    assert run.policy(0)((0, 0, 0.1 + 4 * np.pi, 0)) == pytest.approx(run.policy(0)((0, 0, 0.1, 0)))


def test_hanging_is_no_success():
    idle = {"position_pid": (0, 0, 0), "angle_pid": (0, 0, 0)}
    assert len(poise.evaluate("pid", task="swingup", **idle).verdicts[0].falls) == 7


@pytest.mark.long
def test_a_learned_model_swings_up_after_seconds_with_noisy_readings():
    noise = 0.001, 0.02, 0.002, 0.05
    run = poise.train("swingup", algo="learned-model", seeds=2, seed=500, reading_noise=noise)
    assert run.experience.max() <= 8.75
    assert all(verdict.passed for verdict in poise.evaluate(run).verdicts)
    assert "CartPolePlant" not in repr(run.process.imagined(0))


def test_energy_control_pumps_the_pole_up_to_the_energy_of_upright(command):
    trials = poise.evaluate("energy")
    assert trials.verdicts[0].passed
    _, _, angle, spin = trials.responses()[3].states.T
    energy = (0.0034 + 0.109 * 0.25**2) * spin**2 / 2 + 0.109 * 9.8 * 0.25 * (np.cos(angle) - 1)
    assert abs(energy[np.argmax(abs(angle) < 0.35)]) < 0.05 * abs(energy[0])
    assert trials.verdicts[0].measures[3].angle.overshoot == pytest.approx(
        np.degrees(
            (-np.sign(angle[up := np.flatnonzero(np.cos(angle) < 0)[-1]]) * angle[up:]).max()
        )
    )
    assert "hanging" in command("evaluate energy --task cartpole").err


@pytest.mark.parametrize("plant", ["rotary", "double"])
@pytest.mark.long
def test_a_study_takes_the_plant(plant):
    report = poise.study("pendulum", plant=plant, learners=["lqr"], out="study")
    assert "LQR passed every standard trial" in report.said("Conclusion")[0]
    assert ("RMS voltage (V)" in report.tables["summary"].headings) == (plant == "rotary")
