"""Microsoft Forms: `Why stir?`, then `Points - Why stir?`."""

from ..columns.layout import AnswerColumns, QuizSystem, usual_columns
from ..tables.table import Table
from .headers import columns_named, form_questions

SCORE = r"(?:points|punkte|puntos) ?[-–:] (.+)"


def _questions(table: Table, names: list[str]) -> list[AnswerColumns]:
    return form_questions(names, SCORE, "Completion time")


def _students(table: Table, names: list[str]) -> list[int]:
    """Its column `ID` only counts the responses."""
    counters = columns_named(names, "ID")
    return [c for group in usual_columns(names, "id") for c in group if c not in counters]


MICROSOFT_FORMS = QuizSystem("a Microsoft Forms export", _questions, _students)
