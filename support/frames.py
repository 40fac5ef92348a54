"""Telling DataFrames apart. Whoever has one has imported its library, so none is imported here."""

import sys


def is_frame(value: object) -> bool:
    return is_pandas(value) or _is(value, "polars", "DataFrame") or is_lazy(value)


def is_pandas(value: object) -> bool:
    return _is(value, "pandas", "DataFrame")


def is_lazy(value: object) -> bool:
    return _is(value, "polars", "LazyFrame")


def _is(value: object, library: str, kind: str) -> bool:
    return isinstance(value, getattr(sys.modules.get(library), kind, ()))
