"""A comparison's tables. Gaps by size and by prompt are to the systems that were named earlier."""

from itertools import combinations

import numpy as np

from ...harness.comparison.bootstrap import LEVEL
from ...harness.comparison.comparison import Comparison
from ...support.wording import counted
from ..document import Column, Table, Value, columns
from . import grades_saved
from .comparison_words import id_of, title_of
from .curve_parts import capitalized, step_name

IDENTICAL_NOTE = "Identical: the share of test answers that both scored alike."
DIFFERENCE = [*columns("gap", "Gap", f"{LEVEL:.0%} from", "to"), Column("Identical", "share")]


def ranking_table(comparison: Comparison) -> Table:
    metric = comparison.metric
    rows: list[list[Value]] = [
        [
            s,
            comparison.features(s),
            comparison.value(s),
            *[comparison.plain_mean(s)] * metric.is_correlation,
            comparison.seconds(s) or None,
            comparison.failures.get(s, 0),
        ]
        for s in comparison.ranking
    ]
    header = [_system(comparison), Column("Features", "text")]
    header += [Column(f"Mean {metric.name}", best=metric.sign)]
    header += [Column("Plain mean", best=metric.sign)] * metric.is_correlation
    header += [Column("Time a fit", "seconds"), Column("Failed fits", "count")]
    return Table(f"ranking-{id_of(comparison)}", f"{title_of(comparison)}: the order", header, rows)


def pair_table(comparison: Comparison) -> Table:
    pairs = list(combinations(comparison.ranking, 2))
    rows: list[list[Value]] = [[*pair, *_difference(comparison, *pair)] for pair in pairs]
    header = [_system(comparison), Column("Against", "text"), *DIFFERENCE]
    notes = [IDENTICAL_NOTE]
    if len(pairs) > 1:
        notes.append("Each interval holds by itself: none is widened for the number of pairs.")
    title = f"{title_of(comparison)}: paired gaps in mean {comparison.metric.name}"
    return Table(f"gaps-{id_of(comparison)}", title, header, rows, notes)


def saved_table(comparison: Comparison) -> Table:
    rows: list[list[Value]] = [
        [
            system,
            baseline,
            step_name(step),
            grades_saved.needed(match, match.needed),
            grades_saved.interval(match),
            match.saved,
        ]
        for system, baseline in comparison.pairs
        for step in comparison.steps_against(system)
        if (match := comparison.match(system, baseline, step)) and match.fewest < match.most
    ]
    header = [_system(comparison), *columns("text", "Baseline", "Size")]
    header += columns("count", "Baseline needs", f"{LEVEL:.0%} interval", "Saved")
    title = f"{title_of(comparison)}: grades saved, by {comparison.metric.name}"
    return Table(f"saved-{id_of(comparison)}", title, header, rows, [grades_saved.METHOD])


def by_size_table(comparison: Comparison) -> Table:
    baseline, *others = comparison.systems
    paired = comparison.paired
    prompts = dict(zip(paired.steps, paired.present.any(axis=2).sum(axis=0).tolist(), strict=True))
    rows: list[list[Value]] = [
        [
            system,
            step_name(step),
            prompts[step],
            comparison.value(system, step),
            *_difference(comparison, system, baseline, step),
        ]
        for system in others
        for step in comparison.steps_against(system)
        if comparison.has(baseline, step)
    ]
    header = [_system(comparison), Column("Size", "text"), Column("Prompts", "count")]
    header += [Column(capitalized(comparison.metric.name)), *DIFFERENCE]
    title = f"{title_of(comparison)}: gaps to {baseline} by size"
    return Table(f"gaps-by-size-{id_of(comparison)}", title, header, rows, [IDENTICAL_NOTE])


def by_prompt_table(comparison: Comparison) -> Table:
    baseline, *others = comparison.systems
    paired, name = comparison.paired, comparison.metric.name
    rows: list[list[Value]] = [
        [
            prompt.id,
            len(prompt.test_scores),
            *(None if np.isnan(value) else float(value) for value in (*own, *(own[1:] - own[0]))),
        ]
        for prompt, own in zip(paired.prompts, comparison.values_by_prompt(), strict=True)
    ]
    header = [Column("Prompt", "text"), Column("Test answers", "count")]
    header += [Column(system) for system in comparison.systems]
    header += [Column(f"{system} minus {baseline}", "gap") for system in others]
    notes = ["A prompt's mean is over the sizes that its pool allows."]
    if paired.pooled:
        notes.append(f"With so few test answers, one prompt's {name} is mostly noise.")
    title = f"{title_of(comparison)}: mean {name} by prompt"
    return Table(f"by-prompt-{id_of(comparison)}", title, header, rows, notes, detail=paired.pooled)


def confusion_tables(comparison: Comparison) -> list[Table]:
    """One for each score scale, at the largest size: only prompts of one scale add up."""
    tables, largest = [], step_name(comparison.shared_steps[-1])
    for number, (names, by_prompt) in enumerate(comparison.confusions().items(), start=1):
        rows: list[list[Value]] = [
            [system, name, int(row.sum()), *(row / row.sum()).tolist()]
            for system, counts in zip(comparison.systems, np.sum(by_prompt, axis=0), strict=True)
            for name, row in zip(names, counts, strict=True)
            if row.any()
        ]
        header = [
            _system(comparison),
            Column("Human score", "text"),
            Column("Predictions", "count"),
        ]
        header += [Column(f"as {name}", "shaded") for name in names]
        title = f"{title_of(comparison)}: confusion matrices, scores {names[0]} to {names[-1]}"
        note = (
            f"How each human score was predicted at the largest size ({largest}), over "
            f"{counted(len(by_prompt), 'prompt')}. A row adds up to 100%."
        )
        tables.append(Table(f"confusion-{id_of(comparison)}-{number}", title, header, rows, [note]))
    return tables


def strategy_table(id: str, title: str, comparisons: list[Comparison]) -> Table:
    """Each backend's value by size, under one or more strategies."""
    ordered = sorted({step for each in comparisons for step in each.paired.steps})
    rows: list[list[Value]] = [
        [
            each.setting,
            backend,
            ", ".join(prompt.id for prompt in each.paired.prompts),
            *(each.value(backend, step) if each.has(backend, step) else None for step in ordered),
        ]
        for each in comparisons
        for backend in each.systems
    ]
    header = columns("text", "Strategy", "Backend", "Prompts") + columns(
        "kappa", *map(step_name, ordered)
    )
    note = (
        "Only the fits on which all the backends succeeded are kept, so these values can differ "
        "from those above. A size rests on those of the prompts whose pool allows it."
    )
    return Table(id, title, header, rows, [note], detail=True)


def _system(comparison: Comparison) -> Column:
    return Column(comparison.across.title(), "text")


def _difference(
    comparison: Comparison, first: str, second: str, step: int | None = None
) -> list[Value]:
    gap = comparison.gap(first, second, step)
    return [gap.value, gap.low, gap.high, comparison.identical_share(first, second, step)]
