"""Google Forms: `Why stir?`, then `Why stir? [Score]` with cells such as `1.00 / 2`."""

from dataclasses import replace

from ..columns.layout import AnswerColumns, QuizSystem, usual_columns
from ..tables.table import Table
from .headers import columns_named, scored_questions, unscored_questions
from .shapes import holds_emails, holds_points, holds_times

SCORE = r"(.+) \[(?:score|punktzahl|puntuación)\]"
ANY_SCORE = r"(.+) \[[^\[\]]+\]"  # the score comes before the feedback


def _questions(table: Table, names: list[str]) -> list[AnswerColumns]:
    if found := scored_questions(names, SCORE):
        return [replace(columns, points=columns.score) for columns in found]
    return _by_columns(table, names, 0) if columns_named(names, "Timestamp", "Zeitstempel") else []


def _by_shape(table: Table, names: list[str]) -> list[AnswerColumns]:
    is_plain = usual_columns(names, "text") or usual_columns(names, "prompt")
    scores = (column for group in usual_columns(names, "score") for column in group)
    if is_plain or not holds_times(table, 0) or not all(holds_points(table, c) for c in scores):
        return []
    return _by_columns(table, names, 1)


def _by_columns(table: Table, names: list[str], first: int) -> list[AnswerColumns]:
    """The time may be followed by the email address and the total, and then come the questions."""
    found, total = scored_questions(names, ANY_SCORE), None
    for column in range(1, min(3, len(names) - 1)):
        if "?" in names[column]:
            break
        if holds_points(table, column):
            total = column
        elif not holds_emails(table, column):
            break
        first = column + 1
    found = found or unscored_questions(names, first)
    if len(found) == 1 and found[0].score is None:  # the total is that question's score
        found = [replace(found[0], score=total)]
    return [replace(columns, points=columns.score) for columns in found]


GOOGLE_FORMS = QuizSystem("a Google Forms export", _questions, find_by_shape=_by_shape)
