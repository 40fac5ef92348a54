"""The exhibits of a `curve` run, for whatever corpora, backends and strategies it holds."""

from dataclasses import dataclass

from ..running.records import ALL_DATA, CorpusRecord
from .curve_exhibits import (
    CurveRow,
    ceiling,
    line,
    prompt_rows,
    repeats_of,
    size_table,
)
from .curves import Curve
from .exhibits import (
    Block,
    Figure,
    Panel,
    Section,
    Table,
    panels_with_results,
    section,
)
from .published import PAPERS
from .results import Results, View


@dataclass(frozen=True)
class Experiment:
    """One corpus under one feature preset."""

    corpus: CorpusRecord
    features: str
    views: list[View]  # one for each backend
    strategies: list[str]
    prompts: int

    @property
    def id(self) -> str:
        return f"curve-{self.corpus.name}-{self.features}"

    def curve(self, view: View, strategy: str) -> Curve:
        return view.curve(self.corpus.name, strategy)


def experiments(results: Results, backend_order: list[str]) -> list[Experiment]:
    found = []
    for protocol in sorted({key.protocol for key in results.curves} - PAPERS.keys()):
        for corpus in results.corpora_of(protocol):
            keys = [key for key in results.keys(protocol) if key.dataset == corpus.name]
            for features in dict.fromkeys(key.features for key in keys):
                own = [key for key in keys if key.features == features]
                ran = [key.backend for key in own]
                backends = [b for b in dict.fromkeys(backend_order + ran) if b in ran]
                views = [results.view(protocol, backend, features) for backend in backends]
                strategies = sorted({key.strategy for key in own} - {ALL_DATA})
                prompts = results.prompts_run(protocol, corpus.name)
                found.append(Experiment(corpus, features, views, strategies, prompts))
    return found


def curve_section(experiment: Experiment) -> Section:
    corpus = experiment.corpus
    averaging = (
        "Its prompts have too few test answers for a kappa each, so kappa is computed over all "
        "their predictions together, then averaged over repeats with Fisher's z. A size is the "
        "number of answers graded for each prompt."
        if corpus.pooled
        else "Kappa is averaged with Fisher's z: over repeats, then over prompts."
    )
    blocks: list[Block] = [
        f"Prompts: {experiment.prompts:,}. Features: {experiment.features}. {averaging}",
        curve_figure(experiment),
        kappa_by_size(experiment),
        _extremes(experiment),
    ]
    if not corpus.pooled:
        blocks.append(_by_prompt(experiment))
    return section(experiment.id, f"Learning curves: {corpus.title}", blocks)


def curve_figure(experiment: Experiment) -> Figure:
    """One backend's strategies share a panel. Several backends get a panel for each strategy."""
    curve, prompts = experiment.curve, experiment.prompts
    if len(experiment.views) == 1:
        (view,) = experiment.views
        lines = [line(name, curve(view, name), prompts) for name in experiment.strategies]
        sizes = [point.size for series in lines for point in series.points]
        panels = [Panel(view.backend, [*lines, ceiling(curve(view, ALL_DATA), sizes)])]
    else:
        panels = [
            Panel(name, [line(v.backend, curve(v, name), prompts) for v in experiment.views])
            for name in experiment.strategies
        ]
    title = f"{experiment.corpus.title}: kappa against size"
    return Figure(f"{experiment.id}-figure", title, panels_with_results(panels))


def kappa_by_size(experiment: Experiment) -> Table:
    curve = experiment.curve
    rows = []
    for view in experiment.views:
        all_data = curve(view, ALL_DATA)
        ran = [name for name in experiment.strategies if curve(view, name)]
        rows += [CurveRow([view.backend, name], curve(view, name), all_data) for name in ran]
        if not ran:
            rows.append(CurveRow([view.backend, ALL_DATA], Curve(), all_data))
    title = f"{experiment.corpus.title}: kappa by size"
    return size_table(f"{experiment.id}-kappa", title, ["Backend", "Strategy"], rows)


def _extremes(experiment: Experiment) -> Table:
    rows = []
    for view in experiment.views:
        for name in experiment.strategies:
            curve = experiment.curve(view, name)
            if any(cell.repeats > 1 for *_, cell in curve.each_cell()):
                repeats = repeats_of([curve])
                rows.append(CurveRow([view.backend, name, f"best of {repeats}"], curve.best))
                rows.append(CurveRow([view.backend, name, f"worst of {repeats}"], curve.worst))
    labels = ["Backend", "Strategy", "Sample"]
    return size_table(f"{experiment.id}-extremes", "The best and the worst sample", labels, rows)


def _by_prompt(experiment: Experiment) -> Table:
    ids = [prompt.id for prompt in experiment.corpus.prompts]
    rows = [
        CurveRow([view.backend, name, *row.labels], row.curve, row.all_data)
        for view in experiment.views
        for name in experiment.strategies or [""]
        for row in prompt_rows(ids, experiment.curve(view, name), experiment.curve(view, ALL_DATA))
    ]
    labels = ["Backend", "Strategy", "Prompt"]
    return size_table(f"{experiment.id}-prompts", "Kappa by prompt", labels, rows, detail=True)
