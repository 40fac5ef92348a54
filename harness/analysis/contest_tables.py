"""A contest's tables. Gaps by size and by prompt are to the backend that was named first."""

from collections import defaultdict
from itertools import combinations

import numpy as np

from ...support.wording import counted
from .bootstrap import LEVEL
from .contest_outcome import step_name
from .contests import Contest
from .exhibits import Column, Table, Value

BACKEND = Column("Backend", "text")
IDENTICAL_NOTE = "Identical: the share of test answers that both backends scored alike."
DIFFERENCE = [
    Column("Gap", "gap"),
    Column(f"{LEVEL:.0%} from", "gap"),
    Column("to", "gap"),
    Column("Identical", "share"),
]


def ranking_table(contest: Contest) -> Table:
    rows: list[list[Value]] = [
        [b, contest.features(b), contest.kappa(b), contest.seconds(b), contest.failures.get(b, 0)]
        for b in contest.ranking
    ]
    columns = [BACKEND, Column("Features", "text"), Column("Mean kappa")]
    columns += [Column("Time a fit", "seconds"), Column("Failed fits", "count")]
    return Table(f"ranking-{contest.id}", f"{contest.title}: the backends in order", columns, rows)


def pair_table(contest: Contest) -> Table:
    pairs = list(combinations(contest.ranking, 2))
    rows: list[list[Value]] = [[*pair, *_difference(contest, *pair)] for pair in pairs]
    columns = [BACKEND, Column("Against", "text"), *DIFFERENCE]
    notes = [IDENTICAL_NOTE]
    if len(pairs) > 1:
        notes.append("Each interval holds by itself: none is widened for the number of pairs.")
    title = f"{contest.title}: paired gaps in mean kappa"
    return Table(f"gaps-{contest.id}", title, columns, rows, notes)


def by_size_table(contest: Contest) -> Table:
    baseline, *others = contest.backends
    rows: list[list[Value]] = [
        [
            backend,
            step_name(step),
            int(prompts),
            contest.kappa(backend, step),
            *_difference(contest, backend, baseline, step),
        ]
        for backend in others
        for step, prompts in zip(
            contest.paired.steps, contest.paired.present.any(axis=2).sum(axis=0), strict=True
        )
    ]
    columns = [BACKEND, Column("Size", "text"), Column("Prompts", "count"), Column("Kappa")]
    title = f"{contest.title}: gaps to {baseline} by size"
    return Table(
        f"gaps-by-size-{contest.id}", title, [*columns, *DIFFERENCE], rows, [IDENTICAL_NOTE]
    )


def by_prompt_table(contest: Contest) -> Table:
    baseline, *others = contest.backends
    paired = contest.paired
    # Giving one prompt all the weight yields its own kappas, in a pooled corpus too.
    kappas = np.nanmean(paired.kappas(paired.sums(), np.eye(len(paired.prompts))), axis=-1)
    rows: list[list[Value]] = [
        [prompt.id, len(prompt.test_scores), *own.tolist(), *(own[1:] - own[0]).tolist()]
        for prompt, own in zip(paired.prompts, kappas, strict=True)
    ]
    columns = [Column("Prompt", "text"), Column("Test answers", "count")]
    columns += [Column(backend) for backend in contest.backends]
    columns += [Column(f"{backend} minus {baseline}", "gap") for backend in others]
    notes = ["A prompt's mean is over the sizes that its pool allows."]
    if paired.pooled:
        notes.append("With so few test answers, one prompt's kappa is mostly noise.")
    title = f"{contest.title}: mean kappa by prompt"
    return Table(f"by-prompt-{contest.id}", title, columns, rows, notes, detail=paired.pooled)


def confusion_tables(contest: Contest) -> list[Table]:
    """One for each score scale, at the largest size: only prompts of one scale add up."""
    paired = contest.paired
    scales: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for number in np.flatnonzero(paired.present[:, -1].any(axis=1)).tolist():
        scales[tuple(paired.prompts[number].score_names)].append(number)
    tables, largest = [], step_name(paired.steps[-1])
    for scale, (names, numbers) in enumerate(scales.items(), start=1):
        counts = np.zeros((len(contest.backends), len(names), len(names)), int)
        for number in numbers:
            predicted = paired.predictions[number][:, -1, paired.present[number, -1]]
            for own, levels in zip(counts, predicted, strict=True):
                np.add.at(own, (np.array(paired.prompts[number].test_scores), levels), 1)
        rows: list[list[Value]] = [
            [backend, name, int(row.sum()), *(row / row.sum()).tolist()]
            for backend, own in zip(contest.backends, counts, strict=True)
            for name, row in zip(names, own, strict=True)
            if row.any()
        ]
        columns = [BACKEND, Column("Human score", "text"), Column("Predictions", "count")]
        columns += [Column(f"as {name}", "shaded") for name in names]
        title = f"{contest.title}: confusion matrices, scores {names[0]} to {names[-1]}"
        note = (
            f"How each human score was predicted at the largest size ({largest}), over "
            f"{counted(len(numbers), 'prompt')}. A row adds up to 100%."
        )
        tables.append(Table(f"confusion-{contest.id}-{scale}", title, columns, rows, [note]))
    return tables


def _difference(contest: Contest, first: str, second: str, step: int | None = None) -> list[Value]:
    gap = contest.gap(first, second, step)
    return [gap.value, gap.low, gap.high, contest.identical_share(first, second, step)]
