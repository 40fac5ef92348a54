"""The learning curves of `curve` and `compare`: a section for each corpus."""

from collections.abc import Iterator
from dataclasses import replace

from ...evaluation.metrics import KAPPA, METRICS
from ...harness.papers.catalog import PAPERS
from ...harness.records import ALL_DATA, CorpusRecord, StoredRun
from ...harness.statistics.bootstrap import LEVEL
from ...harness.statistics.comparison import Estimate, estimates
from ...harness.statistics.curves import RunResults, SystemResults
from ...harness.statistics.fits import WHOLE_POOL, SharedScale, in_order
from ...support.messages import kappa, listed
from ..document import Block, Column, Conclusion, ReportTable, Section, Value, columns
from ..figure import Figure, Panel, Point, Series
from . import curve_parts
from .curve_parts import CurveRow, capitalized, curve_row, size_table, step_name
from .signature import signature

Lines = dict[tuple[str, str], list[Estimate]]  # by backend and strategy
SCALES_DIFFER = " The prompts' scales differ, so kappa and r count scores from their prompt's mean."


def curve_sections(run: StoredRun, results: RunResults, *, summed_up: bool) -> Iterator[Section]:
    """A section's first table is its main one. With `summed_up`, it opens on a few sentences."""
    for protocol, dataset in dict.fromkeys(k[:2] for k in results.curves if k[0] not in PAPERS):
        fits, corpus = run.fits.filter(protocol=protocol, dataset=dataset), run.corpora[dataset]
        systems = [
            results.of_system(protocol, backend, features)
            for backend in in_order(run, fits, "backend")
            for features in sorted(fits.filter(backend=backend)["features"].unique())
        ]
        features = list(dict.fromkeys(system.features for system in systems))
        id = f"curve-{dataset}-{'-'.join(features)}"
        chosen = [
            (system, strategy)
            for system in systems
            for strategy in in_order(run, fits.filter(backend=system.backend), "strategy")
            or [ALL_DATA]
        ]
        lines = {(v.backend, s): _ending_on_all_data(run, v, dataset, s) for v, s in chosen}
        blocks: list[Block] = [_summary(corpus, results, lines)] if summed_up else []
        blocks += [
            _figure(f"{id}-figure", corpus, systems[0], lines),
            f"Prompts: {systems[0].prompts_run(dataset):,}. Features: {listed(features)}. "
            + _averaging(corpus, results),
            *curve_tables(id, corpus, results, chosen),
        ]
        yield Section(id, f"Learning curves: {corpus.title}", blocks).finished(signature(run, fits))


def _ending_on_all_data(
    run: StoredRun, system: SystemResults, dataset: str, strategy: str
) -> list[Estimate]:
    return [
        e for s in dict.fromkeys([strategy, ALL_DATA]) for e in estimates(run, system, dataset, s)
    ]


def _summary(corpus: CorpusRecord, results: RunResults, lines: Lines) -> Conclusion:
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


def _averaging(corpus: CorpusRecord, results: RunResults) -> str:
    name = results.metric.name
    if not corpus.pooled:
        return f"{capitalized(name)} is a plain mean: over repeats, then over prompts."
    return (
        f"Its prompts have too few test answers to be measured one by one, so {name} is computed "
        f"over all their predictions together, then averaged over repeats. A size is the number "
        "of answers graded for each prompt."
    ) + SCALES_DIFFER * SharedScale(corpus.prompts).differs


def _figure(id: str, corpus: CorpusRecord, system: SystemResults, lines: Lines) -> Figure:
    """One backend's strategies share a panel. Several backends get a panel for each strategy."""
    of_strategies = len({backend for backend, _ in lines}) == 1 and len(lines) > 1
    prompts = system.prompts_run(corpus.name)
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
    metric = system.results.metric
    title = f"{corpus.title}: {metric.name} against size" + f", on {system.backend}" * of_strategies
    drawn = [Panel(name, series) for name, series in panels.items()]
    return Figure(id, title, drawn, [curve_parts.BANDS], kappa_title=curve_parts.axis_title(metric))


LABELS = ["Backend", "Strategy"]


def curve_tables(
    id: str, corpus: CorpusRecord, results: RunResults, chosen: list[tuple[SystemResults, str]]
) -> Iterator[ReportTable]:
    metric = results.metric
    rows = [curve_row(system, corpus, name, system.backend, name) for system, name in chosen]
    title = f"{corpus.title}: {metric.name} by size"
    suffix = "kappa" if metric == KAPPA else metric.column.replace("_", "-")
    is_fair = not results.fits.filter(dataset=corpus.name)["unscored"].sum()
    yield size_table(f"{id}-{suffix}", title, LABELS, rows, best=metric.sign * is_fair)
    if metric.is_correlation:
        in_z = [replace(row, curve=row.curve.fisher, all_data=row.all_data.fisher) for row in rows]
        note = "A single perfect prompt or sample lifts a Fisher mean far more than a plain one."
        title = f"{corpus.title}: {metric.name} by size, as Fisher means"
        yield size_table(f"{id}-fisher", title, LABELS, in_z, notes=[note])
    yield _every_measure(f"{id}-measures", corpus, results, chosen)
    extremes = [extreme for row in rows for extreme in _best_and_worst(row)]
    yield size_table(
        f"{id}-extremes", "The best and the worst sample", [*LABELS, "Sample"], extremes
    )
    by_prompt = (
        []
        if corpus.pooled
        else [own for row in rows for own in curve_parts.prompt_rows(corpus, row)]
    )
    title = f"{capitalized(metric.name)} by prompt"
    yield size_table(f"{id}-prompts", title, [*LABELS, "Prompt"], by_prompt, detail=True)


def _every_measure(
    id: str, corpus: CorpusRecord, results: RunResults, chosen: list[tuple[SystemResults, str]]
) -> ReportTable:
    found: dict[tuple[int, str, str], dict[str, Value]] = {}
    for column, metric in METRICS.items():
        measured = results.in_metric(metric)
        for system, strategy in chosen:
            row = curve_row(replace(system, results=measured), corpus, strategy)
            values = {
                (size, system.backend, strategy): row.curve.at(size) for size in row.curve.sizes
            }
            values[WHOLE_POOL, system.backend, ALL_DATA] = row.all_data.overall()
            for key in (key for key, value in values.items() if value is not None):
                found.setdefault(key, {})[column] = values[key]
    shown = [m for m in METRICS.values() if any(m.column in row for row in found.values())]
    rows: list[list[Value]] = [
        [step_name(key[0]), *key[1:], *(found[key].get(m.column) for m in shown)]
        for key in sorted(found, key=lambda key: key[0])
    ]
    header = columns("text", "Size", *LABELS)
    header += [Column(capitalized(m.name), best=m.sign) for m in shown]
    return ReportTable(id, f"{corpus.title}: every measure", header, rows, grouped=True)


def _best_and_worst(row: CurveRow) -> list[CurveRow]:
    if all(cell.repeats == 1 for *_, cell in row.curve.each_cell()):
        return []
    repeats = curve_parts.repeats_of([row.curve])
    return [
        CurveRow([*row.labels, f"best of {repeats}"], row.curve.best),
        CurveRow([*row.labels, f"worst of {repeats}"], row.curve.worst),
    ]
