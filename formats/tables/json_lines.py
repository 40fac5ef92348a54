"""Reads JSON Lines: one object a line."""

import io
import json
from pathlib import Path

from ...support.messages import ShortscoreError
from . import limits
from .decoding import read_text
from .table import Grid


class JsonValue(str):
    """A cell that was not a string in JSON, and is written back as what it was."""

    __slots__ = ()


NULL = JsonValue("")
_encode = json.JSONEncoder(ensure_ascii=False).encode


def read_json_lines(path: Path, encoding: str | None) -> Grid:
    records, row_numbers = [], []
    names: dict[str, None] = {}
    decode = json.JSONDecoder(parse_constant=lambda _: None, strict=False).decode  # NaN is empty
    for number, line in enumerate(io.StringIO(read_text(path, encoding), newline=""), 1):
        if not line.strip():
            continue
        try:
            record = decode(line)
        except (ValueError, RecursionError):
            record = None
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


def text_cell(text: str) -> str:
    """JSON and Python can hold half an emoji, which no other format can."""
    if text.isascii():
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _cell(value: object) -> str:
    if value is None:
        return NULL
    return text_cell(value) if isinstance(value, str) else JsonValue(text_cell(_encode(value)))
