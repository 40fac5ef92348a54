"""Measure the papers' system and ours on the test answers, and write the page of results."""

from collections.abc import Sequence
from pathlib import Path

import altair as alt
import polars as pl

from shortscore import Corpus, ShortscoreError
from shortscore.datasets.corpora.catalog import CORPORA
from shortscore.datasets.corpora.stop_words import authors_stop_words
from shortscore.harness.running.experiment import Experiment
from shortscore.harness.running.runner import run
from shortscore.harness.running.store import load_run
from shortscore.support import notes
from studies import pages, result_tables, review, systems
from studies.kappas import Kappas
from studies.systems import PAPERS_CENTROIDS, PAPERS_RANDOM, PLAIN, WITH_EMBEDDINGS

FOLDER = Path("runs/results")
DRAWN = (
    WITH_EMBEDDINGS["coverage"],
    PLAIN["coverage"],
    PLAIN["random"],
    PAPERS_CENTROIDS,
    PAPERS_RANDOM,
)


def measure(corpora: Sequence[Corpus]) -> Kappas:
    backends = list(dict.fromkeys(s.backend for s in (*systems.SYSTEMS, *systems.ABLATIONS)))
    batches = [batch for corpus in corpora for batch in systems.batches_of(corpus)]
    stop_words = {c.name: authors_stop_words(None) for c in corpora if c.language == "en"}
    settings = {"command": "curve", "backends": backends, "seed": 0}
    run(Experiment(settings, corpora, batches, stop_words), FOLDER, None, None)
    stored = load_run(FOLDER)
    if errors := stored.fits["error"].drop_nulls().to_list():
        raise ShortscoreError(f"{len(errors)} fits failed. The first cause: {errors[0]}")
    return Kappas(stored)


def panels(rows: Sequence[tuple[str, str, float, float]], x: alt.X) -> alt.TopLevelMixin:
    """Rows are a corpus, a line's label, a position and a kappa."""
    points = pl.DataFrame(rows, schema=["corpus", "line", "x", "kappa"], orient="row")
    kappa = alt.Y("kappa:Q", title="Kappa", scale=alt.Scale(zero=False))
    layers = pages.labelled_lines(points, x, kappa, "line")
    facet = alt.Facet(
        "corpus", title=None, sort=None, header=alt.Header(labelFontSize=13, labelFontWeight="bold")
    )
    chart: alt.TopLevelMixin = (
        layers.properties(width=250, height=190)
        .facet(facet, columns=3)
        .resolve_scale(x="independent", y="independent")
    )
    return chart


def publish(corpora: Sequence[Corpus], kappas: Kappas) -> None:
    curves = [
        (corpus.title, system.label, size, kappas.mean(corpus.name, system, size))
        for corpus in corpora
        for system in DRAWN
        for size in systems.sizes_of(corpus)
    ]
    graded = alt.X("x:O", title="Answers graded", axis=alt.Axis(labelAngle=0))
    pages.save_figure("researchers/curves.svg", panels(curves, graded))
    reviews = [
        (corpus.title, label, share, kappa)
        for corpus in corpora
        for label, line in review.review_curves(corpus, kappas).items()
        for share, kappa in zip(review.SHARES, line, strict=True)
    ]
    reviewed = alt.X("x:Q", title="Share sent to review", axis=alt.Axis(format="%"))
    pages.save_figure("researchers/review.svg", panels(reviews, reviewed))
    tables = {
        "targets": result_tables.targets(kappas),
        "all data": result_tables.all_data(kappas, corpora),
        "curves": result_tables.curves(kappas, corpora),
        "one draw": result_tables.one_draw(kappas, corpora),
        "ingredients": result_tables.ingredients(kappas),
        "open question": result_tables.open_question(kappas),
    }
    pages.fill("docs/researchers/results.md", tables)
    pages.fill("README.md", {"headline": result_tables.headline(kappas)})


if __name__ == "__main__":
    notes.shown.set(True)
    loaded = [CORPORA.create(name).load(None) for name in systems.CORPUS_NAMES]
    publish(loaded, measure(loaded))
