"""Reads XLSX."""

import re
import zipfile
from pathlib import Path

import fastexcel

from ...support.errors import ShortscoreError
from . import limits
from .grid import Grid
from .header import SEARCHED_ROWS, HeaderClues, find_header, is_blank

TIME_OF_DAY = r"^1899-12-31 (\d\d:\d\d:\d\d)$"  # it arrives with the calendar's day 0
USED_RANGE = re.compile(rb'<dimension ref="(?:[A-Z]+\d+:)?([A-Z]+)(\d+)"')


def read_workbook(path: Path, clues: HeaderClues) -> Grid:
    """The first visible sheet that names a column of answers, or else the fullest."""
    try:
        _check_unpacked_size(path)
        book = fastexcel.read_excel(path.read_bytes())
        sheets = {name: _read_sheet(book, name, clues) for name in book.sheet_names}
    except (fastexcel.FastExcelError, zipfile.BadZipFile) as error:
        cause = str(error).splitlines()[0]
        raise ShortscoreError(
            f"{path} cannot be opened as a workbook ({cause}). "
            "Save it again as XLSX without a password, or as CSV."
        ) from None
    filled = {name: grid for name, grid in sheets.items() if grid.rows}
    if len(filled) < 2:
        return next(iter(filled.values()), Grid([], []))
    with_answers = (
        name for name, grid in filled.items() if any(map(clues.is_sought, grid.rows[0]))
    )
    chosen = next(with_answers, None) or max(filled, key=lambda name: len(filled[name].rows))
    others = ", ".join(f"'{name}'" for name in filled if name != chosen)
    remark = f"Only the sheet '{chosen}' is read; to use {others}, save it as a file of its own."
    return Grid(filled[chosen].rows, filled[chosen].row_numbers, remarks=(remark,))


def _read_sheet(book: fastexcel.ExcelReader, name: str, clues: HeaderClues) -> Grid:
    sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
    if sheet.visible != "visible" or not sheet.width:
        return Grid([], [])
    columns = [
        column.fill_null("").str.replace(TIME_OF_DAY, "$1").to_list()
        for column in sheet.to_polars()
    ]
    if any("true" in column or "false" in column for column in columns):
        # A spreadsheet turns a typed TRUE into a truth value, which arrives here as "true".
        truths = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="boolean").to_polars()
        for column, truth in zip(columns, truths, strict=True):
            for row in truth.is_not_null().arg_true():
                column[row] = column[row].upper()
    filled = {n: list(r) for n, r in enumerate(zip(*columns, strict=True), 1) if not is_blank(r)}
    rows, numbers = list(filled.values()), list(filled)
    header = find_header(rows[:SEARCHED_ROWS], clues) if rows else 0
    return Grid(rows[header:], numbers[header:])


def _check_unpacked_size(path: Path) -> None:
    """A small file can unpack to a huge one, and one stray cell far out makes a huge grid."""
    with zipfile.ZipFile(path) as archive:
        unpacked = sum(part.file_size for part in archive.infolist())
        limits.check_size(path, unpacked, limits.MAX_UNPACKED_BYTES, "bytes once unpacked")
        for name in archive.namelist():
            with archive.open(name) as part:
                corner = USED_RANGE.search(part.read(4096))
            if corner:
                letters = enumerate(reversed(corner[1]))
                width = sum((letter - ord("A") + 1) * 26**place for place, letter in letters)
                unit = f"cells up to {corner[1].decode()}{int(corner[2])}"
                limits.check_size(path, width * int(corner[2]), limits.MAX_CELLS, unit)
