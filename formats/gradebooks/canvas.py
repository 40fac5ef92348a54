"""Canvas: `Student, ID, ..., Section`, then `Quiz 3 (4711)`, above a row of points possible."""

import re
from collections.abc import Sequence

from ..columns.score_cells import points_in
from .system import GradebookSystem, GradeColumn, Row

ASSIGNMENT = re.compile(r"(.+) \(\d+\)", re.DOTALL)
POINTS_ROW = "Points Possible"
TEST_STUDENT = (["Student, Test"], ["Test Student"], ["Student", "Test"])


def _columns(header: Row, rows: Sequence[Row]) -> list[GradeColumn]:
    if "ID" not in header[1:3] or "Section" not in header:
        return []
    points = next((row for row in rows if row[0] == POINTS_ROW), [""] * len(header))
    # The import passes over a name with these words, as in `Current Score (2026)`.
    return [
        GradeColumn(name, match[1], column, points_in(points[column]))
        for column, name in enumerate(header)
        if (match := ASSIGNMENT.fullmatch(name))
        and not re.search("(Current|Final|Override) (Score|Points|Grade)", match[1])
    ]


def _is_student(row: Row) -> bool:
    """The row that says `Manual Posting` or `Muted` has no name and no ID."""
    is_test = any(list(row[: len(name)]) == name for name in TEST_STUDENT)
    return any(row[:3]) and row[0] != POINTS_ROW and not is_test


CANVAS = GradebookSystem(
    "Canvas",
    _columns,
    (
        "In Canvas, open Grades, choose Import, and upload the file.",
        "Canvas shows the grades that would change. Look them over, and choose Save Changes.",
        "For a quiz, Canvas keeps the total as fudge points on the latest attempt. If you later "
        "score a question in Canvas, it adds that score on top, so regrade here and import again.",
        "Unless the quiz says otherwise, Canvas counts a student's best attempt. shortscore counts "
        "the last, unless you chose another.",
    ),
    "Canvas takes no comments from a file.",
    _is_student,
    # Written where an assignment is not given to that student, or is still anonymous.
    lambda header, row, column: row[column.position] == "N/A",
    separators=",;",
)
