"""A sheet kept by hand: `Q1` or `Answer 1`, and `Q1 score` or `Score 1`."""

from ..columns.layout import AnswerColumns, QuizSystem, usual_columns
from ..tables.table import Table
from .headers import numbered_answers, numbered_questions, numbered_scores


def _questions(table: Table, names: list[str]) -> list[AnswerColumns]:
    if usual_columns(names, "text"):
        return []
    answers, questions = numbered_answers(names), numbered_questions(names)
    scores, wordings = numbered_scores(names), questions if answers else {}
    return [
        AnswerColumns(column, scores.get(n), wording=wordings.get(n), question=f"Question {n}")
        for n, column in (answers or questions).items()
    ]


OWN_SHEET = QuizSystem("numbered answer columns", _questions)
