"""From a file's bytes to its text."""

from codecs import BOM_UTF8
from math import inf
from pathlib import Path

import charset_normalizer

from ...support.messages import ShortscoreError, note

ENCODINGS = ["utf_8", "utf_16", "cp1252"]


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
    # Answers full of symbols look like mojibake to the library. With a probe of one character,
    # however odd, it goes by what decodes and not by what looks like prose.
    match = charset_normalizer.from_bytes(
        content, 1, 1, threshold=inf, cp_isolation=ENCODINGS, preemptive_behaviour=False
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
