"""One system's own curve, with an interval at each size."""

from dataclasses import dataclass

import polars as pl

from ..running.records import ALL_DATA, StoredRun
from ..statistics.fits import STEP, WHOLE_POOL
from ..statistics.results import View
from .rivals import compare


@dataclass(frozen=True)
class Estimate:
    step: int
    grades: float  # the mean cost
    value: float
    low: float | None
    high: float | None
    plain_mean: float | None
    prompts: int
    has_failures: bool


def estimates(run: StoredRun, view: View, dataset: str, strategy: str) -> list[Estimate]:
    """Values rest on all the fits, and intervals on those whose predictions were kept."""
    fits = run.fits.filter(
        protocol=view.protocol,
        dataset=dataset,
        features=view.features,
        backend=view.backend,
        strategy=strategy,
    ).with_columns(STEP, system=pl.col("backend"))
    alone = compare(run, fits, "backend", strategy, [view.backend], view.results.metric)
    curve, found = view.curve(dataset, strategy), []
    is_whole = strategy == ALL_DATA
    for step in [WHOLE_POOL] if is_whole else curve.sizes:
        value, plain = (own.overall() if is_whole else own.at(step) for own in (curve, curve.plain))
        if value is None:
            continue
        cells = [cell for size, _, cell in curve.each_cell() if is_whole or size == step]
        low = high = None
        if alone and alone.has(view.backend, step):
            low, high = alone.interval(view.backend, step, value)
        grades = sum(cell.cost for cell in cells) / len(cells)
        failed = bool(curve.failures) if is_whole else step in curve.failures
        prompts = sum(cell.prompts for cell in cells)
        found.append(Estimate(step, grades, value, low, high, plain, prompts, failed))
    return found
