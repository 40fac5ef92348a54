"""CSV that a spreadsheet opens without running any of it."""

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import polars as pl

# A sign followed by a plain number is a number, and harmless.
FORMULA_START = r"^\s*[=+\-@]"
PLAIN_NUMBER = r"^\s*[+\-]?\d*[.,]?\d+%?\s*$"

_formula_start, _plain_number = re.compile(FORMULA_START).match, re.compile(PLAIN_NUMBER).match


def guard_formulas(text: "pl.Expr") -> "pl.Expr":
    """Put an apostrophe before text that a spreadsheet would take for a formula."""
    import polars as pl

    risky = text.str.contains(FORMULA_START) & ~text.str.contains(PLAIN_NUMBER)
    return pl.when(risky).then("'" + text).otherwise(text).name.keep()


def guard(text: str) -> str:
    """`guard_formulas` for one cell."""
    return "'" + text if _formula_start(text) and not _plain_number(text) else text


def unguard(text: str) -> str:
    """Take off the apostrophe that `guard` would have put there."""
    return text[1:] if text.startswith("'") and _formula_start(text[1:]) else text


def csv_text(table: "pl.DataFrame") -> str:
    import polars as pl

    texts = [name for name, kind in table.schema.items() if kind == pl.String]
    return table.with_columns(
        guard_formulas(pl.nth(table.columns.index(name))) for name in texts
    ).write_csv()
