"""A comparison's tables. Gaps by size and by prompt are to the backend that was named first."""

from itertools import combinations

import numpy as np

from ...harness.comparison.backends import Comparison
from ...harness.comparison.bootstrap import LEVEL
from ...harness.statistics.fits import WHOLE_POOL
from ...support.wording import counted
from ..document import (
    Column,
    Table,
    Value,
    columns,
)
from .comparison_words import id_of, step_name, title_of

BACKEND = Column("Backend", "text")
IDENTICAL_NOTE = "Identical: the share of test answers that both backends scored alike."
DIFFERENCE = [*columns("gap", "Gap", f"{LEVEL:.0%} from", "to"), Column("Identical", "share")]


def ranking_table(comparison: Comparison) -> Table:
    rows: list[list[Value]] = [
        [
            b,
            comparison.features(b),
            comparison.kappa(b),
            comparison.seconds(b),
            comparison.failures.get(b, 0),
        ]
        for b in comparison.ranking
    ]
    header = [BACKEND, Column("Features", "text"), Column("Mean kappa")]
    header += [Column("Time a fit", "seconds"), Column("Failed fits", "count")]
    return Table(
        f"ranking-{id_of(comparison)}",
        f"{title_of(comparison)}: the backends in order",
        header,
        rows,
    )


def pair_table(comparison: Comparison) -> Table:
    pairs = list(combinations(comparison.ranking, 2))
    rows: list[list[Value]] = [[*pair, *_difference(comparison, *pair)] for pair in pairs]
    header = [BACKEND, Column("Against", "text"), *DIFFERENCE]
    notes = [IDENTICAL_NOTE]
    if len(pairs) > 1:
        notes.append("Each interval holds by itself: none is widened for the number of pairs.")
    title = f"{title_of(comparison)}: paired gaps in mean kappa"
    return Table(f"gaps-{id_of(comparison)}", title, header, rows, notes)


def by_size_table(comparison: Comparison) -> Table:
    baseline, *others = comparison.backends
    rows: list[list[Value]] = [
        [
            backend,
            step_name(step),
            int(prompts),
            comparison.kappa(backend, step),
            *_difference(comparison, backend, baseline, step),
        ]
        for backend in others
        for step, prompts in zip(
            comparison.paired.steps, comparison.paired.present.any(axis=2).sum(axis=0), strict=True
        )
    ]
    header = [BACKEND, Column("Size", "text"), Column("Prompts", "count"), Column("Kappa")]
    title = f"{title_of(comparison)}: gaps to {baseline} by size"
    return Table(
        f"gaps-by-size-{id_of(comparison)}", title, [*header, *DIFFERENCE], rows, [IDENTICAL_NOTE]
    )


def by_prompt_table(comparison: Comparison) -> Table:
    baseline, *others = comparison.backends
    paired = comparison.paired
    rows: list[list[Value]] = [
        [prompt.id, len(prompt.test_scores), *own.tolist(), *(own[1:] - own[0]).tolist()]
        for prompt, own in zip(paired.prompts, comparison.kappas_by_prompt(), strict=True)
    ]
    header = [Column("Prompt", "text"), Column("Test answers", "count")]
    header += [Column(backend) for backend in comparison.backends]
    header += [Column(f"{backend} minus {baseline}", "gap") for backend in others]
    notes = ["A prompt's mean is over the sizes that its pool allows."]
    if paired.pooled:
        notes.append("With so few test answers, one prompt's kappa is mostly noise.")
    title = f"{title_of(comparison)}: mean kappa by prompt"
    return Table(f"by-prompt-{id_of(comparison)}", title, header, rows, notes, detail=paired.pooled)


def confusion_tables(comparison: Comparison) -> list[Table]:
    """One for each score scale, at the largest size: only prompts of one scale add up."""
    tables, largest = [], step_name(comparison.paired.steps[-1])
    for number, (names, by_prompt) in enumerate(comparison.confusions().items(), start=1):
        rows: list[list[Value]] = [
            [backend, name, int(row.sum()), *(row / row.sum()).tolist()]
            for backend, counts in zip(comparison.backends, np.sum(by_prompt, axis=0), strict=True)
            for name, row in zip(names, counts, strict=True)
            if row.any()
        ]
        header = [BACKEND, Column("Human score", "text"), Column("Predictions", "count")]
        header += [Column(f"as {name}", "shaded") for name in names]
        title = f"{title_of(comparison)}: confusion matrices, scores {names[0]} to {names[-1]}"
        note = (
            f"How each human score was predicted at the largest size ({largest}), over "
            f"{counted(len(by_prompt), 'prompt')}. A row adds up to 100%."
        )
        tables.append(Table(f"confusion-{id_of(comparison)}-{number}", title, header, rows, [note]))
    return tables


def kappa_table(id: str, title: str, comparisons: list[Comparison]) -> Table:
    """Each backend's kappa by size, under one or more strategies."""
    steps = {step for each in comparisons for step in each.paired.steps}
    ordered = sorted(steps, key=lambda step: (step == WHOLE_POOL, step))
    rows: list[list[Value]] = [
        [
            each.strategy,
            backend,
            ", ".join(prompt.id for prompt in each.paired.prompts),
            *(each.kappa(backend, step) if step in each.paired.steps else None for step in ordered),
        ]
        for each in comparisons
        for backend in each.backends
    ]
    header = columns("text", "Strategy", "Backend", "Prompts") + columns(
        "kappa", *map(step_name, ordered)
    )
    note = (
        "Only the fits on which all the backends succeeded are kept, so these values can differ "
        "from those above. A size rests on those of the prompts whose pool allows it."
    )
    return Table(id, title, header, rows, [note], detail=True)


def _difference(
    comparison: Comparison, first: str, second: str, step: int | None = None
) -> list[Value]:
    gap = comparison.gap(first, second, step)
    return [gap.value, gap.low, gap.high, comparison.identical_share(first, second, step)]
