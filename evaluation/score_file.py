"""A user's table as ratings: all of them, by question and by subgroup."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..datasets.layouts.answers import SUMMARY_LABELS
from ..datasets.layouts.column_names import is_result
from ..datasets.tables.table import Table
from ..support.arrays import IntArray
from ..support.errors import ShortscoreError
from ..support.wording import counted
from . import groups, scale_checks
from .ratings import Ratings
from .rounding import round_to_scale, trim
from .score_columns import NUMBERS, ScoreColumn, read_columns

Range = tuple[float, float]


@dataclass(frozen=True)
class ScoreFile:
    columns: dict[str, str | None]
    ratings: Ratings
    questions: dict[str, Ratings]  # empty without a question column
    subgroups: dict[str, dict[str, Ratings]]
    scales_differ: bool
    rows_left_out: int
    notes: list[str]


@dataclass(frozen=True)
class _Question:
    rows: IntArray
    kind: int
    low: float = 0  # labels have no range of their own: all questions rank them alike
    high: float = 0


def read_scores(
    table: Table,
    *,
    human: str,
    system: str,
    human2: str | None,
    prompt: str | None,
    by: Sequence[str],
    score_range: Range | None,
) -> ScoreFile:
    if score_range and not -math.inf < score_range[0] < score_range[1] < math.inf:
        raise ShortscoreError("--score-range takes the lowest score, then the highest: 0 4.")
    table, totals = _without_totals(table)
    positions = _score_positions(table, {"--human": human, "--system": system, "--human2": human2})
    question_column = groups.question_column(table, prompt, positions)
    subgroup_columns = [table.find(name, "--by") for name in by]
    columns, labels = read_columns(table, positions)
    rows = _scored_rows(table, columns)
    split = {} if question_column is None else groups.rows_by_value(table, question_column, rows)
    questions = {
        name: _question(columns, own, score_range) for name, own in (split or {"": rows}).items()
    }
    kinds = {question.kind for question in questions.values()}
    whole = _on_scale(columns, [*questions.values()], clip=score_range is not None)
    shared_labels = labels.get(min(kinds), {}) if len(kinds) == 1 else {}
    return ScoreFile(
        columns={
            "human": columns[0].name,
            "system": columns[1].name,
            "human2": None if human2 is None else columns[2].name,
            "prompt": None if question_column is None else table.header[question_column],
        },
        ratings=whole.take(rows, shared_labels),
        questions={
            name: whole.take(own, labels.get(questions[name].kind, {}))
            for name, own in split.items()
        },
        subgroups={
            table.header[column]: {
                name: whole.take(own, shared_labels)
                for name, own in groups.subgroup_rows(table, column, rows).items()
            }
            for column in subgroup_columns
        },
        scales_differ=len({(q.kind, q.low, q.high) for q in questions.values()}) > 1,
        rows_left_out=len(table.row_numbers) - len(rows),
        notes=[
            *(f"Row {number} is left out as a row of totals." for number in totals),
            *_on_copied_grades(columns, rows),
            *_on_gaps(columns, rows),
            *_on_system_scores(columns[1], whole, [*questions.values()]),
            *(
                f"Labels count as 0, 1, ...: {', '.join(labels[k].values())}."
                for k in sorted(labels)
            ),
        ],
    )


def _without_totals(table: Table) -> tuple[Table, list[int]]:
    """Drops rows such as `Total` at the foot, but not a question that is named `mean`."""
    firsts = [cell.strip(" :").casefold() for cell in table.columns[0]]
    end = len(firsts)
    while end > 1 and firsts[end - 1] in SUMMARY_LABELS and firsts.count(firsts[end - 1]) == 1:
        end -= 1
    columns = [column[:end] for column in table.columns]
    kept = replace(table, columns=columns, row_numbers=table.row_numbers[:end])
    return kept, table.row_numbers[end:]


def _score_positions(table: Table, names: dict[str, str | None]) -> list[int]:
    flags: dict[int, str] = {}
    for flag, name in names.items():
        if name is not None:
            other = flags.setdefault(table.find(name, flag), flag)
            if other != flag:
                raise ShortscoreError(f"{other} and {flag} name the same column. Change one.")
    return list(flags)


def _scored_rows(table: Table, columns: Sequence[ScoreColumn]) -> IntArray:
    human, system = columns[:2]
    rows = np.flatnonzero(~np.isnan(human.values + system.values))
    if not len(rows):
        raise ShortscoreError(
            f"No row has a score in both '{human.name}' and '{system.name}' of {table.path}. "
            "Give --human and --system two columns that score the same answers."
        )
    return rows


def _question(columns: Sequence[ScoreColumn], rows: IntArray, stated: Range | None) -> _Question:
    kind = scale_checks.common_kind(columns, rows)
    if kind != NUMBERS:
        return _Question(rows, kind)
    if stated is None:
        return _Question(rows, kind, *scale_checks.observed_range(columns, rows))
    for human in (columns[0], *columns[2:]):
        scale_checks.check_within(human, rows, *stated)
    return _Question(rows, kind, *stated)


def _on_scale(
    columns: Sequence[ScoreColumn], questions: Sequence[_Question], *, clip: bool
) -> Ratings:
    """Every row of the table, with the system's scores fitted to each question's own scale."""
    human, system, rounded = columns[0].values, columns[1].values.copy(), columns[1].values.copy()
    for question in questions:
        rows, ends = question.rows, (question.low, question.high)
        if question.kind == NUMBERS:
            if clip:
                system[rows] = trim(system[rows], human[rows], *ends)
            rounded[rows] = round_to_scale(system[rows], human[rows], *ends)
    second = columns[2].values if len(columns) > 2 else np.full(len(human), np.nan)
    return Ratings(human, system, rounded, second, {})


def _on_copied_grades(columns: Sequence[ScoreColumn], rows: IntArray) -> Iterator[str]:
    human, system = columns[:2]
    if is_result(system.name) and np.array_equal(human.values[rows], system.values[rows]):
        yield (
            f"`shortscore score` copies human scores into '{system.name}'. If it was given those "
            f"in '{human.name}', these figures say nothing of the model. Use unseen grades."
        )


def _on_gaps(columns: Sequence[ScoreColumn], rows: IntArray) -> Iterator[str]:
    if left_out := len(columns[0].values) - len(rows):
        gaps = {column.name: int(np.isnan(column.values).sum()) for column in columns[:2]}
        where = ", ".join(f"{count:,} in '{name}'" for name, count in gaps.items() if count)
        yield f"Left out for lack of a score: {counted(left_out, 'row')} ({where})."
    for second in columns[2:]:
        if np.isnan(second.values[rows]).all():
            yield (
                f"'{second.name}' has no score in the rows evaluated, so the human-human figures "
                "and PRMSE are left out."
            )


def _on_system_scores(
    given: ScoreColumn, ratings: Ratings, questions: Sequence[_Question]
) -> Iterator[str]:
    clipped = outside = rounded = 0
    for question in questions:
        if question.kind == NUMBERS:
            system = ratings.system[question.rows]
            clipped += int(np.sum(system != given.values[question.rows]))
            outside += int(np.sum((system < question.low - 0.5) | (system > question.high + 0.5)))
            rounded += int(np.sum(system != ratings.rounded[question.rows]))
    if clipped:
        yield f"Clipped to --score-range: {counted(clipped, 'system score')}."
    if outside:
        yield (
            f"Over half a point outside the human range: {counted(outside, 'system score')}. "
            "They are not clipped; --score-range would do that."
        )
    if rounded:
        yield (
            "For kappa, exact and adjacent agreement and the confusion matrix, the system's scores "
            "are rounded to the human scale. QWK, r, SMD and PRMSE take them unrounded."
        )
