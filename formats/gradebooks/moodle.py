"""Moodle's export of grades: `First name, Last name, ...`, then `Quiz: Quiz 3 (Real)`."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from .system import GradebookSystem, GradeColumn, Row

COLUMN = re.compile(r"((?:[^:]+: ?)?(.+)) \(([^()]+)\)")  # the item, its title, and what is shown
POINTS = re.compile(r"'?-|-?\d[\d.,]*")
DOWNLOAD_TIME = re.compile(r"\d{10}")


def _columns(header: Row, rows: Sequence[Row]) -> list[GradeColumn]:
    found = {c: match for c, name in enumerate(header) if (match := COLUMN.fullmatch(name))}
    kinds = {column: match[3].casefold() for column, match in found.items()}
    points, feedback = _words_for_kinds(kinds, rows)
    comments = {found[c][1].casefold(): c for c, kind in kinds.items() if kind == feedback}
    return [
        GradeColumn(match[0], match[2], column, comments=comments.get(match[1].casefold()))
        for column, match in found.items()
        if kinds[column] == points and not re.fullmatch("[^:]+ total", match[1], re.I)
    ]


def _words_for_kinds(
    kinds: Mapping[int, str], rows: Sequence[Row]
) -> tuple[str | None, str | None]:
    """The file's words for `Real` and `Feedback`. Percentages and letters take no points.

    In another language, the time of the download ends each row. A cell of points then holds a
    number or `-`, and only a cell of feedback can be empty.
    """
    is_english = not {"real", "percentage", "letter"}.isdisjoint(kinds.values())
    if is_english or not all(DOWNLOAD_TIME.fullmatch(row[-1]) for row in rows):
        return "real", "feedback"
    cells: dict[str, list[str]] = defaultdict(list)
    for column, kind in kinds.items():
        cells[kind] += [row[column] for row in rows]
    points = next((kind for kind, own in cells.items() if all(map(POINTS.fullmatch, own))), None)
    return points, next((kind for kind in reversed(cells) if "" in cells[kind]), None)


MOODLE = GradebookSystem(
    "Moodle",
    _columns,
    (
        "In Moodle, open Grades, choose Import, and upload the file as a CSV file.",
        "Identify users by their email address or ID number, under both Map from and Map to.",
        "Map this column, and its feedback if it has any, to its grade item. Ignore the others.",
        "An import overrides the quiz's own grade, so later attempts and regrades in Moodle no "
        "longer reach the gradebook. The file therefore has only the students who get a total.",
        "Check any excluded students, since the file does not show who they are.",
    ),
    "To send comments too, export the grades with 'Include feedback in export'.",
    keeps_to_range=True,
    takes_only_filled_rows=True,
    first_columns=("First name", "Last name"),
)
