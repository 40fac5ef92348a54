"""The section on Heilman & Madnani, with their tables and their figure redrawn."""

from statistics import fmean, median, pstdev

from ...harness.papers.heilman_madnani import kappa_regression
from ...harness.papers.heilman_madnani.kappa_regression import observations
from ...harness.papers.heilman_madnani.protocol import (
    ASAP,
    HEILMAN_MADNANI,
    RANDOM,
    TABLE_1,
    TABLE_2,
    TABLE_3,
    TABLE_4,
)
from ...harness.records import ALL_DATA, CorpusRecord
from ...harness.statistics.corpora import length_range, score_ranges
from ...harness.statistics.curves import Curve, SystemResults
from ..document import Block, Figure, Panel, Point, ReportTable, Section, Series, Value, columns
from .curve_parts import curve_row, failure_note, line, prompt_rows, repeats_of, size_table


def heilman_madnani_section(system: SystemResults) -> Section:
    blocks: list[Block] = [
        f"“{HEILMAN_MADNANI.title}” asks how many answers to grade. The values are those of "
        f"{system.backend}; replications a size: {repeats_of(_curves(system, RANDOM))}. Four of "
        "the paper's five corpora are private, so its rows are there for orientation.",
        _table_1(system),
        _table_2(system),
        _figure_1(system),
        _kappa_by_size(system),
        *(_by_prompt(system, corpus) for corpus in system.corpora),
        _table_3(system),
        _table_4(system),
    ]
    return Section("heilman-madnani", HEILMAN_MADNANI.citation, blocks)


def _figure_1(system: SystemResults) -> Figure:
    panels = []
    for corpus in system.corpora:
        random, all_data = system.curve(corpus.name, RANDOM), system.curve(corpus.name, ALL_DATA)
        lines = []
        for prompt in corpus.prompts:
            kappas = random.of_prompt(prompt.id) | all_data.of_prompt(prompt.id)
            lines.append(Series("one prompt", [Point(*p) for p in kappas.items()], "background"))
        panels.append(Panel(corpus.title, [*lines, line("Fisher mean", system, corpus, RANDOM)]))
    return Figure(
        "heilman-madnani-figure-1",
        "Figure 1. Kappa against sample size",
        panels,
        ["A prompt's line ends at its whole training pool."],
    )


def _kappa_by_size(system: SystemResults) -> ReportTable:
    rows = [curve_row(system, corpus, RANDOM, corpus.title) for corpus in system.corpora]
    title = f"Kappa by size, {system.backend}, after Heilman & Madnani"
    return size_table("heilman-madnani-kappa", title, ["Corpus"], rows, detail=True)


def _curves(system: SystemResults, *strategies: str) -> list[Curve]:
    return [
        system.curve(corpus.name, strategy) for corpus in system.corpora for strategy in strategies
    ]


def _table_1(system: SystemResults) -> ReportTable:
    rows: list[list[Value]] = [
        [c.title, "measured", len(c.prompts), score_ranges(c.prompts), *length_range(c.prompts)]
        for c in system.corpora
    ]
    rows += [[name, "published", *row] for name, row in TABLE_1.items()]
    header = columns("text", "Corpus", "Source") + columns("count", "Prompts")
    header += columns("text", "Scores") + columns("decimal", "Fewest words", "Most words")
    note = "Words: a prompt's mean answer length, measured in spaCy's tokens with punctuation."
    return ReportTable("heilman-madnani-table-1", "Table 1. The corpora", header, rows, [note])


def _table_2(system: SystemResults) -> ReportTable:
    rows: list[list[Value]] = [
        ["Published, five corpora", size, None, *spread, None] for size, spread in TABLE_2.items()
    ]
    for corpus in system.corpora:
        curve = system.curve(corpus.name, RANDOM)
        for size in curve.sizes:
            kappas = list(curve.by_prompt(size).values())
            spread = fmean(kappas), pstdev(kappas), median(kappas), min(kappas), max(kappas)
            rows.append([corpus.title, size, len(kappas), *spread, curve.at(size)])
    header = columns("text", "Corpus") + columns("count", "Size", "Prompts")
    header += columns("kappa", "Mean", "SD", "Median", "Min", "Max", "Fisher mean")
    notes = ["Statistics over prompts, of each prompt's Fisher mean over the replications."]
    notes += failure_note(_curves(system, RANDOM))
    return ReportTable(
        "heilman-madnani-table-2", "Table 2. Kappa by sample size", header, rows, notes
    )


def _by_prompt(system: SystemResults, corpus: CorpusRecord) -> ReportTable:
    rows = prompt_rows(corpus, curve_row(system, corpus, RANDOM))
    title = f"{corpus.title}: kappa by prompt and size"
    id = f"heilman-madnani-prompts-{corpus.name}"
    return size_table(id, title, ["Prompt"], rows, detail=True)


def _table_3(system: SystemResults) -> ReportTable:
    groups = {corpus.title: observations(system, [corpus]) for corpus in system.corpora}
    if len(groups) > 1:
        groups["Together"] = observations(system, system.corpora)
    found = [kappa_regression.correlations(group) for group in groups.values()]
    notes = [
        "Pearson's r over every prompt at every size, the whole pool included. A dash marks a "
        "variable that does not vary. A score missing from a sample counts as one example.",
        *failure_note(_curves(system, RANDOM, ALL_DATA)),
    ]
    return ReportTable(
        "heilman-madnani-table-3",
        "Table 3. What correlates with kappa",
        columns("text", "Variable") + columns("gap", "Published", *groups),
        [
            [variable, r, *(correlations[variable] for correlations in found)]
            for variable, r in TABLE_3.items()
        ],
        notes,
    )


def _table_4(system: SystemResults) -> ReportTable:
    by_corpus = kappa_regression.errors_by_held_out_corpus(observations(system, system.corpora))
    rows: list[list[Value]] = [
        [system.results.corpora[dataset].title, "measured", *errors]
        for dataset, errors in by_corpus.items()
    ]
    for corpus in [c for c in system.corpora if c.name == ASAP] or system.corpora:
        if errors := kappa_regression.errors_with_prompts_held_out(observations(system, [corpus])):
            rows.append([f"{corpus.title}, one prompt at a time", "measured", *errors])
    rows += [[name, "published", *row] for name, row in TABLE_4.items()]
    header = columns("text", "Held out", "Source")
    header += columns("kappa", "Pearson", "Spearman", "RMSE", "MAE")
    note = (
        "Least squares from Table 3's variables to z(kappa), fitted on the other corpora, or on "
        "the same corpus's other prompts. Errors are in kappa."
    )
    return ReportTable("heilman-madnani-table-4", "Table 4. Predicting kappa", header, rows, [note])
