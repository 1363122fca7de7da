"""The lab's maze, in a browser."""

import random
import re
from pathlib import Path

import numpy as np
import pytest
from labs import served

import poise

pytestmark = pytest.mark.long

CLASSIC = ["#########", "#.......#", "#.....G.#", "#.......#", "#########"]


def test_draw_train_step_and_download(tab, command):
    tab.paint("#", (1, 4), (2, 4))
    tab.shows("#optimum", "The optimum is 8 steps")
    tab.set(episodes=3000, random_starts=True, step_size=1 / 8)
    tab.finish()
    tab.shows("#panel-0 figcaption", "3,000 episodes The greedy policy is optimal: 8 steps")
    assert tab.command_holds(command)
    assert Path("maze.txt").read_text().splitlines()[1] == "#S..#...#"
    tab.click("copy")
    assert tab.page.evaluate("navigator.clipboard.readText()") == tab.text("#command")

    before = poise.load("run.npz")
    tab.click("step")
    after, shown = poise.load(tab.download()), tab.text("#panel-0 .formula")
    old, size, reward, discount, future, _, new = map(float, re.findall(r"[\d.]+", shown))
    row, column, move, *there = re.match(
        r"\((\d),(\d)\) (\w+) → \((\d),(\d)\)", tab.text("#panel-0 .move")
    ).groups()
    slot = 0, 9 * int(row) + int(column), ["up", "down", "left", "right"].index(move)
    assert (old, new) == pytest.approx((before.q[slot], after.q[slot]), rel=1e-5)
    assert future == pytest.approx(before.q[0, 9 * int(there[0]) + int(there[1])].max(), rel=1e-5)
    assert new == pytest.approx(old + size * (reward + discount * future - old), rel=1e-4)
    assert tab.command_holds(command)  # one step into a second budget


def test_a_maze_with_no_way_through_runs_and_is_said_to_be_so(tab):
    assert "no way" not in tab.text("#optimum")
    tab.finish()
    tab.paint("#", (1, 4), (3, 4))
    tab.shows("#optimum", "There is no way through")
    tab.finish()
    assert tab.drawn()["ground"][1:4] == ["#...#...#", "#...#.G.#", "#...#...#"]
    assert (tab.run.episodes[0], tab.run.curve().ended[200:].any()) == (400, False)
    tab.shows("#panel-0 .verdict", "misses the treasure")
    tab.click("restart", "step")
    assert tab.page.is_disabled("#copy")  # the command would refuse this maze


def test_a_refused_setting_goes_back_to_the_one_in_force(tab):
    tab.set(epsilon=7)
    tab.shows("#notice", "epsilon cannot be 7")
    assert tab.control("epsilon").input_value() == "0.1"
    tab.click("step")
    assert (tab.run.settings["epsilon"], tab.text("#notice")) == (0.1, "")


def test_each_learner_offers_just_its_own_settings(tab):
    def offered():
        return tab.page.eval_on_selector_all("#fields input", "all => all.map(i => i.name)")

    tab.set(step_size=0.25)
    for algo in ("prioritized-sweeping", "dyna-q", "sarsa"):
        known = poise.list_settings("maze", algo=algo, preset="textbook")
        tab.set(algo=algo)
        assert all(known[name].value is not None for name in offered())
        assert ("step_size" in offered()) == (algo != "prioritized-sweeping")
        assert ("planning_steps" in offered()) == (algo != "sarsa")
    tab.set(algo="q-learning")
    assert tab.run.settings["step_size"] == 0.25


def test_the_curve_and_the_optimum_follow_the_run(tab):
    tab.set(episodes=3000, epsilon=0.9)
    tab.finish()
    ends, means = tab.page.evaluate("import('./main.js').then(main => main.frame.panels[0].curve)")
    assert (ends[-1], np.diff(ends, prepend=0) @ means) == pytest.approx(
        (3000, tab.run.steps[0]), rel=1e-3
    )
    tab.set(max_steps=5)
    tab.shows("#optimum", "gets no treasure within 5 steps")
    tab.set(max_steps=30)
    tab.paint("x", (1, 3), (3, 3))
    tab.set(trap_reward=-50)
    tab.shows("#optimum", "6 steps, return 50, at discount 0.9")
    tab.set(discount=0.5)  # the trap comes sooner than the treasure
    tab.shows("#optimum", "At discount 0.5, the optimal policy gets no treasure")


def test_a_click_that_changes_nothing_is_no_edit_and_a_quick_drag_skips_no_cell(tab, command):
    tab.finish()
    tab.paint("#", (0, 3))
    tab.paint(".", (2, 2))
    tab.paint("#", (1, 1))  # the start stays
    assert tab.command_holds(command)
    assert tab.page.is_disabled("#undo")
    tab.paint("#", (3, 1), (3, 7))
    assert tab.drawn()["ground"][3] == "#" * 9
    assert tab.page.is_disabled("#copy")
    tab.click("undo")
    assert (tab.drawn()["ground"], tab.run.episodes[0]) == (CLASSIC, 200)


def test_a_reload_going_back_or_a_lost_connection_loses_nothing(tab):
    tab.paint("U", (1, 3))
    tab.set(discount=0.8, all_values=True)
    tab.click("step", "step")
    before = tab.drawn()["ground"], tab.text("#maze")

    def away_and_back():
        tab.page.goto("about:blank")
        tab.page.go_back()

    def dropped():
        assert "No connection" in tab.drop()

    for mishap in (tab.page.reload, away_and_back, dropped):
        mishap()
        tab.ready()
        assert (tab.drawn()["ground"], tab.text("#maze"), tab.run.steps[0]) == (*before, 2)
    tab.page.keyboard.press("Control+z")
    tab.ready()
    assert tab.control("discount").input_value() == "0.9"


def test_a_page_outlives_its_lab(open_tab):
    with served() as first, open_tab(first) as tab:
        tab.paint("U", (1, 3))
        first.stop()
        tab.page.wait_for_selector("body[data-state=lost]")
        with served(port=int(first.address.split(":")[2][:-1])) as tab.lab:
            assert tab.ready().drawn()["ground"][1] == "#..U....#"
            tab.page.close()
        tab.faults = [said for said in tab.faults if "WebSocket connection" not in said]


def test_the_agent_is_never_in_a_wall(tab):
    assert tab.drawn()["agent"] == 10
    tab.finish()
    tab.paint("#", (3, 3))
    assert tab.drawn()["agent"] == 10


def test_an_opened_run_keeps_its_map_and_its_rewards(open_tab, command):
    Path("grid.csv").write_text("0,0,0\n1,1,0\n0,0,0\n")
    run = poise.train(
        "grid.csv", start=(0, 0), goal=(2, 0), goal_reward=7, step_reward=-0.1, seeds=3
    )
    with served(run) as lab, open_tab(lab) as tab:
        assert tab.drawn()["ground"] == ["...", "##.", "G.."]
        tab.shows("#optimum", "6 steps, return 6.4")
        assert tab.command_holds(command)
        assert Path("maze.txt").read_text().split() == ["S..", "##.", "G.."]
        tab.paint(".", (1, 0))
        tab.shows("#optimum", "2 steps, return 6.8")
        tab.click("restart")
        tab.finish()
        tab.shows("#panel-0 .verdict", "optimal: 2 steps, return 6.8")
        assert tab.command_holds(command)


def test_a_map_file_is_read_as_the_command_reads_it_and_no_message_names_an_option(tab):
    for text, where, words in (
        ("迷宫\r\nS#G\r\n...", "#optimum", "The optimum is 4 steps"),
        ("0,0,0\n0,1,G", "#notice", "marks no start."),
        ("S..\n.#.", "#notice", "no treasure: mark one."),
    ):
        Path("map.txt").write_bytes(text.encode("utf-16"))
        tab.page.set_input_files("#file", "map.txt")
        tab.shows(where, words)
        assert "--" not in tab.text("#notice")


def test_the_keyboard_draws(tab):
    tab.page.focus("#save")
    for key in ("Tab", "ArrowRight", "Space", "ArrowDown", "Space"):
        tab.page.keyboard.press(key)
    tab.shows("#optimum", "The optimum is 8 steps")


def test_two_learners_on_the_cliff(tab, command):
    tab.set(task="cliff", rival="sarsa", all_values=True)
    tab.finish()
    tab.shows("#panel-0 .verdict", "optimal: 13 steps")
    tab.shows("#panel-1 .verdict", "takes 17 steps")
    assert tab.drawn()["ground"][3] == ".UUUUUUUUUUG"
    tab.page.select_option("#which", index=1)
    tab.shows("#command", "--algo sarsa")
    assert tab.command_holds(command)
    shown = tab.page.evaluate("import('./main.js').then(main => main.frame.panels[1].q)")
    values = poise.load("run.npz").values()[2, 5]
    assert [shown[n][29] for n in range(4)] == pytest.approx(list(values.values()), abs=1e-4)


def test_planners_go_sweep_by_sweep(tab):
    tab.set(task="corner-grid", algo="value-iteration", rival="policy-iteration")
    tab.shows("#panel-1 .move", "the random policy")
    random = tab.page.evaluate("import('./main.js').then(main => main.frame.panels[1].values)")
    assert random[1:4] == pytest.approx([-14, -20, -22])  # the book's figure 4.1
    distance = np.add.outer(range(4), range(4)).ravel()
    for sweep in (1, 2, 3):
        assert "settled" not in tab.text("#panel-0 .move")
        tab.click("step")
        values = tab.page.evaluate("import('./main.js').then(main => main.frame.panels[0].values)")
        assert values[1:-1] == (-np.minimum(distance, 6 - distance).clip(0, sweep))[1:-1].tolist()
    tab.shows("#panel-0 figcaption", "sweep 3 The greedy policy is optimal")
    tab.shows("#panel-1 .move", "settled")
    assert tab.page.is_disabled("#download")
    tab.set(task="maze", discount=1)  # where every action is worth the same
    tab.finish()
    tab.shows("#panel-0 .verdict", "optimal: 6 steps")


def test_only_dyna_q_plus_finds_the_shortcut(tab):
    tab.set(task="shortcut-maze", algo="dyna-q", rival="dyna-q-plus")
    assert "Press Step" not in tab.text("#panels")
    tab.finish()
    tab.shows("#panel-0 .verdict", "takes 16 steps")
    assert [tab.session.room.run(n).curve().lengths.min() < 16 for n in (0, 1)] == [False, True]


def test_a_rate_that_falls_is_labelled_so(tab, open_tab):
    assert "at first" not in tab.text("#fields")
    run = poise.train("maze", preset="textbook", epsilon_schedule="linear")
    with served(run) as lab, open_tab(lab) as opened:
        assert re.findall(".*at first", opened.text("#fields")) == ["Epsilon, at first"]


def test_a_link_opens_the_whole_set_up_in_another_lab(tab, open_tab):
    tab.page.select_option("#new", "frozen lake")
    tab.ready().paint("#", (0, 2))
    tab.set(rival="sarsa", hole_reward=-2, all_values=True)
    tab.click("show-pendulum")
    tab.slide(length=2, delay=0.02)
    tab.click("show-maze", "language", "share")
    link = tab.page.evaluate("navigator.clipboard.readText()")
    tab.shows("#run", "运行")
    assert not re.search("[a-z]{4}", re.sub("Poise|English", "", tab.text("body")))
    with served() as other:
        with open_tab(other, f"{other.address}#{link.split('#')[1]}") as student:
            student.shows("#run", "运行")
            assert (student.text("#maze"), student.drawn()) == (tab.text("#maze"), tab.drawn())
            assert student.run.settings == tab.run.settings
            student.click("show-pendulum")
            assert student.session.pendulum.rig == tab.session.pendulum.rig
        with open_tab(other) as student:
            for text, where, words in (
                (link[:-9], "#notice", "not a whole link"),
                (link, "#run", "运行"),
            ):
                student.page.once("dialog", lambda dialog, text=text: dialog.accept(text))
                student.click("open")
                student.shows(where, words)


def agrees_with_the_server(tab):
    """The page's pixels and fields, against the run itself and a fresh solution."""
    panel = tab.session.maze.panels[0]
    task, settings = panel.world.task, panel.run.settings if panel.run else panel.settings
    if board := task.board:
        assert tab.drawn()["ground"] == [
            "".join(row) for row in np.array([*".#G.U"])[board.layout.cells]
        ]
    fields = "all => all.map(i => [i.name, i.type == 'number' ? i.valueAsNumber : i.checked])"
    others = tab.session.maze.panels[-1].settings
    for name, value in tab.page.eval_on_selector_all("#fields input", fields):
        assert (
            value
            == (others | panel.settings if name in ("episodes", "steps") else others | settings)[
                name
            ]
        )
    assert tab.control("algo").input_value() == settings.get("algo", getattr(panel, "method", ""))
    said = tab.text("#optimum")
    if board and not board.layout.reachable[board.layout.goals].any():
        assert "no way through" in said
    elif "no bound" in said:
        with pytest.raises(poise.PoiseError):
            poise.solve(task, discount=settings["discount"])
    else:
        gain, length, success = poise.solve(task, discount=settings["discount"]).score
        assert ("no treasure" if success == 0 else f"{length:.4g} steps, return {gain:.4g}") in said


def test_500_random_actions(tab, command):
    rng, page = random.Random(18), tab.page

    def paint():
        if page.is_enabled("#save"):
            rows, columns = tab.session.maze.panels[0].world.grid.shape
            cells = [
                (rng.randrange(rows), rng.randrange(columns)) for _ in range(rng.choice([1, 1, 2]))
            ]
            tab.paint(rng.choice("###..SGxU"), *cells)

    def set_a_field():
        name = rng.choice(page.eval_on_selector_all("#fields input", "all => all.map(i => i.name)"))
        value = rng.choice([0, 0.3, 0.5, 0.95, 1, 2, 40, -1, -30, 1e9])
        tab.set(**{name: rng.random() < 0.5 if name == "random_starts" else value})

    def choose():
        algos = ["q-learning", "sarsa", "dyna-q", "value-iteration", "policy-iteration"]
        menus = {
            "task": ["maze", "maze", "cliff", "four-by-three"],
            "algo": algos[:2] + algos,
            "rival": ["", "", *algos],
        }
        name = rng.choice([*menus, "new"])
        if name == "new":
            page.select_option("#new", rng.choice(["5 x 9", "frozen lake"]))
        else:
            tab.set(**{name: rng.choice(menus[name])})

    def press():
        if page.is_enabled(
            button := f"#{rng.choice(['run', 'run', 'step', 'step', 'restart', 'undo'])}"
        ):
            page.click(button, force=True)

    def drop():
        page.evaluate("document.getElementById('step').click()")
        tab.drop()

    def look():
        tab.set(speed=rng.randrange(7))

    actions, commands = (
        {paint: 30, set_a_field: 20, choose: 12, press: 28, look: 4, page.reload: 3, drop: 3},
        0,
    )
    for number in range(500):
        rng.choices(list(actions), list(actions.values()))[0]()
        agrees_with_the_server(tab.ready())
        if number % 5 == 0 and not tab.session.maze.running:
            commands += tab.command_holds(command)
    assert commands >= 3
