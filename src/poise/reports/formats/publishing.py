"""All of a report's files. Nothing is written unless everything may be."""

from collections.abc import Callable
from pathlib import Path

from poise.files.writing import write_bytes
from poise.language import speaking
from poise.reports.destination import FORMATS, Destination, documents
from poise.reports.document import Film, Report
from poise.reports.formats.figures import rendered
from poise.reports.formats.html import page
from poise.reports.formats.numbers import data_files
from poise.reports.ownership import LISTED, PAGE, beside, digest
from poise.signals import uninterrupted


def publish(report: Report, place: Destination, on_poll: Callable[[], None] = lambda: None) -> None:
    assets = data_files(report.tables)
    for name, figure in report.figures.items():
        images = rendered(figure, "svg", "png", *["pdf"] * ("tex" in place.to))
        assets |= {f"figures/{name}.{kind}": image for kind, image in images.items()}
        on_poll()
    assets |= {f"figures/{film.name}.gif": film.gif for film in report.items(Film)}
    files = {place.folder / name: content for name, content in assets.items()}
    folder = place.folder.relative_to(place.page.parent)
    with speaking(report.language):
        for kind, path in place.documents.items():
            files[path] = _document(kind, report, folder, assets)
        digests = [digest(content) for path, content in files.items() if path.suffix in LISTED]
        names = [path.name for path in place.documents.values()]
        files[place.page] = page(report, folder, assets, names, digests)
    _replace(place, files)


def _document(kind: str, report: Report, folder: Path, assets: dict[str, bytes]) -> bytes:
    if kind == "docx":
        from poise.reports.formats.word import word

        return word(report, assets)
    from poise.reports.formats.latex import latex

    return latex(report, folder)


def _replace(place: Destination, files: dict[Path, bytes]) -> None:
    kinds, guard = beside(place.page) | {PAGE.suffix: PAGE}, place.guard
    for path in files:
        guard.target(path, kinds[path.suffix.lower()])
    # What came with the old page, and not with the new one, would pass for a part of the new one.
    others = documents(place.page, FORMATS).values()
    stale = [
        old
        for old in (*place.folder.glob("figures/*"), *place.folder.glob("data/*"), *others)
        if old not in files and old.suffix in kinds.keys() - {PAGE.suffix}
        if guard.owns(old, kinds[old.suffix])
    ]
    for old in stale:  # one that is locked stops the report before any of it is replaced
        guard.target(old, kinds[old.suffix])
    with uninterrupted():
        for path, content in files.items():
            write_bytes(path, content)
        for old in stale:
            old.unlink()
