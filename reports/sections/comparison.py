"""Which backend is better: the conclusions first, then the evidence."""

from dataclasses import replace
from itertools import groupby

import polars as pl

from ...harness.comparison.backends import Comparison
from ...harness.papers.catalog import PAPERS
from ...harness.running.records import StoredRun
from ..document import (
    Block,
    Section,
    Table,
)
from . import comparison_figures as figures
from . import comparison_tables as tables
from .comparison_words import conclusion, title_of
from .signature import signature


def is_main(comparison: Comparison) -> bool:
    """In a paper's protocol, the conclusions are drawn from its random samples alone."""
    paper = PAPERS.get(comparison.protocol)
    return paper is None or comparison.strategy == paper.random_strategy


def comparison_section(run: StoredRun, comparisons: list[Comparison]) -> Section:
    main = list(filter(is_main, comparisons))
    conclusions: list[Block] = []
    leading: list[Table] = []
    further: list[Table] = []
    for each in main:
        own = signature(run, each.fits)
        conclusions.append(replace(conclusion(each), signature=own))
        ranking, pairs, *rest = (replace(table, signature=own) for table in _tables(each))
        leading += [ranking, pairs]
        further += rest
    further += _other_strategies(run, [each for each in comparisons if not is_main(each)])

    drawn = [figures.curves_figure(main), figures.gaps_figure(main), figures.time_figure(main)]
    blocks = [*conclusions, *leading, *drawn, *further]
    if len(main) > 1:  # so many tables would bury the figures
        blocks = [*conclusions, *drawn, *(replace(t, detail=True) for t in leading + further)]
    fits = pl.concat([each.fits for each in main] or [run.fits])
    return Section("comparison", "Which backend is better", blocks).finished(signature(run, fits))


def _tables(comparison: Comparison) -> list[Table]:
    found = [
        tables.ranking_table(comparison),
        tables.pair_table(comparison),
        tables.by_size_table(comparison),
        tables.by_prompt_table(comparison),
        *tables.confusion_tables(comparison),
    ]
    if comparison.protocol in PAPERS:  # other runs have this among their learning curves
        id = f"backends-random-{comparison.protocol}-{comparison.corpus.name}"
        title = f"{title_of(comparison)}: backends on shared random samples"
        found.append(tables.kappa_table(id, title, [comparison]))
    return found


def _other_strategies(run: StoredRun, comparisons: list[Comparison]) -> list[Table]:
    found = []
    for (protocol, dataset), group in groupby(comparisons, lambda c: (c.protocol, c.corpus.name)):
        own = list(group)
        title = f"{title_of(own[0])}: backends under the other strategies"
        table = tables.kappa_table(f"backends-strategies-{protocol}-{dataset}", title, own)
        found.append(replace(table, signature=signature(run, pl.concat(c.fits for c in own))))
    return found
