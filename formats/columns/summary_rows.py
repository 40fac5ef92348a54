"""Rows such as Total or Class average, which are nobody's answer."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache

from ..tables.table import Table
from .layout import Layout

MAY_BE_A_NAME = re.compile(r"max|min|sd", re.IGNORECASE)
LABEL = re.compile(
    r"\s*(?P<of>(class|overall|grand|group|section|question) )?"
    r"(totals?|sum|average|avg\.?|mean|median|summe|gesamt|durchschnitt|mittelwert|moyenne|promedio"
    r"|ø|max(imum|\.)?|min(imum|\.)?|sd|st(andar)?d?\.? ?dev(iation|\.)?|count|points possible)"
    r"( (score|grade|mark|points)s?)?( ?\(.*\))?[\s:]*",
    re.IGNORECASE,
)
FOOT_ROWS = 3
NO_ANSWER = " -'\t\r\n"


def summary_rows(table: Table, layout: Layout) -> list[int]:
    """Their positions. A `layout` without answers stands for a table of scores alone."""
    texts = [table.columns[own.text] for own in layout.answers]
    size = len(table.row_numbers)
    foot = range(max(size - FOOT_ROWS, 0), size)
    ids = [] if layout.id is None else table.columns[layout.id]
    has_ids = ids.count("") < len(ids) / 2
    counts_in = cache(lambda column: Counter(table.columns[column]))

    def starts_with_label(row: int) -> bool:
        for column, cells in enumerate(table.columns):
            if cells[row].strip():
                # A question may be called `Mean` and a group `average`, but they have several rows.
                label = LABEL.fullmatch(cells[row])
                return bool(label and (label["of"] or counts_in(column)[cells[row]] == 1))
        return False

    def is_summary(row: int) -> bool:
        is_nobodys = has_ids and not ids[row].strip()
        written = [text for cells in texts if (text := cells[row].strip(NO_ANSWER))]
        if written:  # an answer may be `total`, but then it is somebody's
            label = LABEL.fullmatch(written[0]) if row in foot else None
            if not label or (layout.system and table.columns[0][row].strip() != written[0]):
                return False
            has_question = layout.prompt is not None and table.columns[layout.prompt][row]
            is_alone = not has_ids and not has_question and starts_with_label(row)
            return is_nobodys or bool(label["of"] and is_alone)
        if is_nobodys and (texts or row in foot):
            return True
        if (ids and LABEL.fullmatch(ids[row])) or starts_with_label(row):
            return True
        return bool(texts) and not has_ids and row == size - 1 and _sums_up(table, row)

    if texts:
        suspects = [row for row, text in enumerate(texts[0]) if not text.strip(NO_ANSWER)]
    else:
        suspects = [r for c in {0, layout.id or 0} for r in _blank_or_labelled(table.columns[c])]
    return _without_students(table, list(filter(is_summary, sorted({*suspects, *foot}))))


def _without_students(table: Table, rows: list[int]) -> list[int]:
    """Max may be a student who left a blank, unless he stands among other summaries at the end."""
    first_of_all = len(table.row_numbers) - len(rows)
    last = {row for position, row in enumerate(rows) if row == first_of_all + position}
    return [
        row
        for row in rows
        if (row in last and len(last) > 1)
        or not any(MAY_BE_A_NAME.fullmatch(cells[row].strip()) for cells in table.columns)
    ]


def _blank_or_labelled(cells: Sequence[str]) -> list[int]:
    words = {cell for cell in cells if not cell[-1:].isdigit()}  # most ids are passed over quickly
    found = {cell for cell in words if not cell.strip() or LABEL.fullmatch(cell)}
    return [row for row, cell in enumerate(cells) if cell in found] if found else []


def _sums_up(table: Table, row: int) -> bool:
    """True of a last row with nothing but the mean or the sum of what stands above it."""
    for cells in table.columns:
        if cells[row].strip():
            own, above = _numbers(cells[row:]), _numbers(cells[:row])
            if not own or len(above) < 3 or own[0] in above:
                return False
            if min(abs(own[0] - sum(above) / count) for count in (1, len(above))) > 0.051:
                return False
    return True


def _numbers(cells: Sequence[str]) -> list[float]:
    is_number = re.compile(r"-?\d+([.,]\d+)?").fullmatch
    return [float(cell.replace(",", ".")) for cell in cells if is_number(cell)]
