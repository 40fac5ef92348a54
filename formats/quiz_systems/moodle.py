"""Moodle, responses report: `Question 1, Response 1, Right answer 1`, and no scores for them."""

import re

from ..columns.layout import AnswerColumns, QuizSystem, usual_columns
from ..tables.table import Table
from . import headers

TOTAL = re.compile(r"\w+/\d+[.,]\d\d")  # Grade/6.00, in any language
TIMES = ("State", "Started on", "Time taken", "Started", "Duration")


def _questions(table: Table, names: list[str]) -> list[AnswerColumns]:
    is_moodle = headers.columns_named(names, *TIMES) or any(map(TOTAL.fullmatch, names))
    if not is_moodle or usual_columns(names, "text"):
        return []
    wordings, added_scores = headers.numbered_questions(names), headers.numbered_scores(names)
    references = headers.numbered(names, r"(?:right answer|richtige antwort) (\d+)")
    state = next(iter(headers.columns_named(names, "State", "Status")), None)
    return [
        AnswerColumns(
            column,
            corrections=headers.optional(added_scores.get(n)),
            shown=wordings.get(n, state),
            wording=wordings.get(n),
            reference=references.get(n),
            question=f"Question {n}",
        )
        for n, column in headers.numbered_answers(names).items()
    ]


MOODLE = QuizSystem("a Moodle export", _questions, no_answer="-")
