"""A downloaded gradebook: its system, its students, and the columns that can take a grade."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from ....support.errors import ShortscoreError
from ....support.notes import quiet
from ....support.wording import some_of
from ...tables.editing import EditableText
from ...tables.grid import text_and_encoding
from ...tables.header import HeaderClues
from ...tables.names import exact_key
from ...tables.reading import read_grid
from .blackboard import BLACKBOARD
from .canvas import CANVAS
from .matching import kind_of
from .moodle import MOODLE
from .moodle_worksheet import MOODLE_WORKSHEET
from .system import GradebookSystem, GradeColumn, Row

SYSTEMS = (CANVAS, BLACKBOARD, MOODLE_WORKSHEET, MOODLE)
DOWNLOAD = (
    "Download it again, in English: in Canvas with Export in Grades; in Moodle as a plain text "
    "file with Real grades, or as a grading worksheet; in Blackboard with Work Offline."
)


@dataclass(frozen=True)
class Gradebook:
    name: str
    system: GradebookSystem
    columns: list[GradeColumn]
    header: Row
    students: dict[int, Row]  # by the row's number
    decimal_mark: str
    original: EditableText

    def column(self, name: str | None) -> GradeColumn:
        """By its header or its title. A lone column needs no name."""
        key = exact_key(name or "")
        found = [column for column in self.columns if exact_key(column.name) == key]
        found = found or [c for c in self.columns if not key or exact_key(c.title) == key]
        if len(found) == 1:
            return found[0]
        problem = "several columns" if found else "no column"
        names = some_of([f"'{column.name}'" for column in found or self.columns], 30)
        raise ShortscoreError(
            f"{self.name} has {problem}{f' {name!r}' if name else ''} that can take a grade. "
            f"Give --column one of: {names}."
        )


def read_gradebook(source: str | os.PathLike[str], encoding: str | None = None) -> Gradebook:
    """The file is not needed afterwards."""
    path = Path(source)
    grid = read_grid(path, HeaderClues(kind_of, "login"), encoding)
    if len(grid.rows) < 2:
        raise ShortscoreError(f"{path} holds no students. {DOWNLOAD}")
    if not grid.separator:
        raise ShortscoreError(f"{path} is not CSV or tab-separated text. {DOWNLOAD}")
    width = len(grid.rows[0])
    header, *rows = ([*map(str.strip, row), *[""] * (width - len(row))] for row in grid.rows)
    for system in SYSTEMS:
        if columns := system.find_columns(header, rows):
            break
    else:
        raise ShortscoreError(
            f"{path} is no gradebook with a column that can take a grade. Its columns are "
            f"{some_of(header, 8)}. {DOWNLOAD}"
        )
    numbered = zip(grid.row_numbers[1:], rows, strict=True)
    students = {number: row for number, row in numbered if row != header and system.is_student(row)}
    with quiet():  # reading the grid has said it all
        original = EditableText(*text_and_encoding(path, encoding), grid.separator)
    mark = _decimal_mark([row[columns[0].position :] for row in rows], grid.separator)
    return Gradebook(str(path), system, columns, header, students, mark, original)


def _decimal_mark(rows: list[list[str]], separator: str) -> str:
    numbers = (re.fullmatch(r"-?\d+([.,])\d+", cell) for row in rows for cell in row)
    return next((number[1] for number in numbers if number), "," if separator == ";" else ".")
