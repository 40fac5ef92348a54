"""Which backend or strategy is better: the conclusions first, then the evidence."""

from dataclasses import replace
from itertools import groupby

import polars as pl

from ...harness.comparison.comparison import Across, Comparison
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

LEADING = 3  # tables that stand before the further figures


def is_main(comparison: Comparison) -> bool:
    """In a paper's protocol, the conclusions are drawn from its random samples alone."""
    paper = PAPERS.get(comparison.protocol)
    return paper is None or comparison.setting == paper.random_strategy


def comparison_section(run: StoredRun, comparisons: list[Comparison], across: Across) -> Section:
    id = "comparison" if across == "backend" else "strategies"
    comparisons = [each for each in comparisons if each.across == across]
    main = list(filter(is_main, comparisons))
    conclusions: list[Block] = []
    evidence: list[Table] = []
    for each in main:
        own = signature(run, each.fits)
        conclusions.append(replace(conclusion(each), signature=own))
        evidence += [replace(table, signature=own) for table in _tables(each)]
    evidence += _other_strategies(run, [each for each in comparisons if not is_main(each)])

    drawings = (figures.curves_figure, figures.gaps_figure, figures.time_figure)
    drawn = [draw(id, main) for draw in drawings if main]
    blocks = [*conclusions, *drawn[:1], *evidence[:LEADING], *drawn[1:], *evidence[LEADING:]]
    if len(main) > 1:  # so many tables would bury the figures
        blocks = [*conclusions, *drawn, *(replace(table, detail=True) for table in evidence)]
    fits = pl.concat([each.fits for each in main] or [run.fits])
    return Section(id, f"Which {across} is better", blocks).finished(signature(run, fits))


def _tables(comparison: Comparison) -> list[Table]:
    if len(comparison.ranking) < 2:
        return [tables.saved_table(comparison)]
    found = [
        tables.saved_table(comparison),
        tables.ranking_table(comparison),
        tables.pair_table(comparison),
        tables.by_size_table(comparison),
        tables.by_prompt_table(comparison),
        *tables.confusion_tables(comparison),
    ]
    if comparison.protocol in PAPERS:  # other runs have this among their learning curves
        id = f"backends-random-{comparison.protocol}-{comparison.corpus.name}"
        title = f"{title_of(comparison)}: backends on shared random samples"
        found.append(tables.strategy_table(id, title, [comparison]))
    return found


def _other_strategies(run: StoredRun, comparisons: list[Comparison]) -> list[Table]:
    found = []
    for (protocol, dataset), group in groupby(comparisons, lambda c: (c.protocol, c.corpus.name)):
        own = list(group)
        title = f"{title_of(own[0])}: backends under the other strategies"
        table = tables.strategy_table(f"backends-strategies-{protocol}-{dataset}", title, own)
        found.append(replace(table, signature=signature(run, pl.concat(c.fits for c in own))))
    return found
