"""Rows such as Total or Class average, which are nobody's answer."""

import re
from collections.abc import Sequence

from ..tables.table import Table
from .column_names import usual_columns
from .layout import Layout

LABEL = re.compile(
    r"\s*(?P<of>(class|overall|grand|group|section|question) )?"
    r"(totals?|sum|average|avg\.?|mean|median|summe|gesamt|durchschnitt|mittelwert|moyenne|promedio)"
    r"( (score|grade|mark|points)s?)?( ?\(.*\))?[\s:]*",
    re.IGNORECASE,
)
FOOT_ROWS = 3


def summary_rows(table: Table, layout: Layout | None = None) -> list[int]:
    """Their positions. Without a `layout`, the columns are found by their usual names."""
    if layout:
        texts, id, prompt = [own.text for own in layout.answers], layout.id, layout.prompt
    else:
        text, id, prompt = (_usual(table, role) for role in ("text", "id", "prompt"))
        texts = [] if text is None else [text]
    size = len(table.row_numbers)
    foot = range(max(size - FOOT_ROWS, 0), size)
    ids = [] if id is None else table.columns[id]
    has_ids = ids.count("") < len(ids) / 2

    def is_summary(row: int) -> bool:
        is_nobodys = has_ids and not ids[row].strip()
        written = [cell for c in texts if (cell := table.columns[c][row].strip(" -'\t\r\n"))]
        if written:  # an answer may be `total`, but then it is somebody's
            label = LABEL.fullmatch(written[0]) if row in foot else None
            return bool(label and (is_nobodys or (label["of"] and not has_ids)))
        if is_nobodys and (texts or row in foot):
            return True
        if _has_label(table, row, id, prompt):
            return True
        return bool(texts) and not has_ids and row == size - 1 and _sums_up(table, row)

    first = table.columns[texts[0]] if texts else [""] * size
    unanswered = (row for row, cell in enumerate(first) if not cell.strip(" -'\t\r\n"))
    return list(filter(is_summary, sorted({*unanswered, *foot})))


def _usual(table: Table, role: str) -> int | None:
    return next((group[0] for group in usual_columns(table.header, role)), None)


def _has_label(table: Table, row: int, id: int | None, prompt: int | None) -> bool:
    if id is not None and LABEL.fullmatch(table.columns[id][row]):
        return True
    for column, cells in enumerate(table.columns):
        if cells[row].strip():
            # A question may be called `Mean`, but then it has other rows too.
            is_label = LABEL.fullmatch(cells[row])
            return bool(is_label and (column != prompt or cells.count(cells[row]) == 1))
    return False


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
