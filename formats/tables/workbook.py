"""Reads XLSX."""

import zipfile
import zlib
from functools import lru_cache
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from ...support.errors import ShortscoreError
from .grid import Grid, number_text
from .header import SEARCHED_ROWS, HeaderClues, find_header, is_blank
from .workbook_xml import mended_workbook

# What zipfile raises depends on which bytes of the archive are damaged.
DAMAGE = (
    CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    RuntimeError,
    ValueError,
)


def read_workbook(path: Path, clues: HeaderClues) -> Grid:
    """The first visible sheet that names the column that is sought, or else the fullest."""
    try:
        content, row_numbers = mended_workbook(path)
        book = CalamineWorkbook.from_filelike(content)
        sheets = {
            sheet.name: _read_sheet(book.get_sheet_by_name(sheet.name), row_numbers, clues)
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible
        }
    except PermissionError:
        raise
    except DAMAGE as error:
        cause = str(error).partition("\n")[0] or "it ends too soon"
        raise ShortscoreError(
            f"{path} cannot be opened as a workbook ({cause}). "
            "Download it again, or save it again as XLSX without a password, or as CSV."
        ) from None
    filled = {name: grid for name, grid in sheets.items() if grid.rows}
    if len(filled) < 2:
        return next(iter(filled.values()), Grid([], []))
    sought = (name for name, grid in filled.items() if any(map(clues.is_sought, grid.rows[0])))
    chosen = next(sought, None) or max(filled, key=lambda name: len(filled[name].rows))
    others = ", ".join(f"'{name}'" for name in filled if name != chosen)
    remark = f"Only the sheet '{chosen}' is read; to use {others}, save it as a file of its own."
    return Grid(filled[chosen].rows, filled[chosen].row_numbers, remarks=(remark,))


def _read_sheet(sheet: CalamineSheet, row_numbers: list[int] | None, clues: HeaderClues) -> Grid:
    rows, numbers = [], []
    for position, values in enumerate(sheet.to_python(skip_empty_area=False)):
        row = [value if isinstance(value, str) else _as_shown(value) for value in values]
        if not is_blank(row):
            rows.append(row)
            numbers.append(row_numbers[position] if row_numbers else position + 1)
    header = find_header(rows[:SEARCHED_ROWS], clues) if rows else 0
    return Grid(rows[header:], numbers[header:])


@lru_cache(maxsize=1024, typed=True)  # scores repeat
def _as_shown(value: object) -> str:
    if isinstance(value, float):
        # A spreadsheet shows 15 digits, and so 0.3 for the 0.30000000000000004 of a sum.
        return number_text(value if value.is_integer() else float(f"{value:.15g}"))
    return str(value).upper() if isinstance(value, bool) else str(value)
