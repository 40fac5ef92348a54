"""Figures with a panel for each comparison."""

from dataclasses import replace

from ...harness.comparison.backends import Comparison
from ...harness.comparison.bootstrap import LEVEL
from ...harness.statistics.fits import WHOLE_POOL
from ..document import (
    Figure,
    Panel,
    Point,
    Series,
)
from .comparison_words import title_of


def curves_figure(comparisons: list[Comparison]) -> Figure:
    panels = [
        Panel(title_of(c), [Series(b, _curve(c, b)) for b in c.backends]) for c in comparisons
    ]
    note = "Backends that predict alike lie on top of each other."
    title = "Kappa on the same samples"
    return Figure("comparison-curves", title, panels, [note])


def gaps_figure(comparisons: list[Comparison]) -> Figure:
    panels = [Panel(title_of(c), [Series(b, _gaps(c, b)) for b in c.backends]) for c in comparisons]
    return Figure(
        "comparison-gaps",
        f"Paired gaps to the first backend, with {LEVEL:.0%} intervals",
        panels,
        ["Where a band stays clear of the line at zero, the difference is clear."],
        kappa_title="Gap in kappa",
    )


def time_figure(comparisons: list[Comparison]) -> Figure:
    panels = [
        Panel(title_of(c), [Series(b, [Point(c.seconds(b), c.kappa(b))]) for b in c.backends])
        for c in comparisons
        if all(map(c.seconds, c.backends))  # a logarithmic axis has no place for zero
    ]
    note = (
        "Higher and further left is better. The time is for fitting and predicting, without "
        "parsing, features or a backend's preparation of a prompt."
    )
    return Figure(
        "comparison-time",
        "Accuracy against time",
        panels,
        [note],
        size_title="Seconds a fit",
        kappa_title="Mean kappa",
        against_time=True,
    )


def _curve(comparison: Comparison, backend: str) -> list[Point]:
    """A point is partial if it has fewer fits than its fullest size."""
    fits = comparison.paired.present.sum(axis=(0, 2))
    return [
        Point(step, comparison.kappa(backend, step), partial=bool(count < fits.max()))
        for step, count in zip(comparison.paired.steps, fits, strict=True)
        if step != WHOLE_POOL
    ]


def _gaps(comparison: Comparison, backend: str) -> list[Point]:
    points = _curve(comparison, backend)
    gaps = [comparison.gap(backend, comparison.backends[0], int(point.size)) for point in points]
    return [
        replace(point, kappa=gap.value, low=gap.low, high=gap.high)
        for point, gap in zip(points, gaps, strict=True)
    ]
