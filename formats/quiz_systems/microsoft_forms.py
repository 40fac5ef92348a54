"""Microsoft Forms: `Why stir?`, then `Points - Why stir?`."""

from ..columns.layout import AnswerColumns, QuizSystem, usual_columns
from ..tables.table import Table
from .headers import columns_named, scored_questions, unscored_questions
from .shapes import holds_counts, holds_emails, holds_times

SCORE = r"(?:points|punkte|puntos) ?[-–:] (.+)"
ANY_SCORE = r"[^-–:]+[-–:] (.+)"  # the points come before the feedback
FIRST_COLUMNS = 5  # the response's number, two times, the email address and the name


def _questions(table: Table, names: list[str]) -> list[AnswerColumns]:
    found = scored_questions(names, SCORE)
    return found or (unscored_questions(names) if columns_named(names, "Completion time") else [])


def _by_shape(table: Table, names: list[str]) -> list[AnswerColumns]:
    is_timed = holds_times(table, 1) and holds_times(table, 2)
    if not holds_counts(table, 0) or not is_timed or usual_columns(names, "prompt"):
        return []
    # The time of the last change may follow, and is empty unless a response was edited.
    rest = table.columns[FIRST_COLUMNS:]
    first = FIRST_COLUMNS + (len(rest) > 1 and not any(rest[0]) and "?" not in names[FIRST_COLUMNS])
    return scored_questions(names, ANY_SCORE) or unscored_questions(names, first)


def _students(table: Table, names: list[str]) -> list[int]:
    """Its column `ID` only counts the responses."""
    counters = columns_named(names, "ID")
    usual = [c for group in usual_columns(names, "id") for c in group if c not in counters]
    return [*usual, *([3] if holds_emails(table, 3) else [])]


MICROSOFT_FORMS = QuizSystem(
    "a Microsoft Forms export", _questions, _students, find_by_shape=_by_shape
)
