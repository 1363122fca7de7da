"""The formulas that a report prints are read back and worked out, and agree with the engine."""

import math
import re

import numpy as np
import pytest
from latex2mathml.converter import convert
from pages import compiled, converted

import poise
from poise.api.registry import METHODS
from poise.api.reporting import classical_entrant, described
from poise.compile import Context, Memory
from poise.features.grid import Grid
from poise.reports.document import Algorithm, Formula, Report, Text, spans
from poise.reports.methods.classical import laws
from poise.reports.methods.section import methods
from poise.reports.pendulum.model import model

SPELLINGS = (
    (r"\\left\\lfloor(.*)\\right\\rfloor", r"floor(\1)"),
    (r"\\left\|(.*?)\\right\|", r"abs(\1)"),
    (r"\\dot\{\\?(\w+)\}", r"d\1"),
    (r"_\{(\d)\}", r"_\1"),
    (r"\\frac\{(.*?)\}\{(.*?)\}", r"(\1)/(\2)"),
    (r"\\,|\\cdot", "*"),
    (r"'(_\d)?", r"\1_next"),
    (r"\^", "**"),
    (r"\\", ""),
    (r"\{", "("),
    (r"\}", ")"),
)


def value_of(latex, **names):
    for pattern, python in SPELLINGS:
        latex = re.sub(pattern, python, latex)
    return eval(latex, {"sqrt": math.sqrt, "floor": math.floor}, names)


def section(task, **settings):
    run = poise.prepare(task, **settings)
    return run, methods({"mine": described(run)})


def formulas(items):
    texts = (spans(item.text) for item in items if isinstance(item, Text))
    inline = [piece for pieces in texts for piece, maths in pieces if maths]
    return [item.latex for item in items if isinstance(item, Formula)], inline


def box(task="maze", **settings):
    (found,) = (i for i in section(task, **settings)[1] if isinstance(i, Algorithm))
    return "\n".join(found.lines)


def beam():
    def rates(state, angle):
        return state[1], 7 * angle

    return poise.Balance(rates, limits=[0.4, 2.0], input_limit=0.3)


@pytest.mark.parametrize(
    ("task", "settings", "symbols"),
    [
        ("cartpole", {"track_limit": 0.9, "potential": 0.7}, "x dx varphi dvarphi"),
        ("cartpole", {"preset": "textbook"}, "x dx varphi dvarphi"),
        ("rotary", {"algo": "q-iteration"}, "theta dtheta varphi dvarphi"),
        ("swingup", {}, "x dx varphi dvarphi"),
        ("double", {"algo": "sarsa"}, "x dx varphi_1 dvarphi_1 varphi_2 dvarphi_2"),
        (beam, {"algo": "q-learning"}, "z_1 z_2"),
    ],
)
def test_the_printed_reward_is_the_one_that_is_learned_from(task, settings, symbols):
    run, items = section(task() if callable(task) else task, **settings)
    (shown, inline), symbols, gamma = formulas(items), symbols.split(), run.settings["discount"]
    rules = dict(line.split(" = ", 1) for line in shown)
    (fall,) = (line[4:] for line in inline if line.startswith("r = "))
    (actions,) = (re.findall(r"[-\d.]+", line) for line in inline if line.startswith(r"u \in"))
    env, fell = run.task.training_env(Memory(1), gamma), set()
    reach = np.nan_to_num(run.task.rig.limits, posinf=2)
    for number, state in enumerate(
        np.random.default_rng(0).uniform(-1.1, 1.1, (60, len(reach))) * reach
    ):
        step = env.step(tuple(state), number % len(actions), Context(0, 0, 0, 0, 0.0))
        names = dict(zip([f"{name}_next" for name in symbols], step.state, strict=True))
        names |= {"u": float(actions[number % len(actions)]), "gamma": gamma}
        names |= {"s": state, "s_next": step.state, "c": value_of(rules.get("c", "0"), **names)}
        names["D"] = lambda s: value_of(rules["D(s)"], **dict(zip(symbols, s, strict=True)))
        falls = any(value_of(line, **names) for line in inline if ">" in line)
        paid = value_of(fall if falls else rules["r"], **names)
        assert (falls, paid) == (step.terminated, pytest.approx(step.shaped_reward, abs=1e-4))
        fell.add(falls)
    assert fell == {True, False}


def test_the_printed_cost_is_lqrs():
    _, items = section("cartpole", algo="lspi", lqr_q=[3, 0, 5, 7], lqr_r=0.5)
    cost = formulas(items)[0][-1].removeprefix("c(z, u) = ")
    assert value_of(cost, x=1, varphi=2, dvarphi=3, u=4) == 3 + 5 * 4 + 7 * 9 + 0.5 * 16


@pytest.mark.parametrize("crowded", [True, False])
def test_the_printed_nodes_are_the_grids(crowded):
    ranges = {"ranges": [[-1, 2], 3, 0.2, 2], "bins": [4, 3, 5, 2], "mirror": False}
    run, items = section("cartpole", crowded=crowded, **ranges)
    grid, axes = run.setup.features, []
    for line in formulas(items)[0][-4:]:
        node, share, last = re.fullmatch(
            r".*? = (.*), \\quad v = (.*), \\quad .* (\d+)", line
        ).groups()
        axes.append([value_of(node, v=value_of(share, j=j)) for j in range(int(last) + 1)])
    printed = np.stack(np.meshgrid(*axes, indexing="ij"), -1).reshape(-1, 4)
    assert isinstance(grid, Grid)
    assert printed == pytest.approx(np.array([grid.node(n) for n in range(grid.entries())]))


def test_the_printed_cells_are_the_tables():
    states = np.random.default_rng(0).uniform(-0.3, 0.3, (50, 4)) * (9, 3, 1, 5)
    run, items = section("cartpole", preset="textbook")
    edges = [[float(n) for n in re.findall(r"\$([-\d.]+)\$", item.text)] for item in items[-4:]]
    assert r"3 \times 3 \times 6 \times 3 = 162" in formulas(items)[1]
    for state in states:
        places = [np.searchsorted(own, z) for own, z in zip(edges, state, strict=True)]
        assert run.setup.features.locate(state)[0] == (np.ravel_multi_index(places, (3, 3, 6, 3)),)
    run, items = section(
        "cartpole", preset="textbook", bins=[3, 4, 5, 2], ranges=[[-1, 2], 1, 0.2, 2]
    )
    lines = [re.fullmatch(r"j = (.*), \\quad .* (\d+)", line) for line in formulas(items)[0][-4:]]
    for state in states:
        names = dict(zip(("x", "dx", "varphi", "dvarphi"), state, strict=True))
        places = [np.clip(value_of(line[1], **names), 0, int(line[2])) for line in lines]
        assert run.setup.features.locate(state)[0] == (np.ravel_multi_index(places, (3, 4, 5, 2)),)


@pytest.mark.parametrize("shape", ["constant", "linear", "quadratic", "exponential", "per-visit"])
def test_the_printed_schedule_is_the_learners(shape):
    ends = {"constant": {}, "per-visit": {"step_size_power": 0.7}}.get(
        shape, {"step_size_end": 0.02}
    )
    settings = {"preset": "textbook", "step_size": 0.4, "step_size_schedule": shape, **ends}
    printed = re.search(r"\\alpha = (.*?)\$", box(**settings))[1]
    schedule = poise.prepare("maze", **settings).setup.learner.schedule("step_size")
    assert value_of(printed, p=0.3, N=9) == pytest.approx(schedule.at(0.3, 9))


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"trace_decay": 0.5}, r"\gamma \lambda"),
        ({"trace_decay": 0.5, "traces": "replacing"}, r"e(s, a) \leftarrow 1$"),
        ({"n_steps": 3}, "after $n$ steps"),
        ({"advantage": 0.5}, r"- \eta"),
        ({"exploration": "softmax"}, r"\tau"),
        ({"exploration": "ucb"}, r"\ln"),
        ({"initial_value": 7}, r"\leftarrow 7"),
        ({"centering": True}, "shifted"),
        ({"algo": "sarsa"}, "Q(s', a')"),
        ({"algo": "double-q"}, r"\mathrm{argmax}\,A(s', \cdot)"),
    ],
)
def test_pseudocode_has_a_line_only_while_its_setting_is_in_force(settings, words):
    assert words in box(preset="textbook", **settings)
    assert words not in box(preset="textbook")


@pytest.mark.long
def test_every_learner_has_pseudocode_that_typesets_and_names_its_numbers():
    boxes = []
    for name, method in METHODS.items():
        plant = method.traits.model or not method.traits.table
        task = "cartpole" if plant else "access-control" if method.traits.average else "maze"
        boxes += (item for item in section(task, algo=name)[1] if isinstance(item, Algorithm))
        for _, line in boxes[-1].steps():
            assert "\\" not in "".join(convert(piece) for piece, maths in spans(line) if maths)
    assert len({tuple(each.lines[1:]) for each in boxes}) == len(METHODS)
    page = Report("All", "", {"Methods": boxes}).write("all.html", to="docx,tex").resolve()
    assert f"Algorithm {len(METHODS)}." in compiled(page.with_suffix(".tex"))
    assert "\N{INVERTED QUESTION MARK}" not in converted(page.with_suffix(".docx"))


def test_learners_that_share_a_reward_or_a_table_say_so():
    runs = {"a": {}, "b": {}, "c": {"potential": 0.1}}
    items = methods({k: described(poise.prepare("cartpole", **v)) for k, v in runs.items()})
    said = [item.text for item in items if isinstance(item, Text) and "as for" in item.text]
    assert said == ["Its reward is as for a.", "Its table is as for a.", "Its table is as for a."]


@pytest.mark.parametrize(("name", "angle"), [("pid", 0.05), ("energy", 0.8), ("energy", 2.5)])
def test_a_classical_controllers_printed_law_is_its_own(name, angle):
    entrant = classical_entrant(name, poise.SwingUp() if name == "energy" else poise.CartPole(), {})
    state = 0.3, -0.2, angle, -4.0 if name == "energy" else 0.1
    names = dict(zip(("x", "dx", "varphi", "dvarphi"), state, strict=True))
    names |= {"cos": math.cos, "sign": np.sign, "sat": lambda v: np.clip(v, -1, 1)}
    integrals = iter((0.7, -0.4))
    names["I"] = lambda _: next(integrals)
    for line in formulas(laws(entrant))[0]:
        letter, rule = re.sub(r"\\mathrm\{(\w+)\}", r"\1", line).split(" = ")
        names[letter] = value_of(rule, **names)
    assert names["u"] == pytest.approx(
        entrant.benches[0].controller.act(state, (0.7, -0.4))[0], abs=1e-3
    )
    assert laws(classical_entrant("lqr", poise.CartPole(), {})) == []


def test_a_long_transfer_function_and_greek_names_stay_on_the_page():
    import control

    a = np.diag(np.r_[0.3, -0.7 * np.arange(2, 11)]) + 2 * np.eye(10, k=1)
    names = ["θ", *(f"z{n}" for n in range(9)), "τ"]
    system = control.ss(a, np.ones((10, 1)), np.eye(10), 0)
    plant = poise.Balance(system, limits=[1] + [math.inf] * 9, input_limit=10, names=names)
    items = model(poise.analyze(plant))
    bottom = items[-1].text.replace("$", "").replace("{}", "").removeprefix("D(s) = ")
    assert value_of(bottom.replace(r"\cdot ", "*"), s=2.0) == pytest.approx(
        np.linalg.det(2 * np.eye(10) - a), rel=1e-4
    )
    assert bottom.startswith("s^{10}")
    page = Report("ω", "", {"Model": items}).write("long.html", to="tex").resolve()
    assert "θ" in compiled(page.with_suffix(".tex"))
