"""The results of an earlier `score` in a table, told apart from the user's own columns."""

import re
from contextlib import suppress
from functools import cache, lru_cache
from typing import Literal, NamedTuple

import msgspec
import numpy as np

from ..datasets.feedback import sentence_of
from ..datasets.question import Question, one_line
from ..datasets.results import Origin, Scored
from ..datasets.rubric import MOST_KEY_POINTS, KeyPoint, Rubric, Ticks
from ..datasets.scale import Score
from ..support.arrays import BoolArray
from .answers.answer_file import AnswerFile
from .answers.grades import NOT_GRADED, scores_in_cells
from .columns.layout import (
    AS_WRITTEN,
    EXPLANATION_COLUMNS,
    FEEDBACK,
    PREDICTED_POINT,
    RESULT_COLUMNS,
    SCORED_BY,
    is_added,
    result_name,
)
from .columns.score_cells import ScoreCells, points_in
from .tables.table import Table, exact_key

PREDICTION, CONFIDENCE, FLAGGED, REASON = RESULT_COLUMNS
PERSON, MODEL, QUIZ_SYSTEM = "person", "model", "quiz system"
SCORERS = {"", PERSON, MODEL, QUIZ_SYSTEM}  # what SCORED_BY can say
OF_SCORED_BY = (SCORED_BY, *EXPLANATION_COLUMNS)
PREDICTED_POINTS = [PREDICTED_POINT.format(n) for n in range(1, MOST_KEY_POINTS + 1)]
CERTAIN = re.compile(r"1([.,]0*)?")
GRADERS_DIFFERED = "the same answer was graded differently"  # as files without SCORED_BY say it


def earlier_results(table: Table, question: str | None) -> dict[str, int]:
    """By plain name, the last column of each. A usual name before the prediction is the user's."""
    last = {}
    for result in (*RESULT_COLUMNS, *OF_SCORED_BY, FEEDBACK, *PREDICTED_POINTS):
        name = result_name(result, question)
        found, count = table.named(name), 1
        while found:
            last[result], count = found[0 if result == FEEDBACK else -1], count + 1
            # In an export, a number at the end tells apart two questions of one name.
            found = table.named(f"{name} ({count})") if question is None else []
        if result in PREDICTED_POINTS and result not in last:
            break
    if PREDICTED_POINTS[0] not in last:  # then it is the user's own
        last.pop(FEEDBACK, None)
    if PREDICTION not in last:
        return {}
    # A scored file that lacks SCORED_BY may have been given the graders' names under that header.
    if SCORED_BY not in last or set(table.columns[last[SCORED_BY]]) - SCORERS:
        last = {name: column for name, column in last.items() if name not in OF_SCORED_BY}
    for name in EXPLANATION_COLUMNS:  # they are written after SCORED_BY
        if name in last and last[name] < last[SCORED_BY]:
            del last[name]
    usual = (CONFIDENCE, FEEDBACK) if table.named(result_name(AS_WRITTEN, question)) else last
    return {name: c for name, c in last.items() if c >= last[PREDICTION] or name not in usual}


class Record(NamedTuple):
    """A row's scores as `score` wrote them, which tells later what a person has typed since.

    Its cell holds a JSON list in this order: it moves with its row, and no spreadsheet retypes it.
    """

    kind: Literal["", "grade", "typed", "correction"]  # "" where the answer has no grade of its own
    score: Score | None  # under predicted_score
    other: Score | None  # in the file's own score columns, where 0 may be a placeholder
    yours: Score | None  # under your_score
    top: float | tuple[str, ...] | None  # of the scale where that is known, or all of its labels
    # Only with key points, which are numbered by their order here:
    key_points: tuple[tuple[str, float, str], ...] = ()  # each one's text, points and feedback
    ticks: Ticks | None = None  # under predicted_point_1, …
    their_ticks: Ticks | None = None  # under point_1, …

    @property
    def cell(self) -> str:
        return msgspec.json.encode(self if self.key_points else self[:5], order="sorted").decode()

    @property
    def rubric(self) -> Rubric | None:
        is_whole = self.key_points and isinstance(self.top, float)
        return _rubric(self.key_points, self.top) if is_whole else None


@lru_cache(maxsize=256)
def _rubric(rows: tuple[tuple[str, float, str], ...], cap: float | None) -> Rubric:
    return Rubric(tuple(KeyPoint(number, *row) for number, row in enumerate(rows, 1)), cap)


def records_in(file: AnswerFile, question: Question) -> list[Record | None]:
    """One for each answer. Earlier releases wrote none, and a person may delete them."""

    @cache
    def record(cell: str) -> Record | None:
        with suppress(msgspec.DecodeError):
            return msgspec.json.decode(cell.encode(), type=Record)
        return None

    columns = file.table.named(result_name(AS_WRITTEN, _suffix(file, question)))
    rows = file.places[question.id].rows
    if not columns or (file.is_returned and predictions_of(file, question) is None):
        return [None] * len(rows)
    return [record(file.table.columns[columns[-1]][row]) for row in rows]


def yours_and_others(
    file: AnswerFile, question: Question
) -> tuple[list[Score | None], list[Score | None]]:
    """Each answer's score under your_score, and in the file's own score columns."""
    columns = file.places[question.id].columns.scores
    yours = [column for column in columns if is_added(file.table.header[column])]
    others = [column for column in columns if column not in yours]
    return scores_in_cells(file, question, yours), scores_in_cells(file, question, others)


def predictions_of(file: AnswerFile, question: Question) -> int | None:
    return earlier_results(file.table, _suffix(file, question)).get(PREDICTION)


def predicted_points(file: AnswerFile, question: Question) -> dict[int, int]:
    results = earlier_results(file.table, _suffix(file, question)) if file.is_returned else {}
    return {n: results[name] for n, name in enumerate(PREDICTED_POINTS, 1) if name in results}


def typed_feedback(file: AnswerFile, question: Question) -> dict[int, str]:
    """By position, the lines under `feedback` that are no key point's, and so are a person's."""
    column = earlier_results(file.table, _suffix(file, question)).get(FEEDBACK)
    if column is None or not (rubrics := {own.rubric for own in records_in(file, question) if own}):
        return {}
    sentences = "\n".join(sentence_of(own, point) for own in rubrics if own for point in own)
    ours, cells = {"", *map(one_line, sentences.splitlines())}, file.table.columns[column]
    return {
        at: "\n".join(line for line in map(one_line, cells[row].splitlines()) if line not in ours)
        for at, row in enumerate(file.places[question.id].rows)
    }


def _suffix(file: AnswerFile, question: Question) -> str | None:
    return question.id if file.layout.is_wide else None


def written_scores(file: AnswerFile, question: Question) -> list[Scored]:
    """One for each answer, as far as the columns tell."""
    table, rows = file.table, file.places[question.id].rows
    results = earlier_results(table, _suffix(file, question))
    if PREDICTION not in results:
        return [Scored(None)] * len(rows)
    is_old = SCORED_BY not in results and not any(records_in(file, question))

    def cells(name: str) -> list[str]:
        return [table.columns[results[name]][row] if name in results else "" for row in rows]

    def origin(scored_by: str, confidence: str, key: str) -> Origin:
        if scored_by == PERSON or (is_old and CERTAIN.fullmatch(confidence)):
            return Origin.READ
        return Origin.FILE if scored_by == QUIZ_SYSTEM else Origin.MODEL if key else Origin.EMPTY

    return [
        Scored(
            score,
            points_in(confidence),
            "" if exact_key(flagged) in NOT_GRADED else reason or "flagged",
            origin(scored_by, confidence, key),
        )
        for score, confidence, flagged, reason, scored_by, key in zip(
            ScoreCells(table, results[PREDICTION]).scores(rows, question.declared_scale),
            *map(cells, (CONFIDENCE, FLAGGED, REASON, SCORED_BY)),
            question.keys,
            strict=True,
        )
    ]


def copied_scores(table: Table, column: int) -> tuple[BoolArray, str] | None:
    """Which of a column's scores `score` took from a person, and how that shows, if it does."""
    results = earlier_results(table, table.header[column].partition(": ")[2] or None)
    if results.get(PREDICTION) != column:
        return None
    cells = {name: table.columns[position] for name, position in results.items()}
    if any(cells.get(SCORED_BY, ())):
        is_copy = [cell in (PERSON, QUIZ_SYSTEM) for cell in cells[SCORED_BY]]
        return np.array(is_copy), f"'{table.header[results[SCORED_BY]]}' says {PERSON}"
    if CONFIDENCE not in cells or REASON not in cells:
        return None
    # Equal scores are no part of the rule: against a second rater, only the misses would be left.
    is_copy = [
        bool(CERTAIN.fullmatch(confidence)) or reason == GRADERS_DIFFERED
        for confidence, reason in zip(cells[CONFIDENCE], cells[REASON], strict=True)
    ]
    return np.array(is_copy), "a confidence of 1, or the same answer graded differently"
