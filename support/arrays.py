"""The array types that pass between folders, and what several folders do with arrays."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from math import inf
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

IntArray = NDArray[np.integer[Any]]
FloatArray = NDArray[np.floating[Any]]
BoolArray = NDArray[np.bool_]
NumberArray = NDArray[np.integer[Any]] | NDArray[np.floating[Any]]

Function = TypeVar("Function", bound=Callable[..., Any])


def evenly_spaced(count: int, at_most: int) -> IntArray:
    """Positions from the first to the last of `count`: all of them, if there are few enough."""
    return np.unique(np.linspace(0, count - 1, at_most if count else 0).astype(int))


def first_equals(keys: Iterable[Hashable]) -> IntArray:
    """For each key, the position where it first occurs."""
    first: dict[Hashable, int] = {}
    return np.array([first.setdefault(key, position) for position, key in enumerate(keys)])


def blocks(sizes: Sequence[int], most_size: int, most_rows: float = inf) -> Iterator[slice]:
    """Runs of rows, each ending once it is past `most_size`, so that memory stays bounded."""
    start = total = 0
    for end, size in enumerate(sizes, 1):
        total += size
        if total > most_size or end - start == most_rows or end == len(sizes):
            yield slice(start, end)
            start, total = end, 0


def compiled(*, fastmath: bool = False, inline: bool = False) -> Callable[[Function], Function]:
    """Compile with numba on first call, keeping the function's type for mypy."""
    import numba

    decorator = numba.njit(cache=True, fastmath=fastmath, error_model="numpy", forceinline=inline)
    return cast(Callable[[Function], Function], decorator)
