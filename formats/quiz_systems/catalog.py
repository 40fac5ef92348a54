"""The quiz systems, those with the surest signs first."""

from dataclasses import replace

from ..columns.layout import NO_STUDENT, YOUR_SCORE, Layout, result_name, usual_columns
from ..tables.table import Table, numbered_apart
from .blackboard import BLACKBOARD
from .canvas import CANVAS
from .canvas_new_quizzes import CANVAS_NEW_QUIZZES
from .google_forms import GOOGLE_FORMS
from .gradescope import GRADESCOPE
from .headers import tidied_names
from .microsoft_forms import MICROSOFT_FORMS
from .moodle import MOODLE
from .own_sheet import OWN_SHEET
from .qualtrics import QUALTRICS

SYSTEMS = (
    CANVAS_NEW_QUIZZES,
    CANVAS,
    BLACKBOARD,
    QUALTRICS,
    GOOGLE_FORMS,
    MICROSOFT_FORMS,
    GRADESCOPE,
    MOODLE,
    OWN_SHEET,
)


def find_export(table: Table) -> Layout | None:
    names = tidied_names(table)
    for system in SYSTEMS:
        if found := system.find_questions(table, names):
            ids = numbered_apart([columns.question or "" for columns in found])
            answers = [
                replace(c, question=id, corrections=(*c.corrections, *_your_scores(table, id)))
                for c, id in zip(found, ids, strict=True)
            ]
            usual = [column for group in usual_columns(names, "id") for column in group]
            students = [*system.find_students(table, names), *usual]
            return Layout(answers, _best_filled(table, students), system=system)
    return None


def _your_scores(table: Table, question: str) -> list[int]:
    return table.named(result_name(YOUR_SCORE, question))


def _best_filled(table: Table, columns: list[int]) -> int | None:
    """The first column that names most students. Schools leave some of these empty."""

    def named(column: int) -> int:
        cells = table.columns[column]
        return len(cells) - sum(map(cells.count, NO_STUDENT))

    counts = {column: named(column) for column in columns}
    most = max(counts.values(), default=0)
    return next((column for column in columns if counts[column] > most / 2), None)
