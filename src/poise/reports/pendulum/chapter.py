"""The whole report on a pendulum."""

from collections.abc import Mapping

from poise.control.analysis import Analysis
from poise.domains.balance.testbeds import testbed_of
from poise.drawing import shapes
from poise.evaluation.comparison import Findings
from poise.language import paragraph, tr
from poise.reports.animation import Frame, gif
from poise.reports.common import settings_table
from poise.reports.document import Film, Item, Report
from poise.reports.methods.classical import laws
from poise.reports.methods.section import Described, methods
from poise.reports.pendulum import conclusion, learning, model, responses, robustness, summary

FRAME_TIME, FRAMES = 0.08, 250  # seconds, and so many in a trial's duration


def chapter(
    title: str, analysis: Analysis, findings: list[Findings], learners: Mapping[str, Described]
) -> Report:
    entrants = [found.entrant for found in findings]
    sections: dict[str, list[Item]] = {
        "Summary": summary.summary(findings),
        "Model": model.model(analysis),
        "Analysis": model.analysis_of(analysis),
        "Methods": methods(learners) + [law for entrant in entrants for law in laws(entrant)],
        "Learning": learning.learning(entrants) + responses.stages(findings),
        "Responses": responses.experiments(findings),
        "Robustness": robustness.robustness(findings),
        "Conclusion": conclusion.conclusion(findings),
        "Settings": [settings_table({e.name: (e.settings, e.aids) for e in entrants})],
        # Last, so that figures have the same numbers where a film cannot go.
        "Animation": [_film(findings)],
    }
    subtitle = tr(
        "Every controller has the same input limit and sample time, and meets the same trials."
    )
    return Report(title, subtitle, sections)


def _film(findings: list[Findings]) -> Film:
    rig = findings[0].rig
    trial, stride = testbed_of(rig).show(), rig.steps_in(rig.duration / FRAMES)
    played = {found.name: found.entrant.benches[0].run(trial) for found in findings}
    frames = []
    for sample in range(0, rig.steps_in(trial.duration) + 1, stride):
        scenes = {}
        for name, response in played.items():
            at = min(sample, len(response.time) - 1)
            fallen = response.fell and at == len(response.time) - 1
            label = tr("{name}, fallen", name=name) if fallen else name
            scenes[label] = rig.scene(tuple(response.states[at]), response.drives[at])
        frames.append(Frame(f"t = {sample * rig.sample_time:.1f} s", shapes.side_by_side(scenes)))
    caption = paragraph(tr("Each controller in the demonstration trial."), tr(rig.picture))
    return Film("animation", gif(frames, FRAME_TIME), caption)
