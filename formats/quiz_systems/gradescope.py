"""Gradescope: `Question 1.1 Score`, `... Weight`, `... Graded?` and `... Response`."""

from ..columns.layout import AnswerColumns, QuizSystem
from ..tables.table import Table
from .headers import columns_named, numbered


def _questions(table: Table, names: list[str]) -> list[AnswerColumns]:
    responses, scores, weights, statuses = (
        numbered(names, rf"(question [\d.]+) {name}")
        for name in ("response", "score", "weight", r"graded\??")
    )
    return [
        AnswerColumns(
            column,
            scores.get(question),
            status=statuses.get(question),
            shown=statuses.get(question),
            points=weights.get(question),
            question=question,
        )
        for question, column in responses.items()
    ]


def _students(table: Table, names: list[str]) -> list[int]:
    return columns_named(names, "Student ID", "SID", "Email")


GRADESCOPE = QuizSystem("a Gradescope export", _questions, _students)
