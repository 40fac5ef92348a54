"""The learning curves of `curve` and `compare`: a section for each corpus."""

from collections.abc import Iterator

from ...harness.comparison.bootstrap import LEVEL
from ...harness.comparison.estimates import Estimate, estimates
from ...harness.comparison.rivals import strategies_in_order
from ...harness.papers.catalog import PAPERS
from ...harness.running.records import ALL_DATA, CorpusRecord, StoredRun
from ...harness.statistics.fits import WHOLE_POOL, backends_in_order
from ...harness.statistics.results import Results, View
from ...support.wording import kappa, listed
from ..document import (
    Block,
    Conclusion,
    Figure,
    Panel,
    Point,
    Section,
    Series,
)
from .curve_parts import (
    BANDS,
    axis_title,
    capitalized,
)
from .curve_tables import curve_tables
from .signature import signature

Lines = dict[tuple[str, str], list[Estimate]]  # by backend and strategy


def curve_sections(run: StoredRun, results: Results, *, summed_up: bool) -> Iterator[Section]:
    """A section's first table is its main one. With `summed_up`, it opens on a few sentences."""
    for protocol, dataset in dict.fromkeys(k[:2] for k in results.curves if k[0] not in PAPERS):
        fits, corpus = run.fits.filter(protocol=protocol, dataset=dataset), run.corpora[dataset]
        views = [
            results.view(protocol, backend, features)
            for backend in backends_in_order(run, fits)
            for features in sorted(fits.filter(backend=backend)["features"].unique())
        ]
        features = list(dict.fromkeys(view.features for view in views))
        id = f"curve-{dataset}-{'-'.join(features)}"
        chosen = [
            (view, strategy)
            for view in views
            for strategy in strategies_in_order(run, fits.filter(backend=view.backend))
            or [ALL_DATA]
        ]
        lines = {(v.backend, s): _ending_on_all_data(run, v, dataset, s) for v, s in chosen}
        blocks: list[Block] = [_summary(corpus, results, lines)] if summed_up else []
        blocks += [
            _figure(f"{id}-figure", corpus, views[0], lines),
            f"Prompts: {views[0].prompts_run(dataset):,}. Features: {listed(features)}. "
            + _averaging(corpus, results),
            *curve_tables(id, corpus, results, chosen),
        ]
        yield Section(id, f"Learning curves: {corpus.title}", blocks).finished(signature(run, fits))


def _ending_on_all_data(run: StoredRun, view: View, dataset: str, strategy: str) -> list[Estimate]:
    return [
        e for s in dict.fromkeys([strategy, ALL_DATA]) for e in estimates(run, view, dataset, s)
    ]


def _summary(corpus: CorpusRecord, results: Results, lines: Lines) -> Conclusion:
    def told(point: Estimate) -> str:
        ends = (
            ""
            if point.low is None or point.high is None
            else f" ({kappa(point.low)} to {kappa(point.high)})"
        )
        where = "on all data" if point.step == WHOLE_POOL else f"at size {point.step:,}"
        return f"{kappa(point.value)}{ends} {where}"

    sentences = []
    for (backend, _), points in lines.items():
        shown = dict.fromkeys(points[:1] + points[len(points) // 2 :][:1] + points[-1:])
        values = listed(map(told, shown)) if shown else "at no size"
        sentences.append(f"{backend} has {results.metric.name} {values}.")
    return Conclusion(corpus.title, " ".join(sentences), f"In brackets: {LEVEL:.0%} intervals.")


def _averaging(corpus: CorpusRecord, results: Results) -> str:
    name = results.metric.name
    averaged = "averaged with Fisher's z" if results.metric.is_correlation else "averaged"
    if not corpus.pooled:
        return f"{capitalized(name)} is {averaged}: over repeats, then over prompts."
    return (
        f"Its prompts have too few test answers to be measured one by one, so {name} is computed "
        f"over all their predictions together, then {averaged} over repeats. A size is the number "
        "of answers graded for each prompt."
    )


def _figure(id: str, corpus: CorpusRecord, view: View, lines: Lines) -> Figure:
    """One backend's strategies share a panel. Several backends get a panel for each strategy."""
    of_strategies = len({backend for backend, _ in lines}) == 1 and len(lines) > 1
    prompts = view.prompts_run(corpus.name)
    panels: dict[str, list[Series]] = {}
    for (backend, strategy), own in lines.items():
        points = [
            Point(
                e.grades,
                e.value,
                e.has_failures or e.prompts < prompts,
                e.low,
                e.high,
                e.step == WHOLE_POOL,
            )
            for e in own
        ]
        panel, label = (backend, strategy) if of_strategies else (strategy, backend)
        if strategy != ALL_DATA:
            panels.setdefault(panel, []).append(Series(label, points))
    metric = view.results.metric
    title = f"{corpus.title}: {metric.name} against size" + f", on {view.backend}" * of_strategies
    drawn = [Panel(name, series) for name, series in panels.items()]
    return Figure(id, title, drawn, [BANDS], kappa_title=axis_title(metric))
