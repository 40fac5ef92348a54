"""Another engine's scores, from the column that the user names."""

import math
from dataclasses import replace

from ...datasets import score_values
from ...datasets.question import Question
from ...support.messages import ShortscoreError, counted, note
from ..columns.layout import is_added, result_name
from ..columns.score_cells import ScoreCells
from .answer_file import AnswerFile

FLAG = "--hint-column"


def with_hints(file: AnswerFile, name: str) -> AnswerFile:
    """In an export, each question's are under `NAME: QUESTION`. A cell that is no score is none."""
    questions, unread = [], 0
    cells: dict[int, ScoreCells] = {}
    for question in file.questions:
        column = _column(file, question, name)
        if column not in cells:
            cells[column] = ScoreCells(file.table, column)
        scale = question.declared_scale
        own_labels = scale if scale and scale.is_labels else None
        hints = [cells[column].lenient(row, own_labels) for row in file.places[question.id].rows]
        numbers = {hint: _number(hint, question) for hint in set(hints)}
        questions.append(replace(question, hints=[numbers[hint] for hint in hints]))
        unread += sum(map(math.isnan, questions[-1].hints))
    if unread == sum(len(question.texts) for question in questions):
        raise ShortscoreError(f"In {file.name}, '{name}' holds no scores. Check {FLAG}.")
    if unread:
        note(f"{file.name}: '{name}' has no score for {counted(unread, 'answer')}.")
    return replace(file, questions=questions)


def _column(file: AnswerFile, question: Question, name: str) -> int:
    own = result_name(name, question.id)
    is_wide = file.layout.is_wide and (len(file.questions) > 1 or file.table.named(own))
    column = file.table.find(own if is_wide else name, FLAG)
    if column in file.places[question.id].columns.scores or is_added(file.table.header[column]):
        raise ShortscoreError(
            f"'{file.table.header[column]}' holds people's grades, or copies of them, so it would "
            f"look like a perfect hint. Give {FLAG} another engine's own column."
        )
    return column


def _number(hint: float | str | None, question: Question) -> float:
    """A label counts by its place on the question's scale, or else among its kind."""
    if not isinstance(hint, str):
        return math.nan if hint is None else hint
    if question.declared_scale and question.declared_scale.is_labels:
        level = question.declared_scale.find(hint)
        return math.nan if level is None else level
    place = score_values.place_of(hint)
    return place[1] if place else math.nan
