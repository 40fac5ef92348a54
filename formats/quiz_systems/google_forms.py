"""Google Forms: `Why stir?`, then `Why stir? [Score]` with cells such as `1.00 / 2`."""

from dataclasses import replace

from ..columns.layout import AnswerColumns, QuizSystem
from ..tables.table import Table
from .headers import form_questions

SCORE = r"(.+) \[(?:score|punktzahl|puntuación)\]"


def _questions(table: Table, names: list[str]) -> list[AnswerColumns]:
    found = form_questions(names, SCORE, "Timestamp", "Zeitstempel")
    return [replace(columns, points=columns.score) for columns in found]


GOOGLE_FORMS = QuizSystem("a Google Forms export", _questions)
