"""Backends side by side in the papers' protocols, under every strategy that they share."""

import polars as pl

from ..running.records import ALL_DATA, FIT_KEY, CorpusRecord
from .curve_exhibits import CurveRow, size_table
from .exhibits import (
    Block,
    Column,
    Section,
    Table,
    Value,
    section,
)
from .pairing import shared_fits
from .published import PAPERS, Paper
from .results import Results

REFERENCE = "weka-smo"  # the learner that `smo` is meant to equal
RANDOM_TABLES = "backends-random"  # how their ids begin


def backend_section(results: Results, backends: list[str]) -> Section:
    """`backends` are those that the user chose, so without the variants that a protocol adds."""
    chosen = pl.col("backend").is_in(backends) & pl.col("protocol").is_in(list(PAPERS))
    fits = shared_fits(results.fits.filter(chosen), "backend")
    if fits.is_empty():
        return section("backends", "", [])
    paired = Results(fits, results.corpora)
    blocks: list[Block] = [
        "Every backend gets the same splits, samples and features. At each size, this section "
        "keeps only the fits on which all the backends that ran that size succeeded, so its "
        "values can differ from those above.",
        _agreement_and_time(paired, backends),
    ]
    for paper in PAPERS.values():
        corpora = paired.corpora_of(paper.protocol)
        blocks += [_random_table(paired, paper, corpus, backends) for corpus in corpora]
        blocks += [_strategy_table(paired, paper, corpus, backends) for corpus in corpora]
    return section("backends", "Backends side by side", blocks)


def overview_of(compared: Section) -> list[Table]:
    tables = [block for block in compared.blocks if isinstance(block, Table)]
    return [table for table in tables if table.id.startswith(RANDOM_TABLES)]


def _random_table(
    paired: Results, paper: Paper, corpus: CorpusRecord, backends: list[str]
) -> Table:
    views = [paired.view(paper.protocol, backend) for backend in backends]
    rows = [
        CurveRow(
            [view.backend],
            view.curve(corpus.name, paper.random_strategy),
            view.curve(corpus.name, ALL_DATA),
        )
        for view in views
    ]
    id = f"{RANDOM_TABLES}-{paper.protocol}-{corpus.name}"
    title = f"{corpus.title}: backends on shared random samples, after {paper.citation}"
    return size_table(id, title, ["Backend"], rows, detail=True)


def _strategy_table(
    paired: Results, paper: Paper, corpus: CorpusRecord, backends: list[str]
) -> Table:
    ran = {key.strategy for key in paired.keys(paper.protocol)}
    rows = []
    for strategy in sorted(ran - {ALL_DATA, paper.random_strategy}):
        for backend in backends:
            curve = paired.view(paper.protocol, backend).curve(corpus.name, strategy)
            prompts = ", ".join(p.id for p in corpus.prompts if curve.of_prompt(p.id))
            rows.append(CurveRow([strategy, backend, prompts], curve))
    id = f"backends-strategies-{paper.protocol}-{corpus.name}"
    title = f"{corpus.title}: backends under the other strategies"
    return size_table(id, title, ["Strategy", "Backend", "Prompts"], rows, detail=True)


def _agreement_and_time(paired: Results, backends: list[str]) -> Table:
    ran = set(paired.fits["backend"].unique())
    reference = REFERENCE if REFERENCE in ran else next(b for b in backends if b in ran)
    rows: list[list[Value]] = []
    for protocol in PAPERS:
        for corpus in paired.corpora_of(protocol):
            fits = paired.fits.filter(protocol=protocol, dataset=corpus.name)
            for backend in backends:
                own = fits.filter(backend=backend)
                if own.height:
                    same = _identical_share(own, fits.filter(backend=reference))
                    seconds = own.select(pl.col("seconds").mean()).item()
                    same = None if backend == reference else same
                    rows.append([protocol, corpus.title, backend, own.height, same, seconds])
    columns = [Column(title, "text") for title in ("Protocol", "Corpus", "Backend")]
    columns += [
        Column("Shared fits", "count"),
        Column(f"Same predictions as {reference}", "share"),
    ]
    columns += [Column("Mean time a fit", "seconds")]
    note = "The time is for fitting and predicting, without the preparation of a prompt."
    return Table("backend-agreement", "Agreement and time", columns, rows, [note])


def _identical_share(first: pl.DataFrame, second: pl.DataFrame) -> float | None:
    key = [column for column in FIT_KEY if column != "backend"]
    both = first.select(*key, a="predictions").join(second.select(*key, b="predictions"), on=key)
    differences = both.drop_nulls().select((pl.col("a") - pl.col("b")).explode() == 0)
    share: float | None = differences.mean().item()
    return share
