"""Reads a pandas or polars DataFrame, and gives a `Sheet` back as one of the same kind."""

import math
import sys
from collections.abc import Mapping, Sequence
from typing import Any

from ...support.frames import is_frame, is_lazy, is_pandas
from . import limits
from .json_lines import NULL, JsonValue, json_cell, text_cell
from .sheet import SAFE_NUMBER, Cell, Sheet, SheetColumn, cell_text
from .table import Grid, is_blank, number_text, without_repeats

FRAME_NAME = "the DataFrame"
PANDAS_TYPES = {float: "Float64", bool: "boolean", str: "string"}


def read_frame(source: Any) -> tuple[object, Grid]:
    """The frame, collected if it was lazy, and its cells. Rows are numbered by position."""
    frame = source.collect() if is_lazy(source) else source
    if not is_frame(frame):
        raise TypeError(
            "Expected the path of a file, or a pandas or polars DataFrame, "
            f"but got {type(source).__name__}."
        )
    limits.check_size(FRAME_NAME, len(frame), limits.MAX_ROWS, "rows")
    limits.check_size(FRAME_NAME, math.prod(frame.shape), limits.MAX_CELLS, "cells")
    if is_pandas(frame):
        series = [*_index_columns(frame), *(column for _, column in frame.items())]
        columns = list(map(_pandas_cells, series))
    else:
        series = frame.get_columns()
        columns = list(map(_polars_cells, series))
    filled = {n: list(r) for n, r in enumerate(zip(*columns, strict=True)) if not is_blank(r)}
    header = [text_cell(str(column.name)) for column in series]
    return frame, Grid([header, *filled.values()], [-1, *filled]) if filled else Grid([], [])


def to_frame(sheet: Sheet) -> Any:
    """The user's own rows and columns with the new ones, or a polars frame made from a file."""
    frame: Any = sheet.table.frame
    is_new = sheet.table.is_regrouped or all(column.source is None for column in sheet.columns)
    if frame is None or is_new:
        rows = range(len(sheet.columns[0].cells))
        return of_same_kind(_polars_frame(sheet.columns, None, [], rows), frame)
    numbers = sheet.table.row_numbers
    if sheet.rows is None:
        places = dict(zip(numbers, range(len(numbers)), strict=True))
        positions = list(range(len(frame)))
        cells = [places.get(position) for position in positions]
    else:
        positions = [numbers[row] for row in sheet.rows]
        cells = list(range(len(positions)))
    build = _pandas_frame if is_pandas(frame) else _polars_frame
    return build(sheet.columns, frame, positions, cells)


def records_frame(records: Sequence[Mapping[str, object]], like: object) -> Any:
    import polars as pl

    return of_same_kind(pl.DataFrame(records, infer_schema_length=None), like)


def of_same_kind(frame: Any, like: object) -> Any:
    """A polars DataFrame as a pandas one where `like` is one. `to_pandas` would need pyarrow."""
    if is_pandas(like):
        return sys.modules["pandas"].DataFrame(frame.to_dict(as_series=False))
    return frame


def _index_columns(frame: Any) -> list[Any]:
    names = enumerate(frame.index.names)
    levels = [level for level, name in names if name is not None and name not in frame.columns]
    return [frame.index.get_level_values(level) for level in levels]


def _pandas_cells(column: Any) -> list[str]:
    # As a double, the 32-bit 0.1 would be 0.10000000149011612.
    is_short = column.dtype.kind == "f" and column.dtype.itemsize < 8
    values = zip(column.array if is_short else column.tolist(), column.isna(), strict=True)
    return [NULL if empty else _cell(float(str(v)) if is_short else v) for v, empty in values]


def _polars_cells(column: Any) -> list[str]:
    import polars as pl

    exact = column.cast(pl.String).cast(pl.Float64) if column.dtype == pl.Float32 else column
    return list(map(_cell, exact.to_list()))


def _cell(value: object) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return NULL
    if isinstance(value, float) and math.isfinite(value):
        return JsonValue(number_text(float(value)))
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return json_cell(value if type(value) in (int, list, dict) else str(value))


def _pandas_frame(
    columns: Sequence[SheetColumn], frame: Any, positions: list[int], cells: Sequence[int | None]
) -> Any:
    import pandas as pd

    rows, in_index = frame.iloc[positions], len(_index_columns(frame))
    columns = [c for c in columns if c.source is None or c.source >= in_index]
    arrays = {}
    for column, name in zip(columns, without_repeats([c.name for c in columns]), strict=True):
        if column.source is None:
            kind, values = _typed(column, cells)
            arrays[name] = pd.Series(values, dtype=PANDAS_TYPES[kind])
        else:
            own = rows.iloc[:, column.source - in_index].reset_index(drop=True)
            arrays[own.name if str(own.name) == name else name] = own
    return pd.DataFrame(arrays).set_axis(rows.index)


def _polars_frame(
    columns: Sequence[SheetColumn], frame: Any, positions: list[int], cells: Sequence[int | None]
) -> Any:
    import polars as pl

    series = {}
    for column, name in zip(columns, without_repeats([c.name for c in columns]), strict=True):
        if frame is None or column.source is None:
            kind, values = _typed(column, cells)
            series[name] = pl.Series(values, dtype=kind)
        else:
            series[name] = frame.to_series(column.source).gather(positions)
    return pl.DataFrame(series)


def _typed(column: SheetColumn, cells: Sequence[int | None]) -> tuple[Any, list[Cell]]:
    """The one type that holds the column, and the cells at those places as that type."""
    values = [None if c is None or column.cells[c] == "" else column.cells[c] for c in cells]
    filled = [value for value in values if value is not None]
    if filled and all(isinstance(value, bool) for value in filled):
        return bool, values
    texts = [cell for cell in column.cells if isinstance(cell, str)]
    # Text that shortscore made, such as a label, stays text. Text from a file may be numbers.
    is_read = any(column.source is not None or not isinstance(value, str) for value in filled)
    are_numbers = all(SAFE_NUMBER.fullmatch(text) for text in texts if text)
    if column.may_hold_numbers and are_numbers and (is_read or not texts or column.kind == "tick"):
        return float, [None if value is None else float(value) for value in values]
    return str, [None if value is None else str(cell_text(value)) for value in values]
