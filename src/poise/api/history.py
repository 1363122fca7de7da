"""What a report must say of a run whose settings alone would mislead."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from poise.api.run import Run
from poise.language import paragraph, tr
from poise.settings import pairs

if TYPE_CHECKING:
    from poise.reports.document import Text


def histories(runs: Mapping[str, Run]) -> Iterator["Text"]:
    from poise.reports.document import Table, Text

    for number, (name, run) in enumerate(runs.items(), 1):
        if events := list(_events(run)):
            said = tr("{name}: {said}", name=name, said=paragraph(*(words for _, words in events)))
            yield Text(said, Table(f"history-{number}", [tr("steps"), tr("event")], events))


def _events(run: Run) -> Iterator[tuple[int, str]]:
    if at := run.settings.get("change_at"):
        yield at, tr("The task changes after {steps:,} steps.", steps=at)
    for change in run.changes:
        at, old = change["until_step"], change.get("settings", {})
        if "task" in change:
            yield at, tr("Until step {steps:,}, it had another map.", steps=at)
        else:
            earlier = pairs({name: tr("none") if v is None else v for name, v in old.items()}, " ")
            yield at, tr("Until step {steps:,}, it had {settings}.", steps=at, settings=earlier)
    if not run.finished:
        at = int(run.steps.max())
        yield at, tr("It is unfinished, and stands at step {steps:,}.", steps=at)
