"""Moodle's export of grades: `First name, Last name, ...`, then `Quiz: Quiz 3 (Real)`."""

import re
from collections.abc import Sequence

from .system import GradebookSystem, GradeColumn, Row

# The import reads every number as points, so a column `(Percentage)` or `(Letter)` takes none.
POINTS = re.compile(r"((?:[^:]+: )?(.+)) \(Real\)", re.I)


def _columns(header: Row, rows: Sequence[Row]) -> list[GradeColumn]:
    positions = {name.casefold(): column for column, name in enumerate(header)}
    return [
        GradeColumn(
            name, match[2], column, comments=positions.get(f"{match[1].casefold()} (feedback)")
        )
        for column, name in enumerate(header)
        if (match := POINTS.fullmatch(name)) and not re.fullmatch("[^:]+ total", match[1], re.I)
    ]


MOODLE = GradebookSystem(
    "Moodle",
    _columns,
    (
        "In Moodle, open Grades, choose Import, and upload the file as a CSV file.",
        "Identify users by their email address or ID number, under both Map from and Map to.",
        "Map this column, and its feedback if it has any, to its grade item. Ignore the others.",
        "Check any excluded students, since the file does not show who they are.",
    ),
    "To send comments too, export the grades with 'Include feedback in export'.",
    keeps_to_range=True,
)
