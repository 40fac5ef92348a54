"""Figures with a panel for each comparison. The comparisons are of one kind and measure."""

from collections.abc import Iterator
from dataclasses import replace

from ...harness.comparison.bootstrap import LEVEL
from ...harness.comparison.comparison import Comparison
from ...harness.statistics.fits import WHOLE_POOL
from ..document import Figure, Panel, Point, Series
from .comparison_words import title_of
from .curve_parts import BANDS, axis_title, capitalized


def curves_figure(id: str, comparisons: list[Comparison]) -> Figure:
    panels = [
        Panel(title_of(c), [Series(s, list(_curve(c, s))) for s in c.systems]) for c in comparisons
    ]
    metric, across = comparisons[0].metric, comparisons[0].across
    title = f"{capitalized(metric.name)} of each {across}, on the fits that they share"
    notes = [f"{BANDS} Curves of the same predictions lie on top of each other."]
    return Figure(f"{id}-curves", title, panels, notes, kappa_title=axis_title(metric))


def gaps_figure(id: str, comparisons: list[Comparison]) -> Figure:
    panels = [
        Panel(title_of(c), [Series(s, list(_gaps(c, s))) for s in c.systems]) for c in comparisons
    ]
    return Figure(
        f"{id}-gaps",
        f"Paired gaps to the first {comparisons[0].across}, with {LEVEL:.0%} intervals",
        panels,
        ["Where a band stays clear of the line at zero, the difference is clear."],
        kappa_title=f"Gap in {comparisons[0].metric.name}",
    )


def time_figure(id: str, comparisons: list[Comparison]) -> Figure:
    panels = [
        Panel(title_of(c), [Series(s, _against_time(c, s)) for s in c.systems])
        for c in comparisons
        if c.across == "backend"
    ]
    metric = comparisons[0].metric
    note = (
        f"{'Higher' if metric.sign > 0 else 'Lower'} and further left is better. The time is for "
        "fitting and predicting, without parsing, features or a backend's preparation of a prompt."
    )
    return Figure(
        f"{id}-time",
        f"{capitalized(metric.name)} against time",
        panels,
        [note],
        size_title="Seconds a fit",
        kappa_title=f"Mean {metric.name}",
        against_time=True,
    )


def _against_time(comparison: Comparison, system: str) -> list[Point]:
    """A logarithmic axis has no place for zero."""
    seconds = comparison.seconds(system) if system in comparison.ranking else 0
    return [Point(seconds, comparison.value(system))] if seconds else []


def _point(comparison: Comparison, system: str, step: int) -> Point:
    """It is partial if it lacks a prompt, or a sample that another prompt or size has."""
    present = comparison.paired.present
    samples = present[:, comparison.paired.steps.index(step)].sum(axis=1)
    wanted = 1 if step in (0, WHOLE_POOL) else present.sum(axis=2).max()
    grades, value = comparison.grades(system, step), comparison.value(system, step)
    return Point(grades, value, bool(samples.min() < wanted), all_data=step == WHOLE_POOL)


def _curve(comparison: Comparison, system: str) -> Iterator[Point]:
    for step in comparison.steps_of(system):
        point = _point(comparison, system, step)
        low, high = comparison.interval(system, step, point.kappa)
        yield replace(point, low=low, high=high)


def _gaps(comparison: Comparison, system: str) -> Iterator[Point]:
    baseline = comparison.systems[0]
    for step in comparison.steps_of(system):
        if comparison.has(baseline, step):
            gap = comparison.gap(system, baseline, step)
            point = _point(comparison, system, step)
            yield replace(point, kappa=gap.value, low=gap.low, high=gap.high)
