"""`identify`, on logs from the second simulator."""

import tomllib
from pathlib import Path

import lab_rig
import numpy as np
import pytest
from lab_rig import write_log

import poise

RIG = lab_rig.drawn(3)
TOLD = {name: RIG[name] for name in lab_rig.TOLD}
COUNTS = RIG["position_resolution"], 2 * np.pi / RIG["encoder_counts"]


@pytest.fixture(scope="module")
def rows():
    return lab_rig.shaken(RIG)


def assert_right(found, rig=RIG):
    values = {name: estimate.value for name, estimate in found.estimates.items()}
    assert values["frequency"] == pytest.approx(np.sqrt(7.35 / rig["half_length"]), rel=0.01)
    assert values["lateness"] == pytest.approx(rig["delay"] + rig["motor_lag"], abs=0.002)
    for name in ("cart_mass", "dry_friction", "dead_zone", "angle_offset"):
        assert values[name] == pytest.approx(rig[name], rel=0.1, abs=0.05), name


@pytest.mark.parametrize("number", [100, 101, 102])
def test_it_finds_the_rig(number):
    rig = lab_rig.drawn(number)
    log = write_log("log.csv", lab_rig.shaken(rig))
    found = poise.identify(log, out="rig.toml", **{name: rig[name] for name in TOLD})
    assert_right(found, rig)
    assert tomllib.loads(Path("rig.toml").read_text()) == found.settings
    assert poise.prepare("cartpole", config="rig.toml").task.rig.observed


def in_other_units(rows):
    scaled = rows * (1000, 255 / RIG["force_limit"], 1000, 180 / np.pi)
    return write_log("a.csv", scaled[:, ::-1], "Theta [deg],x_mm,PWM,timeMs"), {"pwm_limit": 255}


def from_a_serial_monitor(rows):
    """In counts from hanging, with the monitor's clock, a greeting, a remark and a cut line."""
    whole = np.rint((rows - (0, 0, 0, np.pi)) / (1e-6, 1e-3, *COUNTS)).astype(int)
    lines = [",".join(map(str, row)) for row in whole.tolist()]
    lines[700:700], lines[900] = ["motor warm"], lines[900][3:]
    lines[1200:1600:100] = (line[:-1] + "99" for line in lines[1200:1600:100])
    lines[:0] = "Ready", "time (us),input (milli),position (counts),angle (counts)"
    Path("b.txt").write_text("".join(f"14:03:59.123 -> {line}\r\n" for line in lines))
    return "b.txt", {}


def from_a_spreadsheet(rows):
    lines = ["倒立摆实验;;;;", "", "时间(s);力(N);位置(m);角度(rad);备注"]
    lines += [";".join(f"{value:.9g}".replace(".", ",") for value in row) + ";" for row in rows]
    Path("c.csv").write_bytes("\r\n".join(lines).encode("gbk"))
    return "c.csv", {}


def wrapped_and_reversed(rows):
    turned = rows * (1, -1, 1, -1)
    turned[:, 3] = (turned[:, 3] + np.pi) % (2 * np.pi) - np.pi
    return write_log("d.csv", turned), {}


def with_samples_dropped(rows):
    kept = np.random.default_rng(0).random(len(rows)) > 0.05
    kept[1000:1060] = False
    return write_log("e.csv", rows[kept]), {}


@pytest.mark.parametrize(
    "saved",
    [
        in_other_units,
        from_a_serial_monitor,
        from_a_spreadsheet,
        wrapped_and_reversed,
        with_samples_dropped,
    ],
)
def test_a_log_gives_the_same_however_it_is_saved(rows, saved):
    clean, (path, more) = poise.identify(write_log("log.csv", rows), **TOLD), saved(rows)
    found = poise.identify(path, **TOLD | more)
    assert_right(found)
    for name in ("frequency", "lateness", "cart_mass", "dry_friction"):
        near = 0.05 if saved is with_samples_dropped else 0.01  # those forces are lost
        assert found.estimates[name].value == pytest.approx(clean.estimates[name].value, rel=near)
    assert ("opposite sign" in " ".join(found.notes)) == (saved is wrapped_and_reversed)


def test_it_says_what_a_log_cannot_fix():
    """Where the force has one size, a dead zone passes for a heavier cart."""
    signs = np.random.default_rng(0).choice([-1, 1], 1000)

    def control(time, position, angle):
        return 4.0 * np.sign(signs[int(time / 0.1)] - 8 * position)

    log = write_log("log.csv", lab_rig.played(RIG, control, 20, np.pi)[:, :4])
    assert "dead_zone" in poise.identify(log).unfixed
    assert "uniform rod" in " ".join(poise.identify(log).notes)
    varied = poise.identify(write_log("log.csv", lab_rig.shaken(RIG)), **TOLD)
    assert "dead_zone" not in varied.unfixed
    assert "uniform rod" not in " ".join(varied.notes)


def test_the_fit_is_judged_on_a_part_that_it_did_not_use(rows):
    changed = rows.copy()
    changed[-len(rows) // 5 :, 1] *= 1.15
    usual, other = (poise.identify(write_log("log.csv", each), **TOLD) for each in (rows, changed))
    assert other.settings == pytest.approx(usual.settings, rel=0.02, abs=1e-3)
    assert other.fit.explained[0] < 0.98 < usual.fit.explained[0]


@pytest.mark.parametrize(
    ("change", "heading", "cause"),
    [
        (lambda r: r * (1, 1, 0, 1), "", "check that encoder"),
        (lambda r: r * (1, 1, 1.2, 1), "", "1.2 times as far"),
        (lambda r: r * (1, 1, 0, 0), "", "too little motion"),
        (lambda r: np.c_[r[:, 0], r[::-1, 1], r[:, 2:]], "", "does not fit the model"),
        (lambda r: r * (1000, 1, 1, 1), "", "its unit"),
        (lambda r: r * (1, 1, 100, 1), "", "100 times as far"),
        (lambda r: r * (1, 1, 1, 57.3), "", "its unit"),
        (lambda r: np.r_[r, r], "", "does not keep growing"),
        (lambda r: r[:50], "", "needs 200 samples"),
        (lambda r: r, "t,u,x (inch),angle", "not one of m, cm, mm"),
        (lambda r: r, "t,pwm,x,angle", "pwm_limit"),
        (lambda r: r, "t,u,x,speed", "one column for the angle"),
        (lambda r: r, "a,b,c,d", "no line has the headings"),
    ],
)
def test_a_log_that_will_not_do_gets_its_cause(rows, change, heading, cause):
    log = write_log("log.csv", change(rows), heading or "time,force,position,angle")
    with pytest.raises(poise.PoiseError, match=cause):
        poise.identify(log, out="rig.toml", **TOLD)
    assert not Path("rig.toml").exists()


def test_the_sequence_that_it_writes_makes_a_good_log(command):
    told = " ".join(f"--set {name}={value}" for name, value in TOLD.items())
    said = command(f"identify --shake shake.csv {told}").out.split()
    spring, damping = (float(said[said.index(word) - 2]) for word in ("position", "velocity."))
    within = float(said[said.index("Past") + 1])
    forces, last = iter(np.loadtxt("shake.csv", delimiter=",", skiprows=1)[:, 1]), [0.0]

    def control(time, position, angle):
        last.append(position)
        return (
            next(forces) * (abs(position) < within)
            - spring * position
            - damping * (position - last[-2]) / TOLD["sample_time"]
        )

    rows = lab_rig.played(RIG, control, 19.9, np.pi)[:, :4]
    assert abs(rows[:, 2]).max() < RIG["track_limit"]
    out = command(f"identify {write_log('log.csv', rows)} --out rig.toml --plot fit.png {told}").out
    assert "which was not fitted" in " ".join(out.split())
    assert_right(poise.identify("log.csv", **TOLD))
    assert command("identify log.csv --out rig.toml").status == 0
    Path("rig.toml").write_text("angle_limit = 15\n" + Path("rig.toml").read_text())
    assert command("identify log.csv --out rig.toml").status == 2


def test_a_pole_that_cannot_be_is_pointed_out(rows):
    log = write_log("log.csv", rows)
    assert "three times a rod's" in " ".join(poise.identify(log, pole_mass=0.6).notes)
    assert "three times a rod's" not in " ".join(poise.identify(log, **TOLD).notes)
