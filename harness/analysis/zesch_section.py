"""The tables and figures of Zesch et al., redrawn."""

from collections.abc import Callable
from dataclasses import astuple, dataclass, replace

from ...support.wording import listed, span
from ..running.records import ALL_DATA, CorpusRecord
from . import published
from .corpus_statistics import CorpusStatistics, describe
from .curve_exhibits import (
    CurveRow,
    ceiling,
    failure_note,
    line,
    repeats_of,
    size_table,
)
from .curves import fisher_mean_or_none
from .exhibits import (
    Block,
    Column,
    Figure,
    Panel,
    Section,
    Series,
    Table,
    Value,
    panels_with_results,
    section,
)
from .published import ZESCH
from .results import View
from .zesch_rules import perfect_score_warning

CLUSTER_COST = "Answers or clusters graded"


@dataclass(frozen=True)
class Reading:
    """The strategies that stand for the paper's methods, by its text or by the authors' code."""

    name: str
    caption: str
    random: str
    centroids: str
    clusters: str
    pure: str


AS_DESCRIBED = Reading(
    "paper", "as described", ZESCH.random_strategy, "centroids", "clusters", "pure-clusters"
)
AS_CODED = Reading(
    "code", "as coded", "random", "centroids-code", "clusters-code", "pure-clusters-code"
)
READINGS = (AS_DESCRIBED, AS_CODED)


def zesch_section(view: View) -> Section:
    blocks: list[Block] = [
        f"“{ZESCH.title}” asks which answers to grade. The curves are those of {view.backend}. "
        "Each figure is drawn as the paper describes the method, and as the authors' code runs "
        "it. The paper's text has no values for its curves, so none are overlaid.",
        _table_1(view),
        _rater_agreement(view),
        _baselines(view),
        *(_baselines_by_prompt(view, corpus) for corpus in view.corpora),
        _figure(view, 2, "Random samples", _random_alone, "Answers graded"),
        _figure(view, 3, "Grading the centroids", _centroids, "Answers graded"),
        _figure(view, 4, "Grading whole or pure clusters", _clusters, CLUSTER_COST),
        _figure(view, 5, "Pure clusters at three exchange rates", _rates, "Cost, in answers"),
        *(replace(kappa_by_size(view, corpus), detail=True) for corpus in view.corpora),
    ]
    return section("zesch", ZESCH.citation, blocks)


def headline_figure(view: View) -> Figure:
    """What informed selection buys, and how much of it the code's pure clusters add."""
    labels = {
        AS_DESCRIBED.centroids: "centroids",
        AS_DESCRIBED.pure: "pure clusters, as described",
        AS_CODED.pure: "pure clusters, as coded",
    }
    panels = []
    for corpus in view.corpora:
        lines = _random_lines(view, corpus, AS_DESCRIBED)
        chosen = [_line(view, corpus, label, strategy) for strategy, label in labels.items()]
        panels.append(Panel(corpus.title, lines + chosen))
    return Figure(
        "headline",
        "Which answers to grade",
        panels_with_results(panels),
        [f"The protocol of {ZESCH.citation}, on {view.backend}."],
        CLUSTER_COST,
    )


def kappa_by_size(view: View, corpus: CorpusRecord) -> Table:
    rows = []
    for reading in READINGS:
        random = view.curve(corpus.name, reading.random)
        rows += [
            CurveRow([reading.random], random, view.curve(corpus.name, ALL_DATA)),
            CurveRow([f"{reading.random}, best"], random.best),
            CurveRow([f"{reading.random}, worst"], random.worst),
        ]
        for strategy in (reading.centroids, reading.clusters, reading.pure):
            rows.append(CurveRow([strategy], view.curve(corpus.name, strategy)))
    title = f"{corpus.title}: kappa by size, {view.backend}, after Zesch et al."
    return size_table(f"zesch-kappa-{corpus.name}", title, ["Strategy"], rows)


def _table_1(view: View) -> Table:
    def row(name: str, source: str, statistics: CorpusStatistics) -> list[Value]:
        items, fewest, most, *rest = astuple(statistics)
        return [name, source, items, span([fewest, most]), *rest]

    rows = []
    for corpus in view.corpora:
        if corpus.name in published.ZESCH_TABLE_1:
            rows.append(row(corpus.title, "published", published.ZESCH_TABLE_1[corpus.name]))
        if corpus.excluded:
            source = f"measured, with {listed(prompt.id for prompt in corpus.excluded)}"
            rows.append(row(corpus.title, source, describe(corpus.prompts + corpus.excluded)))
        rows.append(row(corpus.title, "measured", describe(corpus.prompts)))
    columns = [Column("Corpus", "text"), Column("Source", "text"), Column("Items", "count")]
    columns += [Column("Classes", "text"), Column("Answers", "count"), Column("SD", "count")]
    columns += [Column("Tokens", "decimal"), Column("SD", "decimal")]
    columns += [Column("Type/token"), Column("SD")]
    note = (
        "Means and population SDs over prompts, of the training answers. Tokens are spaCy's, "
        "punctuation included; types are lowercased."
    )
    return Table("zesch-table-1", "Table 1. The corpora", columns, rows, [note])


def _rater_agreement(view: View) -> Table:
    rows: list[list[Value]] = []
    for corpus in view.corpora:
        by_prompt = [p.rater_agreement for p in corpus.prompts if p.rater_agreement is not None]
        values = [corpus.test_rater_agreement, fisher_mean_or_none(by_prompt)]
        if values != [None, None]:
            rows.append([corpus.title, published.RATER_AGREEMENT.get(corpus.name), *values])
    columns = [Column("Corpus", "text"), Column("Published")]
    columns += [Column("Test answers, pooled"), Column("Training answers, by prompt")]
    note = (
        "Pooled: the mean over rater pairs, each over all test answers. "
        "By prompt: the Fisher mean of the first two raters' kappas."
    )
    return Table("zesch-raters", "Agreement between raters", columns, rows, [note])


def _baselines(view: View) -> Table:
    views = [replace(view, backend=b) for b in view.results.backends_of(view.protocol)]
    rows: list[list[Value]] = []
    notes = failure_note(v.curve(c.name, ALL_DATA) for v in views for c in view.corpora)
    for corpus in view.corpora:
        curves = {v.backend: v.curve(corpus.name, ALL_DATA) for v in views}
        kappas = [curve.overall() for curve in curves.values()]
        rows.append([corpus.title, published.ALL_DATA_KAPPA.get(corpus.name), *kappas])
        for backend, curve in curves.items():
            if 0 < (ran := len(curve.each_cell())) < len(corpus.prompts):
                notes.append(
                    f"{backend} has {ran} of {corpus.title}'s {len(corpus.prompts)} prompts."
                )
        leading = view.curve(corpus.name, ALL_DATA).at_largest_sizes()
        if warning := perfect_score_warning(corpus, leading):
            notes.append(f"On {view.backend}, {warning}")
    columns = [Column("Corpus", "text"), Column("Published"), *(Column(v.backend) for v in views)]
    return Table("zesch-baselines", "Baselines on all training data", columns, rows, notes)


def _baselines_by_prompt(view: View, corpus: CorpusRecord) -> Table:
    kappas = {
        backend: replace(view, backend=backend).curve(corpus.name, ALL_DATA).at_largest_sizes()
        for backend in view.results.backends_of(view.protocol)
    }
    return Table(
        f"zesch-baselines-{corpus.name}",
        f"{corpus.title}: baselines by prompt",
        [Column("Prompt", "text"), Column("Answers", "count"), *map(Column, kappas)],
        [[p.id, len(p.train_ids), *(k.get(p.id) for k in kappas.values())] for p in corpus.prompts],
        detail=True,
    )


def _figure(
    view: View,
    number: int,
    title: str,
    lines: Callable[[View, CorpusRecord, Reading], list[Series]],
    size_title: str,
) -> Figure:
    panels = [
        Panel(f"{corpus.title}, {reading.caption}", lines(view, corpus, reading))
        for corpus in view.corpora
        for reading in READINGS
    ]
    described, coded = (
        repeats_of(view.curve(corpus.name, reading.random) for corpus in view.corpora)
        for reading in READINGS
    )
    notes = {
        2: f"Samples a size: {described} as described, each holding every score; {coded} as "
        "coded, drawn freely. Best and worst are taken for each prompt, then averaged.",
        3: "Described: the answer nearest each k-means centroid. Coded: the nearest by unscaled "
        "L1 distance in the whole pool, so that one answer can be picked twice.",
        4: "Described: a whole cluster takes its centroid's score, and pure clusters are trained "
        "on alone. Coded: a cluster takes its majority score, and answers outside the pure "
        "clusters stay in under their human scores.",
        5: "At 4:1, grading a cluster costs as much as grading four answers. Only costs at which "
        "random samples were drawn are shown.",
    }
    return Figure(
        f"zesch-figure-{number}",
        f"Figure {number}. {title}",
        panels_with_results(panels),
        [notes[number]],
        size_title,
    )


def _random_lines(view: View, corpus: CorpusRecord, reading: Reading) -> list[Series]:
    random = view.curve(corpus.name, reading.random)
    prompts = view.results.prompts_run(view.protocol, corpus.name)
    return [
        line("random, mean", random, prompts, "reference"),
        line("random, best and worst", random.best, prompts, "bound"),
        line("random, best and worst", random.worst, prompts, "bound"),
        ceiling(view.curve(corpus.name, ALL_DATA), random.sizes),
    ]


def _line(view: View, corpus: CorpusRecord, label: str, strategy: str, rate: int = 1) -> Series:
    prompts = view.results.prompts_run(view.protocol, corpus.name)
    return line(label, view.curve(corpus.name, strategy), prompts, rate=rate)


def _random_alone(view: View, corpus: CorpusRecord, reading: Reading) -> list[Series]:
    mean, *others = _random_lines(view, corpus, reading)
    return [replace(mean, role="result"), *others]


def _centroids(view: View, corpus: CorpusRecord, reading: Reading) -> list[Series]:
    return [
        *_random_lines(view, corpus, reading),
        _line(view, corpus, "centroids", reading.centroids),
    ]


def _clusters(view: View, corpus: CorpusRecord, reading: Reading) -> list[Series]:
    return [
        *_random_lines(view, corpus, reading),
        _line(view, corpus, "whole clusters", reading.clusters),
        _line(view, corpus, "pure clusters", reading.pure),
    ]


def _rates(view: View, corpus: CorpusRecord, reading: Reading) -> list[Series]:
    costs = view.curve(corpus.name, reading.random).sizes
    lines = _random_lines(view, corpus, reading)
    for rate in published.EXCHANGE_RATES:
        pure = _line(view, corpus, f"pure clusters, {rate}:1", reading.pure, rate)
        lines.append(replace(pure, points=[point for point in pure.points if point.size in costs]))
    return lines
