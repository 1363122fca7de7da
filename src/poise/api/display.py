"""How results show themselves in a notebook: a summary with a picture, and `plot`."""

from typing import Any

import numpy as np

from poise.control import analysis
from poise.domains.finite import solution
from poise.domains.finite.task import FiniteTask
from poise.domains.maps.board import board_of
from poise.evaluation.scores import pooled_interval
from poise.evaluation.statistics import curve_band


class Displayed:
    def facts(self) -> dict[str, Any]:
        """The summary."""
        raise NotImplementedError

    def draw(self, panel: Any) -> None:
        raise NotImplementedError

    def plot(self, ax: Any = None) -> Any:
        """Draw on these Matplotlib axes, or on new ones, and return them."""
        if ax is None:
            from matplotlib import pyplot

            ax = pyplot.subplots(layout="constrained")[1]
        self.draw(ax)
        return ax

    def _repr_html_(self) -> str:
        from poise.reports.notebook import card

        return card(self.facts(), self.draw)


class Solution(solution.Solution, Displayed):
    def facts(self) -> dict[str, Any]:
        found = self.as_dict()
        names = {"task": self.task.name, "discount": self.discount}
        return names | {
            name: found[name]
            for name in ("return", "value", "length", "solved")
            if found.get(name) is not None
        }

    def draw(self, panel: Any) -> None:
        from poise.reports.values import draw_values

        if board := board_of(self.task):
            draw_values(panel, board, self.q, [], self.policy)
        else:
            panel.plot(self.values, ".")
            panel.set(xlabel="state", ylabel="optimal value")

    def __repr__(self) -> str:
        return f"<Solution of {self.task.name}: the start is worth {self.value:.6g}>"


class Analysis(analysis.Analysis, Displayed):
    def facts(self) -> dict[str, Any]:
        facts = {"plant": self.task.name, "poles": analysis.listed(self.poles, 5)}
        for name, axis in self.outputs.items():
            facts[f"{name} / {self.input}"] = "({}) / ({})".format(
                *map(analysis.polynomial, self.model.transfer(axis))
            )
        return (
            facts
            | {"LQR gain": analysis.listed(self.gain, 5)}
            | ({"left out": self.left_out} if self.left_out else {})
        )

    def draw(self, panel: Any) -> None:
        from poise.reports.pendulum.model import draw_poles

        draw_poles(panel, self)


class DisplayedRun(Displayed):
    def facts(self: Any) -> dict[str, Any]:
        facts = {name: self.settings[name] for name in ("task", "algo", "preset", "seeds")}
        facts |= {"steps": f"{self.steps.sum():,}", "aids": ", ".join(self.setup.aids) or "none"}
        if not self.task.missing:
            scores = self.scores()
            means = zip(
                ("return", "length", "success"), np.array(scores, float).mean(0), strict=True
            )
            facts |= {f"mean {name}": float(mean) for name, mean in means if not np.isnan(mean)}
            if interval := pooled_interval(scores):
                facts["the return's 95% interval"] = "{:.4g} to {:.4g}".format(*interval)
        if isinstance(self.task, FiniteTask) and not self.task.caveat:
            facts["best possible return"] = solution.Limited(self.task).best_return
        return facts

    def draw(self: Any, panel: Any) -> None:
        """The learning curve."""
        from poise.reports.charts import LINES, draw_band

        lasting = self.task.haste < 0 or self.task.deterministic
        quantity, label = (
            ("lengths", "episode length (steps)") if lasting else ("returns", "return")
        )
        curves = [self.curve(index) for index in range(len(self.seeds))]
        if band := curve_band(curves, quantity, "episodes"):
            draw_band(panel, band, LINES[len(panel.lines) % len(LINES)])
        panel.set(xlabel="training episodes", ylabel=label, xscale="log")
