"""The section on Heilman & Madnani, with their tables and their figure redrawn."""

from statistics import fmean, median, pstdev

from ...harness.papers.heilman_madnani import kappa_regression, published
from ...harness.papers.heilman_madnani.kappa_regression import observations
from ...harness.papers.heilman_madnani.protocol import ASAP, HEILMAN_MADNANI, RANDOM
from ...harness.running.records import ALL_DATA, CorpusRecord
from ...harness.statistics.corpora import length_range, score_ranges
from ...harness.statistics.curves import Curve
from ...harness.statistics.results import View
from ..document import (
    Block,
    Figure,
    Panel,
    Point,
    Section,
    Series,
    Table,
    Value,
    columns,
)
from .curve_parts import (
    curve_row,
    failure_note,
    line,
    prompt_rows,
    repeats_of,
    size_table,
)


def heilman_madnani_section(view: View) -> Section:
    blocks: list[Block] = [
        f"“{HEILMAN_MADNANI.title}” asks how many answers to grade. The values are those of "
        f"{view.backend}; replications a size: {repeats_of(_curves(view, RANDOM))}. Four of the "
        "paper's five corpora are private, so its rows are there for orientation.",
        _table_1(view),
        _table_2(view),
        _figure_1(view),
        _kappa_by_size(view),
        *(_by_prompt(view, corpus) for corpus in view.corpora),
        _table_3(view),
        _table_4(view),
    ]
    return Section("heilman-madnani", HEILMAN_MADNANI.citation, blocks)


def _figure_1(view: View) -> Figure:
    panels = []
    for corpus in view.corpora:
        random, all_data = view.curve(corpus.name, RANDOM), view.curve(corpus.name, ALL_DATA)
        lines = []
        for prompt in corpus.prompts:
            kappas = random.of_prompt(prompt.id) | all_data.of_prompt(prompt.id)
            lines.append(Series("one prompt", [Point(*p) for p in kappas.items()], "background"))
        panels.append(Panel(corpus.title, [*lines, line("Fisher mean", view, corpus, RANDOM)]))
    return Figure(
        "heilman-madnani-figure-1",
        "Figure 1. Kappa against sample size",
        panels,
        ["A prompt's line ends at its whole training pool."],
    )


def _kappa_by_size(view: View) -> Table:
    rows = [curve_row(view, corpus, RANDOM, corpus.title) for corpus in view.corpora]
    title = f"Kappa by size, {view.backend}, after Heilman & Madnani"
    return size_table("heilman-madnani-kappa", title, ["Corpus"], rows, detail=True)


def _curves(view: View, *strategies: str) -> list[Curve]:
    return [view.curve(corpus.name, strategy) for corpus in view.corpora for strategy in strategies]


def _table_1(view: View) -> Table:
    rows: list[list[Value]] = [
        [c.title, "measured", len(c.prompts), score_ranges(c.prompts), *length_range(c.prompts)]
        for c in view.corpora
    ]
    rows += [[name, "published", *row] for name, row in published.TABLE_1.items()]
    header = columns("text", "Corpus", "Source") + columns("count", "Prompts")
    header += columns("text", "Scores") + columns("decimal", "Fewest words", "Most words")
    note = "Words: a prompt's mean answer length, measured in spaCy's tokens with punctuation."
    return Table("heilman-madnani-table-1", "Table 1. The corpora", header, rows, [note])


def _table_2(view: View) -> Table:
    rows: list[list[Value]] = [
        ["Published, five corpora", size, None, *spread, None]
        for size, spread in published.TABLE_2.items()
    ]
    for corpus in view.corpora:
        curve = view.curve(corpus.name, RANDOM)
        for size in curve.sizes:
            kappas = list(curve.by_prompt(size).values())
            spread = fmean(kappas), pstdev(kappas), median(kappas), min(kappas), max(kappas)
            rows.append([corpus.title, size, len(kappas), *spread, curve.at(size)])
    header = columns("text", "Corpus") + columns("count", "Size", "Prompts")
    header += columns("kappa", "Mean", "SD", "Median", "Min", "Max", "Fisher mean")
    notes = ["Statistics over prompts, of each prompt's Fisher mean over the replications."]
    notes += failure_note(_curves(view, RANDOM))
    return Table("heilman-madnani-table-2", "Table 2. Kappa by sample size", header, rows, notes)


def _by_prompt(view: View, corpus: CorpusRecord) -> Table:
    rows = prompt_rows(corpus, curve_row(view, corpus, RANDOM))
    title = f"{corpus.title}: kappa by prompt and size"
    id = f"heilman-madnani-prompts-{corpus.name}"
    return size_table(id, title, ["Prompt"], rows, detail=True)


def _table_3(view: View) -> Table:
    groups = {corpus.title: observations(view, [corpus]) for corpus in view.corpora}
    if len(groups) > 1:
        groups["Together"] = observations(view, view.corpora)
    found = [kappa_regression.correlations(group) for group in groups.values()]
    notes = [
        "Pearson's r over every prompt at every size, the whole pool included. A dash marks a "
        "variable that does not vary. A score missing from a sample counts as one example.",
        *failure_note(_curves(view, RANDOM, ALL_DATA)),
    ]
    return Table(
        "heilman-madnani-table-3",
        "Table 3. What correlates with kappa",
        columns("text", "Variable") + columns("gap", "Published", *groups),
        [
            [variable, r, *(correlations[variable] for correlations in found)]
            for variable, r in published.TABLE_3.items()
        ],
        notes,
    )


def _table_4(view: View) -> Table:
    by_corpus = kappa_regression.errors_by_held_out_corpus(observations(view, view.corpora))
    rows: list[list[Value]] = [
        [view.results.corpora[dataset].title, "measured", *errors]
        for dataset, errors in by_corpus.items()
    ]
    for corpus in [c for c in view.corpora if c.name == ASAP] or view.corpora:
        if errors := kappa_regression.errors_with_prompts_held_out(observations(view, [corpus])):
            rows.append([f"{corpus.title}, one prompt at a time", "measured", *errors])
    rows += [[name, "published", *row] for name, row in published.TABLE_4.items()]
    header = columns("text", "Held out", "Source")
    header += columns("kappa", "Pearson", "Spearman", "RMSE", "MAE")
    note = (
        "Least squares from Table 3's variables to z(kappa), fitted on the other corpora, or on "
        "the same corpus's other prompts. Errors are in kappa."
    )
    return Table("heilman-madnani-table-4", "Table 4. Predicting kappa", header, rows, [note])
