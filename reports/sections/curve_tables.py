"""The tables of a section on learning curves. The main one comes first."""

from collections.abc import Iterator
from dataclasses import replace

from ...evaluation.metrics import KAPPA, METRICS
from ...harness.running.records import ALL_DATA, CorpusRecord
from ...harness.statistics.fits import WHOLE_POOL
from ...harness.statistics.results import Results, View
from ..document import (
    Column,
    Table,
    Value,
    columns,
)
from .curve_parts import (
    CurveRow,
    capitalized,
    curve_row,
    prompt_rows,
    repeats_of,
    size_table,
    step_name,
)

LABELS = ["Backend", "Strategy"]


def curve_tables(
    id: str, corpus: CorpusRecord, results: Results, chosen: list[tuple[View, str]]
) -> Iterator[Table]:
    metric = results.metric
    rows = [curve_row(view, corpus, name, view.backend, name) for view, name in chosen]
    title = f"{corpus.title}: {metric.name} by size"
    suffix = "kappa" if metric == KAPPA else metric.column.replace("_", "-")
    yield size_table(f"{id}-{suffix}", title, LABELS, rows, best=metric.sign)
    if metric.is_correlation:
        plain = [replace(row, curve=row.curve.plain, all_data=row.all_data.plain) for row in rows]
        note = "A single perfect prompt or sample lifts a Fisher mean far more than a plain one."
        title = f"{corpus.title}: {metric.name} by size, as plain means"
        yield size_table(f"{id}-plain", title, LABELS, plain, notes=[note], best=metric.sign)
    yield _every_measure(f"{id}-measures", corpus, results, chosen)
    extremes = [extreme for row in rows for extreme in _best_and_worst(row)]
    yield size_table(
        f"{id}-extremes", "The best and the worst sample", [*LABELS, "Sample"], extremes
    )
    by_prompt = [] if corpus.pooled else [own for row in rows for own in prompt_rows(corpus, row)]
    title = f"{capitalized(metric.name)} by prompt"
    yield size_table(f"{id}-prompts", title, [*LABELS, "Prompt"], by_prompt, detail=True)


def _every_measure(
    id: str, corpus: CorpusRecord, results: Results, chosen: list[tuple[View, str]]
) -> Table:
    found: dict[tuple[int, str, str], dict[str, Value]] = {}
    for column, metric in METRICS.items():
        measured = results.in_metric(metric)
        for view, strategy in chosen:
            row = curve_row(replace(view, results=measured), corpus, strategy)
            values = {
                (size, view.backend, strategy): row.curve.at(size) for size in row.curve.sizes
            }
            values[WHOLE_POOL, view.backend, ALL_DATA] = row.all_data.overall()
            for key in (key for key, value in values.items() if value is not None):
                found.setdefault(key, {})[column] = values[key]
    shown = [m for m in METRICS.values() if any(m.column in row for row in found.values())]
    rows: list[list[Value]] = [
        [step_name(key[0]), *key[1:], *(found[key].get(m.column) for m in shown)]
        for key in sorted(found, key=lambda key: key[0])
    ]
    header = columns("text", "Size", *LABELS)
    header += [Column(capitalized(m.name), best=m.sign) for m in shown]
    return Table(id, f"{corpus.title}: every measure", header, rows, grouped=True)


def _best_and_worst(row: CurveRow) -> list[CurveRow]:
    if all(cell.repeats == 1 for *_, cell in row.curve.each_cell()):
        return []
    repeats = repeats_of([row.curve])
    return [
        CurveRow([*row.labels, f"best of {repeats}"], row.curve.best),
        CurveRow([*row.labels, f"worst of {repeats}"], row.curve.worst),
    ]
