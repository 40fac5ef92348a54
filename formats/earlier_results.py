"""The results of an earlier `score` in a table, told apart from the user's own columns."""

import re

import numpy as np

from ..datasets.question import Question
from ..datasets.results import Origin, Scored
from ..support.arrays import BoolArray
from .answers.answer_file import AnswerFile
from .answers.grades import NOT_GRADED
from .columns.layout import EXPLANATION_COLUMNS, RESULT_COLUMNS, SCORED_BY, result_name
from .columns.score_cells import ScoreCells, points_in
from .tables.table import Table, exact_key

PREDICTION, CONFIDENCE, FLAGGED, REASON = RESULT_COLUMNS
PERSON, MODEL, QUIZ_SYSTEM = "person", "model", "quiz system"  # what SCORED_BY can say
CERTAIN = re.compile(r"1([.,]0*)?")
GRADERS_DIFFERED = "the same answer was graded differently"  # as files without SCORED_BY say it


def earlier_results(table: Table, question: str | None) -> dict[str, int]:
    """By their plain names. Each is the last column of its name, from the prediction on."""
    last = {}
    for result in (*RESULT_COLUMNS, SCORED_BY, *EXPLANATION_COLUMNS):
        name = result_name(result, question)
        found, count = table.named(name), 1
        while found:
            last[result], count = found[-1], count + 1
            # In an export, a number at the end tells apart two questions of one name.
            found = table.named(f"{name} ({count})") if question is None else []
    if PREDICTION not in last:
        return {}
    # A scored file that lacks SCORED_BY may have been given the graders' names under that header.
    if SCORED_BY not in last or set(table.columns[last[SCORED_BY]]) - {
        "",
        PERSON,
        MODEL,
        QUIZ_SYSTEM,
    }:
        last = {name: column for name, column in last.items() if name in RESULT_COLUMNS}
    for name in EXPLANATION_COLUMNS:  # they are written after SCORED_BY
        if name in last and last[name] < last[SCORED_BY]:
            del last[name]
    return {name: column for name, column in last.items() if column >= last[PREDICTION]}


def written_scores(file: AnswerFile, question: Question) -> list[Scored]:
    """One for each answer, as far as the columns tell."""
    table, rows = file.table, file.places[question.id].rows
    results = earlier_results(table, question.id if file.layout.is_wide else None)
    if PREDICTION not in results:
        return [Scored(None)] * len(rows)

    def cells(name: str) -> list[str]:
        return [table.columns[results[name]][row] if name in results else "" for row in rows]

    origins = {PERSON: Origin.READ, QUIZ_SYSTEM: Origin.FILE}
    return [
        Scored(
            score,
            points_in(confidence),
            "" if exact_key(flagged) in NOT_GRADED else reason or "flagged",
            origins.get(scored_by, Origin.MODEL),
        )
        for score, confidence, flagged, reason, scored_by in zip(
            ScoreCells(table, results[PREDICTION]).scores(rows, question.declared_scale),
            *map(cells, (CONFIDENCE, FLAGGED, REASON, SCORED_BY)),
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
