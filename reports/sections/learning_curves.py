"""The learning curves of `curve` and `compare`: a section for each corpus and feature preset."""

from collections.abc import Iterator

from ...harness.papers.catalog import PAPERS
from ...harness.running.records import ALL_DATA, CorpusRecord, StoredRun
from ...harness.statistics.results import Results, View
from ..document import (
    Block,
    Figure,
    Panel,
    Section,
)
from .curve_parts import (
    CurveRow,
    ceiling,
    curve_row,
    line,
    prompt_rows,
    repeats_of,
    size_table,
)
from .signature import signature_of_views

KAPPA_TABLE = "-kappa"  # how the id of a section's main table ends


def curve_sections(run: StoredRun, results: Results) -> Iterator[Section]:
    given = run.manifest["settings"]["backends"]
    groups = dict.fromkeys(key[:3] for key in results.curves if key.protocol not in PAPERS)
    for protocol, dataset, features in groups:
        keys = [key for key in results.curves if key[:3] == (protocol, dataset, features)]
        ran = [key.backend for key in keys]
        views = [
            results.view(protocol, b, features) for b in dict.fromkeys(given + ran) if b in ran
        ]
        strategies = sorted({key.strategy for key in keys} - {ALL_DATA})
        section = _section(results.corpora[dataset], views, strategies)
        yield section.finished(signature_of_views(run, *views))


def _section(corpus: CorpusRecord, views: list[View], strategies: list[str]) -> Section:
    features, prompts = views[0].features, views[0].prompts_run(corpus.name)
    id = f"curve-{corpus.name}-{features}"
    rows = [
        curve_row(view, corpus, name, view.backend, name)
        for view in views
        for name in [s for s in strategies if view.curve(corpus.name, s)] or [ALL_DATA]
    ]
    averaging = (
        "Its prompts have too few test answers for a kappa each, so kappa is computed over all "
        "their predictions together, then averaged over repeats with Fisher's z. A size is the "
        "number of answers graded for each prompt."
        if corpus.pooled
        else "Kappa is averaged with Fisher's z: over repeats, then over prompts."
    )
    labels = ["Backend", "Strategy"]
    extremes = [extreme for row in rows for extreme in _best_and_worst(row)]
    by_prompt = [] if corpus.pooled else [own for row in rows for own in prompt_rows(corpus, row)]
    blocks: list[Block] = [
        f"Prompts: {prompts:,}. Features: {features}. {averaging}",
        Figure(
            f"{id}-figure",
            f"{corpus.title}: kappa against size",
            _panels(corpus, views, strategies),
        ),
        size_table(id + KAPPA_TABLE, f"{corpus.title}: kappa by size", labels, rows),
        size_table(
            f"{id}-extremes", "The best and the worst sample", [*labels, "Sample"], extremes
        ),
        size_table(f"{id}-prompts", "Kappa by prompt", [*labels, "Prompt"], by_prompt, detail=True),
    ]
    return Section(id, f"Learning curves: {corpus.title}", blocks)


def _panels(corpus: CorpusRecord, views: list[View], strategies: list[str]) -> list[Panel]:
    """One backend's strategies share a panel. Several backends get a panel for each strategy."""
    if len(views) > 1:
        return [Panel(s, [line(v.backend, v, corpus, s) for v in views]) for s in strategies]
    (view,) = views
    lines = [line(name, view, corpus, name) for name in strategies]
    sizes = [point.size for series in lines for point in series.points]
    return [Panel(view.backend, [*lines, ceiling(view.curve(corpus.name, ALL_DATA), sizes)])]


def _best_and_worst(row: CurveRow) -> list[CurveRow]:
    if all(cell.repeats == 1 for *_, cell in row.curve.each_cell()):
        return []
    repeats = repeats_of([row.curve])
    return [
        CurveRow([*row.labels, f"best of {repeats}"], row.curve.best),
        CurveRow([*row.labels, f"worst of {repeats}"], row.curve.worst),
    ]
