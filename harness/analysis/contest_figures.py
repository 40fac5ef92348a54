"""Figures with a panel for each contest."""

from dataclasses import replace

from .bootstrap import LEVEL
from .contests import Contest
from .exhibits import Figure, Panel, Point, Series, panels_with_results
from .paired_predictions import WHOLE_POOL


def curves_figure(contests: list[Contest]) -> Figure:
    panels = [Panel(c.title, [Series(b, _curve(c, b)) for b in c.backends]) for c in contests]
    note = "Backends that predict alike lie on top of each other."
    title = "Kappa on the same samples"
    return Figure("comparison-curves", title, panels_with_results(panels), [note])


def gaps_figure(contests: list[Contest]) -> Figure:
    panels = [Panel(c.title, [Series(b, _gaps(c, b)) for b in c.backends]) for c in contests]
    return Figure(
        "comparison-gaps",
        f"Paired gaps to the first backend, with {LEVEL:.0%} intervals",
        panels_with_results(panels),
        ["Where a band stays clear of the line at zero, the difference is clear."],
        kappa_title="Gap in kappa",
    )


def time_figure(contests: list[Contest]) -> Figure:
    panels = [
        Panel(c.title, [Series(b, [Point(c.seconds(b), c.kappa(b))]) for b in c.backends])
        for c in contests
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


def _curve(contest: Contest, backend: str) -> list[Point]:
    """A point is partial if it has fewer fits than its fullest size."""
    fits = contest.paired.present.sum(axis=(0, 2))
    return [
        Point(step, contest.kappa(backend, step), partial=bool(count < fits.max()))
        for step, count in zip(contest.paired.steps, fits, strict=True)
        if step != WHOLE_POOL
    ]


def _gaps(contest: Contest, backend: str) -> list[Point]:
    points = _curve(contest, backend)
    gaps = [contest.gap(backend, contest.backends[0], int(point.size)) for point in points]
    return [
        replace(point, kappa=gap.value, low=gap.low, high=gap.high)
        for point, gap in zip(points, gaps, strict=True)
    ]
