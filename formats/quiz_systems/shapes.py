"""Columns known by what their cells look like, whatever language names them."""

import re
from collections.abc import Callable

from ..columns.layout import NO_STUDENT
from ..tables.table import Table

SAMPLED_ROWS = 200
EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.\w+")
POINTS_OUT_OF = re.compile(r"(\d+([.,]\d+)?|--) / \d+([.,]\d+)?")
# A date and a time of day, in any order and with the month in any script.
MOMENT = re.compile(r"(?=.*\d[:.]\d\d\b)(?=.*(\d{4}|\d+/\d+/\d+))(?=.*[ T]).{10,60}")
DAY_AND_MONTH = re.compile(r"(\d\d?)[/.-](\d\d?)[/.-]\d\d(?:\d\d)?(?!\.?\d)")  # in either order
YEAR_FIRST = re.compile(r"\d{4}[/.-]\d\d?[/.-]\d\d?(?!\d)")
# With or without a time of day.
DATE = re.compile(
    rf"(?:{DAY_AND_MONTH.pattern}|{YEAR_FIRST.pattern}).{{0,40}}|{MOMENT.pattern}"
    r"|\D{0,25}\b\d\d?\b\D{0,15} 20\d\d"
)


def _mostly(pattern: re.Pattern[str]) -> Callable[[Table, int], bool]:
    def holds(table: Table, column: int) -> bool:
        cells = table.columns[column][:SAMPLED_ROWS] if column < len(table.columns) else []
        filled = [text for cell in cells if (text := cell.strip().lstrip("'")) not in NO_STUDENT]
        return sum(bool(pattern.fullmatch(cell)) for cell in filled) > len(filled) / 2

    return holds


holds_emails, holds_times, holds_points = map(_mostly, (EMAIL, MOMENT, POINTS_OUT_OF))
holds_dates = _mostly(DATE)
holds_counts = _mostly(re.compile(r"\d+"))
