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


def _mostly(pattern: re.Pattern[str]) -> Callable[[Table, int], bool]:
    def holds(table: Table, column: int) -> bool:
        cells = table.columns[column][:SAMPLED_ROWS] if column < len(table.columns) else []
        filled = [cell.strip() for cell in cells if cell.strip() not in NO_STUDENT]
        return sum(bool(pattern.fullmatch(cell)) for cell in filled) > len(filled) / 2

    return holds


holds_emails, holds_times, holds_points = map(_mostly, (EMAIL, MOMENT, POINTS_OUT_OF))
holds_counts = _mostly(re.compile(r"\d+"))
