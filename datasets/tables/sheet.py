"""A table about to be written, and its forms as text."""

import csv
import io
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from ...support.spreadsheet_text import guard
from ..layouts.column_names import numbered_apart
from .json_lines import JsonValue

Cell = str | float | bool | None
Kind = Literal["other", "name", "answer", "to grade", "result", "hidden"]


@dataclass(frozen=True)
class Column:
    """`kind` sets how a workbook shows it. A "name" or an "answer" is never made a number."""

    name: str
    cells: Sequence[Cell]
    kind: Kind = "other"


def rows_of(columns: Sequence[Column]) -> Iterator[tuple[Cell, ...]]:
    return zip(*(column.cells for column in columns), strict=True)


def cell_text(cell: Cell, decimal_mark: str = ".") -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, bool):
        return str(cell).lower()
    return "" if cell is None else f"{cell:.10g}".replace(".", decimal_mark)


def delimited_bytes(columns: Sequence[Column], separator: str, decimal_mark: str) -> bytes:
    out = io.StringIO()
    writer = csv.writer(out, delimiter=separator)
    writer.writerow(guard(column.name) for column in columns)
    texts = ([guard(cell_text(cell, decimal_mark)) for cell in c.cells] for c in columns)
    writer.writerows(zip(*texts, strict=True))
    text = out.getvalue()
    # Excel garbles UTF-8 that has no byte order mark; plain ASCII is spared one.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def json_lines_bytes(columns: Sequence[Column]) -> bytes:
    encode = json.JSONEncoder(ensure_ascii=False).encode

    def value(cell: Cell) -> str:
        if isinstance(cell, str) and not isinstance(cell, JsonValue):
            return encode(cell)
        return cell_text(cell) or "null"

    names = [column.name for column in columns]
    keys = list(map(encode, names if len(set(names)) == len(names) else numbered_apart(names)))
    lines = (
        "{" + ", ".join(f"{key}: {value(cell)}" for key, cell in zip(keys, row, strict=True)) + "}"
        for row in rows_of(columns)
    )
    return "".join(line + "\n" for line in lines).encode()
