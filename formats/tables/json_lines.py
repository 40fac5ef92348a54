"""Reads JSON Lines, with one object a line, or one JSON array of objects."""

import io
import json
import re
from collections.abc import Iterator
from pathlib import Path

from ...support.messages import ShortscoreError
from . import limits
from .decoding import read_text
from .table import Grid


class JsonValue(str):
    """A cell that was not a string in JSON, and is written back as what it was."""

    __slots__ = ()


NULL = JsonValue("")
BLANK_LINE = object()
_encode = json.JSONEncoder(ensure_ascii=False).encode


def read_json_lines(path: Path, encoding: str | None) -> Grid:
    records, row_numbers = [], []
    names: dict[str, None] = {}
    for number, record in enumerate(_values(path, read_text(path, encoding)), 1):
        if record is BLANK_LINE:
            continue
        if not isinstance(record, dict):
            raise ShortscoreError(
                f"{path}, line {number}: this is not one whole JSON object. "
                'Write each answer on a line of its own, as {"id": "1", "text": "..."}.'
            )
        names |= dict.fromkeys(record)
        records.append(record)
        row_numbers.append(number)
        limits.check_size(path, len(records), limits.MAX_ROWS, "rows")
    limits.check_size(path, len(records) * len(names), limits.MAX_CELLS, "cells")
    rows = [[_cell(record.get(name)) for name in names] for record in records]
    return Grid([list(map(_cell, names)), *rows], [0, *row_numbers]) if names else Grid([], [])


def _values(path: Path, text: str) -> Iterator[object]:
    """Those of one array, or of each line. None stands for a line that is no JSON."""
    decode = json.JSONDecoder(parse_constant=lambda _: None, strict=False).decode  # NaN is empty
    is_array = re.match(r"\s*\[\s*\{", text)
    for part in [text] if is_array else io.StringIO(text, newline=""):
        try:
            value = decode(part) if part.strip() else BLANK_LINE
        except (ValueError, RecursionError) as error:
            if is_array:
                raise ShortscoreError(f"{path} is not valid JSON ({error}). Mend it.") from None
            value = None
        yield from value if is_array and isinstance(value, list) else [value]


def text_cell(text: str) -> str:
    """JSON and Python can hold half an emoji, which no other format can."""
    if text.isascii():
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _cell(value: object) -> str:
    if value is None:
        return NULL
    return text_cell(value) if isinstance(value, str) else JsonValue(text_cell(_encode(value)))
