"""The comparison of backends: its answers first, then the evidence."""

from dataclasses import dataclass, replace

import polars as pl

from ..running.records import StoredRun
from . import contest_figures, contest_tables
from .contest_outcome import basis, outcome
from .contests import Contest, contests
from .exhibits import Answer, Block, Figure, Section, Table, section
from .signature import signature, signed


@dataclass(frozen=True)
class Comparison:
    """It is empty where no two backends share a fit with stored predictions."""

    section: Section
    overview: list[Table]
    figures: list[Figure]


def compare_backends(run: StoredRun) -> Comparison:
    held = contests(run)
    if not held:
        return Comparison(section("comparison", "", []), [], [])
    overall = signature(run, pl.concat(contest.fits for contest in held))
    draw = contest_figures.curves_figure, contest_figures.gaps_figure, contest_figures.time_figure
    figures = [signed(figure(held), overall) for figure in draw]

    answers: list[Block] = []
    leading: list[Table] = []
    further: list[Table] = []
    overview: list[Table] = []
    for contest in held:
        own = signature(run, contest.fits)
        answers.append(Answer(contest.title, outcome(contest), basis(contest), own))
        ranking, pairs, by_size, *rest = (signed(table, own) for table in _tables(contest))
        leading += [ranking, pairs]
        further += [by_size, *rest]
        # Between two backends, the answer has said all that the table of pairs does.
        overview += [ranking, pairs if len(pairs.rows) > 1 else by_size]

    blocks = [*answers, *leading, *figures, *further]
    if len(held) > 1:  # so many tables would bury the figures
        folded = [replace(table, detail=True) for table in [*leading, *further]]
        blocks = [*answers, *figures, *folded]
    return Comparison(section("comparison", "Which backend is better", blocks), overview, figures)


def _tables(contest: Contest) -> list[Table]:
    return [
        contest_tables.ranking_table(contest),
        contest_tables.pair_table(contest),
        contest_tables.by_size_table(contest),
        contest_tables.by_prompt_table(contest),
        *contest_tables.confusion_tables(contest),
    ]
