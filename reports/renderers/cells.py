"""A table's values as text."""

from collections.abc import Callable

from ...support import wording
from ..document import ColumnKind, Table, Value


def format_rows(table: Table) -> list[list[str]]:
    return [
        [format_value(value, column.kind) for value, column in zip(row, table.columns, strict=True)]
        for row in table.rows
    ]


def format_value(value: Value, kind: ColumnKind) -> str:
    if value is None:
        return wording.MISSING
    return value if isinstance(value, str) else _FORMATS[kind](value)


_FORMATS: dict[ColumnKind, Callable[[float], str]] = {
    "text": str,
    "count": lambda value: f"{round(value):,}",
    "kappa": wording.kappa,
    "gap": wording.gap,
    # A whole number is a published one, whose decimals are unknown.
    "decimal": lambda value: f"{value:,}" if isinstance(value, int) else f"{value:,.1f}",
    "share": wording.share,
    "shaded": wording.share,
    "seconds": wording.duration,
}
