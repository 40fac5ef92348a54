"""The figures of Zesch et al., as described and as coded, and our own headline."""

from collections.abc import Callable
from dataclasses import replace

from ...harness.papers.zesch.protocol import (
    AS_CODED,
    AS_DESCRIBED,
    EXCHANGE_RATES,
    READINGS,
    ZESCH,
    Reading,
)
from ...harness.running.records import ALL_DATA, CorpusRecord
from ...harness.statistics.results import View
from ..document import (
    Figure,
    Panel,
    Series,
    Table,
)
from .curve_parts import (
    CurveRow,
    ceiling,
    curve_row,
    line,
    repeats_of,
    size_table,
)

CAPTIONS = {AS_DESCRIBED: "as described", AS_CODED: "as coded"}
CLUSTER_COST = "Answers or clusters graded"
# What informed selection buys, and how much of it the code's pure clusters add.
HEADLINE = {
    "centroids": AS_DESCRIBED.centroids,
    "pure clusters, as described": AS_DESCRIBED.pure,
    "pure clusters, as coded": AS_CODED.pure,
}


def headline_figure(view: View) -> Figure:
    panels = [Panel(c.title, _beside_random(view, c, AS_DESCRIBED, HEADLINE)) for c in view.corpora]
    note = f"The protocol of {ZESCH.citation}, on {view.backend}."
    return Figure("headline", "Which answers to grade", panels, [note], CLUSTER_COST)


def headline_table(view: View, corpus: CorpusRecord) -> Table:
    rows = [curve_row(view, corpus, AS_DESCRIBED.random, "random answers")]
    rows += [CurveRow([label], view.curve(corpus.name, name)) for label, name in HEADLINE.items()]
    title = f"{corpus.title}: kappa by answers or clusters graded, on {view.backend}"
    # No value is marked as best: pure clusters as coded use scores that they do not pay for.
    return size_table("headline-table", title, ["Graded"], rows)


def paper_figures(view: View) -> list[Figure]:
    def figure(number: int, title: str, lines: _Lines, size_title: str, note: str) -> Figure:
        panels = [
            Panel(f"{corpus.title}, {caption}", lines(view, corpus, reading))
            for corpus in view.corpora
            for reading, caption in CAPTIONS.items()
        ]
        return Figure(
            f"zesch-figure-{number}", f"Figure {number}. {title}", panels, [note], size_title
        )

    described, coded = (
        repeats_of(view.curve(corpus.name, reading.random) for corpus in view.corpora)
        for reading in READINGS
    )
    on_random = (
        f"Samples a size: {described} as described, each holding every score; {coded} as "
        "coded, drawn freely. Best and worst are taken for each prompt, then averaged."
    )
    on_centroids = (
        "Described: the answer nearest each k-means centroid. Coded: the nearest by unscaled "
        "L1 distance in the whole pool, so that one answer can be picked twice."
    )
    on_clusters = (
        "Described: a whole cluster takes its centroid's score, and pure clusters are trained "
        "on alone. Coded: a cluster takes its majority score, and answers outside the pure "
        "clusters stay in under their human scores."
    )
    on_rates = (
        "At 4:1, grading a cluster costs as much as grading four answers. Only costs at which "
        "random samples were drawn are shown."
    )
    return [
        figure(2, "Random samples", _random, "Answers graded", on_random),
        figure(3, "Grading the centroids", _centroids, "Answers graded", on_centroids),
        figure(4, "Grading whole or pure clusters", _clusters, CLUSTER_COST, on_clusters),
        figure(5, "Pure clusters at three exchange rates", _rates, "Cost, in answers", on_rates),
    ]


_Lines = Callable[[View, CorpusRecord, Reading], list[Series]]


def _random(view: View, corpus: CorpusRecord, reading: Reading) -> list[Series]:
    mean = line("random, mean", view, corpus, reading.random)
    return [
        mean,
        line("random, best and worst", view, corpus, reading.random, "best"),
        line("random, best and worst", view, corpus, reading.random, "worst"),
        ceiling(view.curve(corpus.name, ALL_DATA), [point.size for point in mean.points]),
    ]


def _beside_random(
    view: View, corpus: CorpusRecord, reading: Reading, strategies: dict[str, str]
) -> list[Series]:
    mean, *others = _random(view, corpus, reading)
    chosen = [line(label, view, corpus, strategy) for label, strategy in strategies.items()]
    return [replace(mean, role="reference"), *others, *chosen]


def _centroids(view: View, corpus: CorpusRecord, reading: Reading) -> list[Series]:
    return _beside_random(view, corpus, reading, {"centroids": reading.centroids})


def _clusters(view: View, corpus: CorpusRecord, reading: Reading) -> list[Series]:
    strategies = {"whole clusters": reading.clusters, "pure clusters": reading.pure}
    return _beside_random(view, corpus, reading, strategies)


def _rates(view: View, corpus: CorpusRecord, reading: Reading) -> list[Series]:
    costs = view.curve(corpus.name, reading.random).sizes
    lines = _beside_random(view, corpus, reading, {})
    pure = line("", view, corpus, reading.pure).points
    for rate in EXCHANGE_RATES:
        points = [replace(p, size=p.size * rate) for p in pure if p.size * rate in costs]
        lines.append(Series(f"pure clusters, {rate}:1", points))
    return lines
