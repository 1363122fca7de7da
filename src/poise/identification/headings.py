"""A log's headings: which quantity a column holds, and in what unit."""

import re
from math import pi
from typing import NamedTuple
from unicodedata import normalize

from poise.errors import PoiseError
from poise.settings import Given

NAMES = {
    "time": "time t timestamp millis micros elapsed 时间",
    "force": "force f u input command cmd control pwm duty motor acceleration accel 力 输入 控制量",
    "position": "position pos x cart displacement 位置 位移 小车位置 小车位移",
    "angle": "angle ang theta phi th pole pendulum θ φ 角度 摆角 摆杆角度",
}
RATES = "velocity vel speed rate dot spin omega angular target setpoint ref reference"
FILLERS = "in raw encoder enc measured applied drive commanded signal value"
COUNTS = "counts count ticks tick pulses cnt 脉冲 计数"
UNITS: dict[str, dict[str, float | str]] = {
    "time": {
        "s sec secs seconds 秒": 1,
        "ms msec millis milliseconds 毫秒": 1e-3,
        "us μs micros microseconds 微秒": 1e-6,
    },
    "force": {
        "n newton newtons 牛 mps2": 1,
        "mn milli mmps2": 1e-3,
        "cmps2": 0.01,
        "pwm": "pwm",
        "%": "percent",
    },
    "position": {"m metres meters 米": 1, "cm 厘米": 0.01, "mm 毫米": 1e-3, COUNTS: "counts"},
    "angle": {"rad radians 弧度": 1, "deg degree degrees ° 度": pi / 180, COUNTS: "counts"},
}


class Column(NamedTuple):
    quantity: str
    heading: str
    words: list[str]

    def scale(self, known: Given) -> float:
        """To SI units and radians."""
        units = {word: to for words, to in UNITS[self.quantity].items() for word in words.split()}
        plain = {*NAMES[self.quantity].split(), *FILLERS.split()}
        found = {units[word] for word in self.words if word in units}
        if (
            set(self.words) - plain - units.keys()
            or len(found) > 1
            or ("duty" in self.words and not found)
        ):
            choices = ", ".join(words.split()[0] for words in UNITS[self.quantity])
            raise PoiseError(f"the unit of '{self.heading}' is not one of {choices}")
        if not isinstance(unit := found.pop() if found else 1.0, str):
            return unit

        def need(name: str) -> float:
            if not known.get(name):
                raise PoiseError(f"'{self.heading}' needs --set {name}=...")
            return float(known[name])

        if self.quantity == "force":
            limit = "acceleration_limit" if known.get("input") == "acceleration" else "force_limit"
            return need(limit) / (need("pwm_limit") if unit == "pwm" else 100)
        return (
            need("position_resolution")
            if self.quantity == "position"
            else 2 * pi / need("encoder_counts")
        )


def column_of(heading: str) -> Column | None:
    spaced = re.sub(
        r"(?<=[a-z]{2})(?=[A-Z])|(?<=^[a-z])(?=[A-Z][a-z])", " ", normalize("NFKC", heading)
    ).lower()
    words = re.findall(r"[^\W_]+|[°%]", re.sub(r"m/s\^?2", "mps2", spaced))
    named = [name for name, spellings in NAMES.items() if set(words) & set(spellings.split())]
    if (
        len(named) != 1
        or set(words) & set(RATES.split())
        or "/s" in spaced.replace("m/s^2", "").replace("m/s2", "")
    ):
        return None
    return Column(named[0], heading.strip(), words)
