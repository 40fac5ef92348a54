"""Blackboard: `Question 1, Answer 1, Possible Points 1, Auto Score 1, Manual Score 1`."""

from ..columns.layout import AnswerColumns, QuizSystem
from ..tables.table import Table
from .headers import numbered, numbered_answers, numbered_questions, optional


def _questions(table: Table, names: list[str]) -> list[AnswerColumns]:
    points, automatic, manual = (
        numbered(names, rf"{name} (\d+)")
        for name in ("possible points", "auto score", "manual score")
    )
    if not automatic and not manual:
        return []
    wordings = numbered_questions(names)
    return [
        AnswerColumns(
            column,
            automatic.get(n),
            corrections=optional(manual.get(n)),
            shown=wordings.get(n),
            wording=wordings.get(n),
            points=points.get(n),
            question=f"Question {n}",
        )
        for n, column in numbered_answers(names).items()
    ]


BLACKBOARD = QuizSystem("a Blackboard export", _questions, no_answer="<Unanswered>", has_html=True)
