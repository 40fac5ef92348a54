"""The section on Zesch et al., with their tables redrawn."""

from dataclasses import astuple, replace

from ...harness.papers.zesch import published
from ...harness.papers.zesch.baseline_claims import perfect_score_warning
from ...harness.papers.zesch.protocol import (
    READINGS,
    ZESCH,
)
from ...harness.running.records import ALL_DATA, CorpusRecord
from ...harness.statistics.corpora import CorpusStatistics, describe
from ...harness.statistics.curves import fisher_mean_or_none
from ...harness.statistics.results import View
from ...support.wording import listed, span
from ..document import (
    Block,
    Column,
    Section,
    Table,
    Value,
    columns,
)
from .curve_parts import (
    CurveRow,
    curve_row,
    failure_note,
    size_table,
)
from .zesch_figures import paper_figures


def zesch_section(view: View) -> Section:
    blocks: list[Block] = [
        f"“{ZESCH.title}” asks which answers to grade. The curves are those of {view.backend}. "
        "Each figure is drawn as the paper describes the method, and as the authors' code runs "
        "it. The paper's text has no values for its curves, so none are overlaid.",
        _table_1(view),
        _rater_agreement(view),
        _baselines(view),
        *(_baselines_by_prompt(view, corpus) for corpus in view.corpora),
        *paper_figures(view),
        *(_kappa_by_size(view, corpus) for corpus in view.corpora),
    ]
    return Section("zesch", ZESCH.citation, blocks)


def _kappa_by_size(view: View, corpus: CorpusRecord) -> Table:
    rows = []
    for reading in READINGS:
        random = view.curve(corpus.name, reading.random)
        rows += [
            curve_row(view, corpus, reading.random, reading.random),
            CurveRow([f"{reading.random}, best"], random.best),
            CurveRow([f"{reading.random}, worst"], random.worst),
        ]
        rows += [CurveRow([name], view.curve(corpus.name, name)) for name in reading.selections]
    title = f"{corpus.title}: kappa by size, {view.backend}, after Zesch et al."
    return size_table(f"zesch-kappa-{corpus.name}", title, ["Strategy"], rows, detail=True)


def _table_1(view: View) -> Table:
    def row(name: str, source: str, statistics: CorpusStatistics) -> list[Value]:
        items, fewest, most, *rest = astuple(statistics)
        return [name, source, items, span([fewest, most]), *rest]

    rows = []
    for corpus in view.corpora:
        if corpus.name in published.TABLE_1:
            rows.append(row(corpus.title, "published", published.TABLE_1[corpus.name]))
        if corpus.excluded:
            source = f"measured, with {listed(prompt.id for prompt in corpus.excluded)}"
            rows.append(row(corpus.title, source, describe(corpus.prompts + corpus.excluded)))
        rows.append(row(corpus.title, "measured", describe(corpus.prompts)))
    header = (
        columns("text", "Corpus", "Source") + columns("count", "Items") + columns("text", "Classes")
    )
    header += columns("count", "Answers", "SD") + columns("decimal", "Tokens", "SD")
    header += columns("kappa", "Type/token", "SD")
    note = (
        "Means and population SDs over prompts, of the training answers. Tokens are spaCy's, "
        "punctuation included; types are lowercased."
    )
    return Table("zesch-table-1", "Table 1. The corpora", header, rows, [note])


def _rater_agreement(view: View) -> Table:
    rows: list[list[Value]] = []
    for corpus in view.corpora:
        by_prompt = [p.rater_agreement for p in corpus.prompts if p.rater_agreement is not None]
        values = [corpus.test_rater_agreement, fisher_mean_or_none(by_prompt)]
        if values != [None, None]:
            rows.append([corpus.title, published.RATER_AGREEMENT.get(corpus.name), *values])
    header = [Column("Corpus", "text"), Column("Published")]
    header += [Column("Test answers, pooled"), Column("Training answers, by prompt")]
    note = (
        "Pooled: the mean over rater pairs, each over all test answers. "
        "By prompt: the Fisher mean of the first two raters' kappas."
    )
    return Table("zesch-raters", "Agreement between raters", header, rows, [note])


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
    header = [Column("Corpus", "text"), Column("Published"), *(Column(v.backend) for v in views)]
    return Table("zesch-baselines", "Baselines on all training data", header, rows, notes)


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
