"""What must be known of a system's gradebook to fill it in, and what its cells say."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ...support.spreadsheet_text import guard
from ..columns.score_cells import NOT_GRADED
from ..tables.table import exact_key

Row = Sequence[str]


@dataclass(frozen=True)
class GradeColumn:
    name: str  # the whole header
    title: str  # without what the system adds to it
    position: int
    points_possible: float | None = None
    shown_as: str = ""  # "letters" and the like, where the column does not show points
    comments: int | None = None
    comment_format: int | None = None


@dataclass(frozen=True)
class GradebookSystem:
    title: str
    # Given the header and the rows; finds nothing in any other system's file.
    find_columns: Callable[[Row, Sequence[Row]], list[GradeColumn]]
    how_to_upload: Sequence[str]  # step by step
    how_to_get_comments: str
    is_student: Callable[[Row], bool] = lambda row: True
    is_locked: Callable[[Row, Row, GradeColumn], bool] = lambda header, row, column: False
    separators: str = ",;\t"  # those that its import reads
    keeps_to_range: bool = False  # it takes no grade below 0 or above the points possible
    takes_only_filled_rows: bool = False  # since it acts on every row that it is given
    id_prefix: str = ""  # what it writes before each identifier
    first_columns: Row = ()  # in English; a download in any language starts with them


def is_excused(cell: str) -> bool:
    return exact_key(cell) in ("ex", "excused", "exempt", "exempted")


def holds_no_grade(cell: str) -> bool:
    return bool(NOT_GRADED.fullmatch(exact_key(cell))) or cell in ("In Progress", "Needs Marking")


def grade_text(grade: float | str, decimal_mark: str) -> str:
    """Gradebooks show two decimals."""
    if isinstance(grade, str):
        return guard(grade)
    return f"{round(grade, 2) + 0.0:.10g}".replace(".", decimal_mark)


def is_same_grade(cell: str, text: str) -> bool:
    try:
        return round(float(cell.replace(",", ".")), 2) == float(text.replace(",", "."))
    except ValueError:
        return exact_key(cell) == exact_key(text)
