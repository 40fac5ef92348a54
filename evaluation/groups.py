"""Rows by question and by subgroup."""

import numpy as np

from ..datasets.layouts.column_names import exact_key, usual_columns
from ..datasets.tables.table import Table
from ..support.arrays import IntArray
from ..support.errors import ShortscoreError

BLANK = "(blank)"
MOST_SUBGROUPS = 10_000


def question_column(table: Table, name: str | None, taken: list[int]) -> int | None:
    if name is not None:
        return table.find(name, "--prompt-column")
    for equally_likely in usual_columns(table.header, "prompt"):
        free = [column for column in equally_likely if column not in taken]
        if len(free) > 1:
            names = " and ".join(f"'{table.header[column]}'" for column in free)
            raise ShortscoreError(
                f"In {table.path}, {names} could each name the question. "
                "Say which with --prompt-column."
            )
        if free:
            return free[0]
    return None


def subgroup_rows(table: Table, column: int, rows: IntArray) -> dict[str, IntArray]:
    groups = rows_by_value(table, column, rows)
    if len(groups) > MOST_SUBGROUPS:
        raise ShortscoreError(
            f"'{table.header[column]}' has {len(groups):,} different values, and the limit for "
            f"subgroups is {MOST_SUBGROUPS:,}. Give --by a column with fewer."
        )
    return groups


def rows_by_value(table: Table, column: int, rows: IntArray) -> dict[str, IntArray]:
    """`rows`, split in order of first appearance. `Q1` and `q1` are one, under its first name."""
    cells = [table.columns[column][row] for row in rows.tolist()]
    first_spellings: dict[str, str] = {}
    codes: dict[str, int] = {}
    code_of_cell = {}
    for cell in dict.fromkeys(cells):
        name = first_spellings.setdefault(exact_key(cell), cell.strip() or BLANK)
        code_of_cell[cell] = codes.setdefault(name, len(codes))
    coded = np.array([code_of_cell[cell] for cell in cells])
    ends = np.cumsum(np.bincount(coded))[:-1]
    return dict(zip(codes, np.split(rows[np.argsort(coded, kind="stable")], ends), strict=True))
