"""Several controllers through the same experiments: the data behind a report."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

import numpy as np

from poise.compile import Floats
from poise.domains.balance.trial import Trial
from poise.engine.curves import Curve
from poise.engine.workers import share_out
from poise.evaluation.robustness import Margins, StartMap, margins
from poise.evaluation.simulation import Bench, Response
from poise.evaluation.trials import Conditions, Verdict, judge, reference_verdict
from poise.plants.rig import Rig
from poise.settings import Given

Result = TypeVar("Result")
MOST_EXAMINED = 32  # seeds of one entrant


class Checkpoint(NamedTuple):
    """The greedy policies at one moment of learning."""

    steps: float  # a seed's, on average
    passed: Floats  # each seed's share of the standard trials
    response: Response  # the first seed's


@dataclass
class Entrant:
    name: str
    benches: list[Bench]  # one for each seed, or just one if nothing is random
    settings: Given
    aids: Given = field(default_factory=dict)
    experience: float = 0.0  # a seed's steps on the real plant
    seconds: float = 0.0
    curves: list[Curve] = field(default_factory=list)
    checkpoints: list[Checkpoint] = field(default_factory=list)
    gains: list[Floats] = field(default_factory=list)  # each seed's steps, and its gain by then
    lqr_gain: Floats | None = None  # for the same weights


@dataclass(frozen=True)
class Findings:
    entrant: Entrant
    verdicts: list[Verdict]
    margins: list[Margins]
    plane: StartMap | None
    recovered: Floats  # the share of seeds, for each start on that map
    responses: dict[str, list[Response]]  # the first seed's, by experiment

    @property
    def name(self) -> str:
        return self.entrant.name

    @property
    def rig(self) -> Rig:
        return self.entrant.benches[0].rig

    @property
    def passed(self) -> int:
        return sum(verdict.passed for verdict in self.verdicts)

    @property
    def always_passes(self) -> bool:
        return self.passed == len(self.verdicts)

    @property
    def settled(self) -> int:
        return sum(v.force_at_rest is not None and not v.restless for v in self.verdicts)

    def worst(self, quantity: str) -> float:
        """The worst seed's final RMS on a gauge, or its other figure; NaN if any fell."""
        gauged = quantity in self.verdicts[0].measures[0].swings
        values = [v.rest(quantity) if gauged else getattr(v, quantity) for v in self.verdicts]
        return float(np.array(values, float).max())

    def effort(self) -> float:
        """The mean RMS input in the trials with the usual pole; NaN if any fell."""
        usual = [m for verdict in self.verdicts for m in verdict.measures if m.usual]
        return float(np.mean([m.effort if m.fell_at is None else np.nan for m in usual]))

    def margin(self, name: str) -> Floats:
        """Each seed's, with no change at all standing for a first rung that was not survived."""
        values = [margins[name] for margins in self.margins]
        return np.nan_to_num(values, nan=1.0 if name.endswith("pole") else 0.0)


def examine(
    entrants: Sequence[Entrant],
    experiments: Mapping[str, list[Trial]],
    weights: Given,  # of the cost, as LQR's settings
    jobs: int | None = None,
    on_poll: Callable[[], None] = lambda: None,
) -> list[Findings]:
    serial = entrants[0].benches[0].task.facts.serial

    def each(work: Callable[[Bench], Result], benches: list[Bench]) -> list[Result]:
        return share_out(lambda bench, _: work(bench), benches, 1 if serial else jobs, on_poll)

    plane = StartMap.around([bench for e in entrants for bench in e.benches[:MOST_EXAMINED]])
    reference = reference_verdict(entrants[0].benches[0].task, Conditions(), weights)
    findings = []
    for entrant in entrants:
        first, *_ = some = entrant.benches[:MOST_EXAMINED]
        found = Findings(
            entrant,
            each(lambda bench: judge(bench, Conditions(), reference), entrant.benches),
            each(margins, some),
            plane,
            np.mean(each(plane.recoveries, some), axis=0) if plane else np.empty(0),
            {name: list(map(first.run, trials)) for name, trials in experiments.items()},
        )
        findings.append(found)
    return findings


def checkpoint(benches: list[Bench], steps: float) -> Checkpoint:
    trials = benches[0].testbed.trials()
    passed = [np.mean([not bench.run(trial).fell for trial in trials]) for bench in benches]
    return Checkpoint(steps, np.array(passed), benches[0].run(benches[0].testbed.show()))
