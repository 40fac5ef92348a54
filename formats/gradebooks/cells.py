"""What a gradebook's cells say, and how a grade and a comment are written into them."""

import html
import re

from ...support.spreadsheet_text import guard
from ..score_cells import NOT_GRADED
from ..tables.names import exact_key
from .system import GradeColumn, Row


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


def comment_cells(comment: str, row: Row, column: GradeColumn) -> dict[int, str]:
    """The systems show comments as HTML. One that is there already stays, with this after it."""
    if column.comments is None or not comment.strip():
        return {}
    text = "<br>".join(html.escape(comment.strip(), quote=False).splitlines())
    text = re.sub(r"^[=+\-@]|\t", lambda sign: f"&#{ord(sign[0])};", text)  # never a formula
    earlier = row[column.comments]
    if html.unescape(text) in html.unescape(earlier):
        return {}
    cells = {column.comments: f"{earlier}<br>{text}" if earlier else text}
    if column.comment_format is not None and row[column.comment_format] != "HTML":
        cells[column.comment_format] = "SMART_TEXT"
    return cells
