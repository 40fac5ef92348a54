"""What each format's reader hands to `read_table`, and the step from bytes to text."""

from dataclasses import dataclass
from pathlib import Path

import charset_normalizer

from shortscore.support.errors import ShortscoreError

ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]


@dataclass(frozen=True)
class Grid:
    """Filled rows from the header on, of any length, with the numbers that the user sees."""

    rows: list[list[str]]
    row_numbers: list[int]
    separator: str = ""
    remarks: tuple[str, ...] = ()


def read_text(path: Path, encoding: str | None) -> str:
    content = path.read_bytes()
    if encoding is None:
        match = charset_normalizer.from_bytes(content, cp_isolation=ENCODINGS).best()
        if match is None:
            raise ShortscoreError(
                f"{path} is not text in UTF-8, UTF-16 or Windows-1252. "
                "Save it as CSV UTF-8 or XLSX, or name its encoding with --encoding."
            )
        return str(match).removeprefix("\ufeff")
    try:
        return content.decode(encoding).removeprefix("\ufeff")
    except LookupError:
        raise ShortscoreError(
            f"There is no encoding '{encoding}'. Give --encoding a name such as utf-8 or cp1252."
        ) from None
    except UnicodeError as error:
        raise ShortscoreError(
            f"{path} is not in {encoding} ({error}). Give another --encoding, or none."
        ) from None
