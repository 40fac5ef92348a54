"""Mends the two things in a workbook's XML that the reading library gets wrong.

It reads an error cell as an empty one. And it sets aside memory for the whole rectangle around
the filled cells, so that one stray cell far away ends the process.
"""

import io
import re
import zipfile
from collections.abc import Iterable
from pathlib import Path

from ...support.errors import ShortscoreError
from . import limits

# A rectangle is too sparse if it has more cells than this, and so many for each filled one.
SMALL_RECTANGLE, CELLS_FOR_EACH_FILLED = 1_000_000, 50

WORKSHEET = re.compile(rb"<(?:\w+:)?worksheet\b")
ERROR_TYPE = re.compile(rb"""(<(?:\w+:)?c\s[^>]*?\bt=)["']e["']""")
EMPTY_CELL_OR_ROW = re.compile(rb"<(?:\w+:)?(?:c|row)\b[^>]*(?:/>|>\s*</(?:\w+:)?(?:c|row)>)")
UNPLACED = re.compile(rb"<(?:\w+:)?(?:c|row)\b(?![^>]*\sr=)")
PLACED = re.compile(rb"""(<(?:\w+:)?(?:c|row)\b[^>]*?\sr=["'])([A-Z]*)(\d+)""")
# Much quicker than PLACED, and at worst it finds too much.
COLUMN_NAME = re.compile(rb"""r=["']([A-Za-z]+)\d""")


def mended_workbook(path: Path) -> tuple[io.BytesIO, list[int] | None]:
    """The workbook to read and, if its gaps were closed, the number that each row had."""
    parts = _unpacked(path)
    sheets = {name: xml for name, xml in parts.items() if WORKSHEET.search(xml[:4096])}
    if not sheets:
        raise zipfile.BadZipFile("it holds no XLSX sheet")
    mended = {name: _with_errors_as_text(xml) for name, xml in sheets.items()}
    row_numbers = None
    if any(map(_is_too_large, mended.values())):
        mended, row_numbers = _without_gaps(path, mended)
    if mended == sheets:
        return io.BytesIO(path.read_bytes()), None
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, part in (parts | mended).items():
            archive.writestr(name, part)
    return io.BytesIO(content.getvalue()), row_numbers


def _unpacked(path: Path) -> dict[str, bytes]:
    """Unpacking checks each part's checksum, so a damaged stream is never half read."""
    with zipfile.ZipFile(path) as archive:
        size = sum(part.file_size for part in archive.infolist())
        limits.check_size(path, size, limits.MAX_UNPACKED_BYTES, "bytes once unpacked")
        return {name: archive.read(name) for name in archive.namelist()}


def _with_errors_as_text(xml: bytes) -> bytes:
    return ERROR_TYPE.sub(rb'\1"str"', xml) if re.search(rb"""t=["']e["']""", xml) else xml


def _is_too_large(xml: bytes) -> bool:
    """Goes by the cells' own places. The size that a sheet declares is often wrong."""
    names = COLUMN_NAME.findall(xml)
    width = max(map(_column_number, set(names)), default=1)
    allowed = min(max(SMALL_RECTANGLE, len(names) * CELLS_FOR_EACH_FILLED), limits.MAX_CELLS)
    last_row = allowed // width
    long_numbers = re.findall(rb"""r=["'][A-Za-z]*+(\d{%d,20})""" % len(str(last_row)), xml)
    return any(int(number) > last_row for number in set(long_numbers))


def _without_gaps(path: Path, sheets: dict[str, bytes]) -> tuple[dict[str, bytes], list[int]]:
    """The sheets with their filled rows and columns pushed together, and those rows' numbers."""
    # The second pass takes out the rows that the first has emptied.
    filled = {
        name: EMPTY_CELL_OR_ROW.sub(b"", EMPTY_CELL_OR_ROW.sub(b"", xml))
        for name, xml in sheets.items()
    }
    numbers = sorted({int(place[3]) for xml in filled.values() for place in PLACED.finditer(xml)})
    closed = {name: _renumbered(xml, numbers) for name, xml in filled.items()}
    if any(_is_too_large(xml) or UNPLACED.search(xml) for xml in closed.values()):
        raise ShortscoreError(
            f"{path} has too many cells, or cells that lie too far apart. Copy the table with "
            "the answers into a new workbook, or save it as CSV."
        )
    return closed, numbers


def _renumbered(xml: bytes, row_numbers: Iterable[int]) -> bytes:
    used = sorted({b"", *(place[2] for place in PLACED.finditer(xml))}, key=_column_number)
    columns = {name: _column_name(number) for number, name in enumerate(used)}
    rows = {old: b"%d" % new for new, old in enumerate(row_numbers, 1)}
    return PLACED.sub(lambda place: place[1] + columns[place[2]] + rows[int(place[3])], xml)


def _column_number(name: bytes) -> int:
    letters = enumerate(reversed(name.upper()))
    return sum((letter - ord("A") + 1) * int(26**place) for place, letter in letters)


def _column_name(number: int) -> bytes:
    before, last = divmod(number - 1, 26)
    return _column_name(before) + bytes([ord("A") + last]) if number else b""
