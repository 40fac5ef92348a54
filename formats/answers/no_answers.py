"""Gradebooks and class lists, which lie beside a quiz's export in the folder of downloads."""

import re

from ...support.messages import ShortscoreError
from ..columns.layout import is_added, loose_key, role_of, usual_columns
from ..gradebooks.gradebook import SYSTEMS, kind_of
from ..quiz_systems.headers import is_about_the_student
from ..quiz_systems.shapes import holds_emails
from ..tables.table import SEARCHED_ROWS, Table

ABOUT_ENROLMENT = re.compile(
    r"roles?|groups|status|institution|department|course|last(access|activity).*"
)
ASSESSMENT = re.compile(r"\b(quiz|test|exam|homework|hw|assignment|lab|midterm|final|total)", re.I)


class NoAnswersError(ShortscoreError):
    """No choice of columns would help: the user needs another file."""


def refuse_if_no_answers(table: Table) -> None:
    header = table.header
    # Moodle's grading worksheet may hold the answers too.
    if usual_columns(header, "text") or table.named("Online text"):
        return
    rows = list(zip(*(cells[:SEARCHED_ROWS] for cells in table.columns), strict=True))
    if any(system.find_columns(header, rows) for system in SYSTEMS):
        kind = "a gradebook"
    elif all(_is_about_students(table, column) for column in range(len(header))):
        kind = "a gradebook" if any(map(ASSESSMENT.search, header)) else "a class list"
    else:
        return
    raise NoAnswersError(
        f"This has no answers: {table.name} looks like {kind}. Choose the file with what your "
        "students wrote, which you download from the quiz's own results."
    )


def _is_about_students(table: Table, column: int) -> bool:
    name = table.header[column]
    return bool(
        role_of(name) in ("id", "score")
        or is_added(name)
        or kind_of(name)
        or is_about_the_student(name)
        or ABOUT_ENROLMENT.fullmatch(loose_key(name))
        or holds_emails(table, column)
        or (
            ASSESSMENT.search(name)
            and not re.search(r"[^\W\d]{3}", " ".join(table.columns[column]))
        )
    )
