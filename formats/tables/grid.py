"""What each format's reader hands to `read_table`: the rows from the header on."""

from codecs import BOM_UTF8
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from statistics import median_low

import charset_normalizer

from ...support.errors import ShortscoreError
from ...support.notes import note
from .table import exact_key

ENCODINGS = ["utf_8", "utf_16", "cp1252"]

SEARCHED_ROWS = 30


@dataclass(frozen=True)
class Grid:
    """Filled rows from the header on, of any length, with the numbers that the user sees."""

    rows: list[list[str]]
    row_numbers: list[int]
    separator: str = ""
    remarks: tuple[str, ...] = ()


def number_text(number: float) -> str:
    """The shortest text that loses no digit, with 2.0 as 2 and 1e-05 as 0.00001."""
    text = repr(number).removesuffix(".0")
    return f"{Decimal(text):f}" if "e" in text and 1e-9 <= abs(number) < 1e21 else text


def read_text(path: Path, encoding: str | None) -> str:
    return text_and_encoding(path, encoding)[0]


def text_and_encoding(path: Path, encoding: str | None) -> tuple[str, str]:
    """Written in that encoding, the text has the file's byte order mark again."""
    content = path.read_bytes()
    text, used = (
        (_decoded(path, content, encoding), encoding) if encoding else _detected(path, content)
    )
    # A zero byte this early means a binary file, or UTF-16 without its byte order mark.
    if text is None or "\0" in text[:8]:
        raise ShortscoreError(
            f"{path} is not text in {encoding or 'UTF-8, UTF-16 or Windows-1252'}. If it is a "
            "workbook, end its name in .xlsx. Otherwise name its encoding, as in "
            "--encoding utf-16-le, or save it as CSV UTF-8."
        )
    return text.removeprefix("\ufeff"), "utf_8_sig" if content.startswith(BOM_UTF8) else used


def _detected(path: Path, content: bytes) -> tuple[str | None, str]:
    # Answers full of symbols look like mojibake to the library. With so small a probe, it goes by
    # what decodes and not by what looks like prose.
    match = charset_normalizer.from_bytes(
        content, cp_isolation=ENCODINGS, steps=1, chunk_size=1, preemptive_behaviour=False
    ).best()
    if match is not None and match.encoding == "cp1252":
        note(f"{path}: read as Windows-1252. If letters come out wrong, give --encoding.")
    return (None, "") if match is None else (str(match), match.encoding)


def _decoded(path: Path, content: bytes, encoding: str) -> str:
    try:
        return content.decode(encoding)
    except LookupError:
        raise ShortscoreError(
            f"There is no encoding '{encoding}'. Give --encoding a name such as utf-8 or cp1252."
        ) from None
    except UnicodeError as error:
        raise ShortscoreError(
            f"{path} is not in {encoding} ({error}). Give another --encoding, or none."
        ) from None


@dataclass(frozen=True)
class KnownNames:
    """What tells column names from other cells. `role_of` knows the usual names, `main_role` is
    the role of the column that is sought, and `expected` are names that the user gave."""

    role_of: Callable[[str], str | None]
    main_role: str
    expected: Collection[str] = ()

    def is_expected(self, name: str) -> bool:
        return any(exact_key(name) == exact_key(expected) for expected in self.expected)

    def is_sought(self, name: str) -> bool:
        return self.is_expected(name) or self.role_of(name) == self.main_role


def is_blank(row: Sequence[str]) -> bool:
    return not any(map(str.strip, row))


def extent(row: Sequence[str]) -> int:
    """The number of cells up to the last filled one."""
    return max((column + 1 for column, cell in enumerate(row) if cell.strip()), default=0)


def find_header(rows: Sequence[Sequence[str]], known_names: KnownNames) -> int:
    """The header's position among the first filled rows."""
    usual_extent = median_low(map(extent, rows))
    best, best_merit, fullest = 0, (-1, False), 0
    for position, row in enumerate(rows):
        cells = [cell for cell in row if cell.strip()]
        roles = [
            cell if known_names.is_expected(cell) else known_names.role_of(cell) for cell in cells
        ]
        known = set(roles) - {None}
        # A title has fewer cells than the header; this keeps an answer such as "text" from
        # passing for one.
        if len(cells) > fullest or all(roles) or len(known) > 1:
            convincing = len(known) > 1 or any(map(known_names.is_sought, cells))
            merit = (len(known) if convincing else 0, extent(row) >= usual_extent)
            if merit > best_merit:
                best, best_merit = position, merit
        fullest = max(fullest, len(cells))
    return best
