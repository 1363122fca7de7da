"""The report on published examples."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from poise.reports import charts
from poise.reports.page import Item, Precise, Report, Table, Text


def examples_report(examples: Sequence[Any], seeds: int) -> Report:
    """Each example has a title, some words, checks and perhaps curves."""
    sections: dict[str, list[Item]] = {}
    for example in examples:
        name = re.sub(r"\W+", "-", example.title.lower())
        rows = [
            [
                c.what,
                c.source,
                *map(Precise, (c.expected, c.found, c.allowed)),
                "yes" if c.agrees else "no",
            ]
            for c in example.checks
        ]
        headings = ["quantity", "source", "expected", "Poise", "allowed gap", "agrees"]
        sections[example.title] = [
            Text(example.about),
            Table(name, headings, rows, f"{example.title}."),
        ]
        if example.curves:
            caption = "The mean over seeds, and its 95% interval."
            plot = charts.overlaid(
                f"{name}-curves", example.curves, "episode", example.quantity, caption
            )
            sections[example.title].append(plot)

    checks = [(example.title, check) for example in examples for check in example.checks]
    missed = [f"{title}: {check.what}" for title, check in checks if not check.agrees]
    counts = Counter(check.source for _, check in checks)
    verdict = (
        f"{len(checks) - len(missed)} of {len(checks)} values agree with the expected ones. Of "
        f"those, {counts['published']} are published and {counts['computed']} computed."
    )
    conclusion: list[Item] = [
        Text(verdict + (f" These do not: {'; '.join(missed)}." if missed else ""))
    ]
    subtitle = (
        f"Learned examples use {seeds} seeds; the gambles 32 times as many, and the cart-pole a "
        "quarter. The allowed gap is an expected value's rounding, or the looseness of an 'about'."
    )
    return Report("Textbook examples", subtitle, {"Conclusion": conclusion} | sections)
