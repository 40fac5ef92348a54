"""Which of a run's fits are set against each other."""

from collections.abc import Iterator

import polars as pl

from ...evaluation.metrics import Metric
from ..papers.catalog import PAPERS
from ..running.records import ALL_DATA, StoredRun
from ..statistics.fits import FAILED, STEP, backends_in_order
from .comparison import Across, Comparison
from .paired_predictions import pair_predictions

SAME_FIT = ["prompt", "step", "repeat"]  # each backend may have its own features


def compare_all(run: StoredRun, metric: Metric) -> list[Comparison]:
    """Backends under each strategy; then, outside the papers, strategies under each backend."""
    found = [*_of_backends(run, metric), *_of_strategies(run, metric)]
    return [each for each in found if each and len(each.systems) > 1]


def compare(
    run: StoredRun,
    fits: pl.DataFrame,
    across: Across,
    setting: str,
    order: list[str],
    metric: Metric,
) -> Comparison | None:
    """The fits are of one protocol and corpus, and have the columns `system` and `step`.

    A fit counts only if every system that has its step succeeded on it.
    """
    usable = fits.filter(~FAILED, pl.col("predictions").is_not_null())
    if usable.is_empty():
        return None
    protocol, corpus = usable["protocol"][0], run.corpora[usable["dataset"][0]]
    rivals = pl.col("system").n_unique()
    # A paper's slow backends run a part of its sizes, and are compared on that part.
    rivals = rivals if protocol in PAPERS else rivals.over("step")
    shared = usable.filter(pl.len().over(SAME_FIT) == rivals)
    if shared.is_empty():
        return None
    paired = pair_predictions(shared, corpus, [s for s in order if s in shared["system"]], metric)
    failures = dict(fits.filter(FAILED).group_by("system").len().sort("system").iter_rows())
    seed = run.manifest["settings"]["seed"]
    return Comparison(protocol, corpus, across, setting, shared, paired, failures, seed)


def strategies_in_order(run: StoredRun, fits: pl.DataFrame) -> list[str]:
    ran = sorted(set(fits["strategy"].unique()) - {ALL_DATA})
    given = run.manifest["settings"].get("strategies", [])
    return [strategy for strategy in dict.fromkeys([*given, *ran]) if strategy in ran]


def _of_backends(run: StoredRun, metric: Metric) -> Iterator[Comparison | None]:
    """Each strategy's fits, with those on all data: in a paper, these join its random samples."""
    for protocol, own in _corpus_fits(run):
        strategies = strategies_in_order(run, own)
        if paper := PAPERS.get(protocol):
            named = pl.col("backend").is_in(run.manifest["settings"]["backends"])
            own = own.filter(named, features=protocol)
            strategies = sorted({*strategies, paper.random_strategy})
        if len(backends := backends_in_order(run, own)) < 2:
            continue
        for strategy in strategies or [ALL_DATA]:
            alone = paper and strategy != paper.random_strategy
            fits = own.filter(pl.col("strategy").is_in([strategy] + [ALL_DATA] * (not alone)))
            fits = fits.with_columns(system="backend")
            yield compare(run, fits, "backend", strategy, backends, metric)


def _of_strategies(run: StoredRun, metric: Metric) -> Iterator[Comparison | None]:
    """Every strategy's curve ends on the same fits on all data."""
    for protocol, fits in _corpus_fits(run):
        for backend in [] if protocol in PAPERS else backends_in_order(run, fits):
            own = fits.filter(backend=backend)
            if len(strategies := strategies_in_order(run, own)) < 2:
                continue
            curves = [
                own.filter(pl.col("strategy").is_in([s, ALL_DATA])).with_columns(system=pl.lit(s))
                for s in strategies
            ]
            yield compare(run, pl.concat(curves), "strategy", backend, strategies, metric)


def _corpus_fits(run: StoredRun) -> Iterator[tuple[str, pl.DataFrame]]:
    for protocol in dict.fromkeys([*PAPERS, *sorted(run.fits["protocol"].unique())]):
        for corpus in run.corpora.values():
            fits = run.fits.filter(protocol=protocol, dataset=corpus.name)
            yield protocol, fits.with_columns(STEP)
