"""A downloaded gradebook: its system, its students, and the columns that can take a grade."""

import csv
import io
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from ...support.errors import ShortscoreError
from ...support.notes import quiet
from ...support.wording import some_of
from ..tables.decoding import text_and_encoding
from ..tables.delimited import SEPARATORS, EditableText
from ..tables.grid import Grid, KnownNames
from ..tables.reading import read_grid
from ..tables.table import exact_key
from .blackboard import BLACKBOARD
from .canvas import CANVAS
from .matching import kind_of
from .moodle import MOODLE
from .moodle_worksheet import MOODLE_WORKSHEET
from .system import GradebookSystem, GradeColumn, Row, holds_no_grade, is_excused

SYSTEMS = (CANVAS, BLACKBOARD, MOODLE_WORKSHEET, MOODLE)
TEXT_FILES = (".csv", ".tsv", ".txt", ".xls")  # Blackboard's .xls is text
DOWNLOAD = (
    "Download it again, in English, and keep the names and the order of its columns: in Canvas "
    "with Export in Grades; in Moodle as a plain text file with Real grades, or as a grading "
    "worksheet; in Blackboard with Work Offline."
)


@dataclass(frozen=True)
class Gradebook:
    name: str
    system: GradebookSystem
    columns: list[GradeColumn]
    header: Row
    students: Mapping[int, Row]  # by the row's number
    decimal_mark: str
    original: EditableText
    remarks: list[str]  # on what the system would not take back

    @property
    def identifier_columns(self) -> list[str]:
        return list(filter(kind_of, self.header))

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
    grid = read_grid(path, KnownNames(kind_of, "login"), encoding)
    if len(grid.rows) < 2:
        raise ShortscoreError(f"{path} holds no students. {DOWNLOAD}")
    if grid.separator:
        with quiet():  # reading the grid has said it all
            original = EditableText(*text_and_encoding(path, encoding), grid.separator)
    else:
        grid, original = _as_text(grid)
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
    columns = [_as_shown(column, students.values()) for column in columns]
    mark = _decimal_mark(row[columns[0].position :] for row in rows)
    remarks = _remarks(grid, system)
    return Gradebook(str(path), system, columns, header, students, mark, original, remarks)


def _as_text(workbook: Grid) -> tuple[Grid, EditableText]:
    """All three systems take CSV back."""
    text, width = io.StringIO(), len(workbook.rows[0])
    csv.writer(text).writerows(row + [""] * (width - len(row)) for row in workbook.rows)
    numbers = list(range(1, len(workbook.rows) + 1))
    return Grid(workbook.rows, numbers, ","), EditableText(text.getvalue(), "utf_8", ",")


def _as_shown(column: GradeColumn, rows: Iterable[Row]) -> GradeColumn:
    """Canvas and Moodle do not say that a column has letters, but its grades do."""
    held = {row[column.position] for row in rows}
    grades = {cell for cell in held if not holds_no_grade(cell) and not is_excused(cell)}
    if grades and not column.shown_as and not any(re.search(r"\d", cell) for cell in grades):
        return replace(column, shown_as="letters or words")
    return column


def _decimal_mark(rows: Iterable[Row]) -> str:
    """A point is read in every language. Blackboard's 1,500 has no decimals."""
    numbers = (re.fullmatch(r"-?\d+([.,])(?!\d{3}$)\d+", cell) for row in rows for cell in row)
    return next((number[1] for number in numbers if number), ".")


def _remarks(grid: Grid, system: GradebookSystem) -> list[str]:
    faults = []
    if grid.row_numbers[0] > 1:
        faults.append("has rows above the names of its columns")
    if grid.separator not in system.separators:
        faults.append(f"has {SEPARATORS[grid.separator]}s between its cells")
    return [
        f"The gradebook {fault}, so the import may fail. If it does, use a fresh download."
        for fault in faults
    ]
