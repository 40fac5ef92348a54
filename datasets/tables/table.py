"""A user's file as columns of text, whatever its format."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from ...support.errors import ShortscoreError
from ...support.notes import note
from ...support.spreadsheet_text import unguard
from ...support.wording import shortened
from ..layouts.column_names import exact_key
from . import limits
from .delimited import read_delimited
from .grid import Grid
from .header import is_blank
from .json_lines import read_json_lines
from .workbook import read_workbook

WORKBOOKS = (".xlsx", ".xlsm")
JSON_LINES = (".jsonl", ".ndjson", ".json")
OTHER_DOCUMENTS = (".xls", ".xlsb", ".ods", ".numbers", ".pdf", ".docx", ".zip", ".gz", ".parquet")
SHOWN_COLUMNS = 30


@dataclass(frozen=True)
class Table:
    """Cells as typed, "" where empty. Names in `header` may repeat. Empty rows are left out.

    `row_numbers` are the ones a spreadsheet shows. `separator` is "" unless the file had one.
    """

    path: Path
    header: list[str]
    columns: list[list[str]]
    row_numbers: list[int]
    separator: str = ""

    def named(self, name: str) -> list[int]:
        """The columns of that name. Letter case counts only where it tells two apart."""
        key = exact_key(unguard(name))
        alike = [c for c, own in enumerate(self.header) if exact_key(unguard(own)) == key]
        return [column for column in alike if self.header[column] == name] or alike

    def find(self, name: str, flag: str) -> int:
        found = self.named(name)
        if not found:
            raise ShortscoreError(
                f"{self.path} has no column '{name}'. Give {flag} one of: {self.listed_columns()}."
            )
        if len(found) > 1:
            raise ShortscoreError(
                f"{self.path} has {len(found)} columns named '{name}'. "
                f"Rename the one you mean, and give that name to {flag}."
            )
        return found[0]

    def listed_columns(self) -> str:
        names = [f"'{shortened(name)}'" for name in self.header[:SHOWN_COLUMNS]]
        return ", ".join(names) + (", ..." if len(self.header) > SHOWN_COLUMNS else "")

    def where(self, row: int, column: int) -> str:
        """A cell's place, for messages."""
        name = shortened(self.header[column])
        return f"{self.path}, row {self.row_numbers[row]}, column '{name}'"


def read_table(
    path: str | Path, encoding: str | None = None, expected: Collection[str] = ()
) -> Table:
    """Read CSV, TSV, XLSX or JSON Lines. `expected` column names help to tell header from title."""
    path = Path(path)
    grid = _read_grid(path, encoding, expected)
    if not grid.rows:
        raise ShortscoreError(f"{path} is empty. It needs a row of column names, then the answers.")
    # Files joined end to end repeat their header.
    header = grid.rows[0]
    kept = [i for i, row in enumerate(grid.rows) if i and (row != header or len(header) == 1)]
    if not kept:
        raise ShortscoreError(
            f"{path} has only one row. It needs a row of column names, then the answers."
        )
    limits.check_size(path, len(kept), limits.MAX_ROWS, "rows")
    limits.check_size(path, len(kept) * max(map(len, grid.rows)), limits.MAX_CELLS, "cells")
    transposed = zip_longest(header, *(grid.rows[i] for i in kept), fillvalue="")
    columns = [column for column in transposed if not is_blank(column)]
    for remark in grid.remarks:
        note(f"{path}: {remark}")
    return Table(
        path,
        [column[0] for column in columns],
        [list(column[1:]) for column in columns],
        [grid.row_numbers[i] for i in kept],
        grid.separator,
    )


def _read_grid(path: Path, encoding: str | None, expected: Collection[str]) -> Grid:
    if path.is_dir():
        raise ShortscoreError(f"{path} is a folder. Name a CSV, TSV, XLSX or JSON Lines file.")
    if not path.exists():
        raise ShortscoreError(f"There is no file {path}. Check its name and folder.")
    limits.check_size(path, path.stat().st_size, limits.MAX_FILE_BYTES, "bytes")
    extension = path.suffix.lower()
    if extension in OTHER_DOCUMENTS:
        raise ShortscoreError(f"{path}: {extension} cannot be read. Save it as XLSX or CSV.")
    if extension in WORKBOOKS:
        return read_workbook(path, expected)
    if extension in JSON_LINES:
        return read_json_lines(path, encoding)
    return read_delimited(path, encoding, expected)
