"""CSV that a spreadsheet opens without running any of it."""

import polars as pl

# A sign followed by a plain number is a number, and harmless.
FORMULA_START = r"^\s*[=+\-@]"
PLAIN_NUMBER = r"^\s*[+\-]?\d*[.,]?\d+%?\s*$"


def guard_formulas(text: pl.Expr) -> pl.Expr:
    """Put an apostrophe before text that a spreadsheet would take for a formula."""
    risky = text.str.contains(FORMULA_START) & ~text.str.contains(PLAIN_NUMBER)
    return pl.when(risky).then("'" + text).otherwise(text).name.keep()


def csv_text(table: pl.DataFrame) -> str:
    texts = [name for name, kind in table.schema.items() if kind == pl.String]
    return table.with_columns(
        guard_formulas(pl.nth(table.columns.index(name))) for name in texts
    ).write_csv()
