"""Names for the array types that pass between folders."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

IntArray = NDArray[np.integer[Any]]
FloatArray = NDArray[np.floating[Any]]
BoolArray = NDArray[np.bool_]
NumberArray = NDArray[np.integer[Any]] | NDArray[np.floating[Any]]

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(*, fastmath: bool = False, inline: bool = False) -> Callable[[Function], Function]:
    """Compile with numba on first call, keeping the function's type for mypy."""
    import numba

    decorator = numba.njit(cache=True, fastmath=fastmath, error_model="numpy", forceinline=inline)
    return cast(Callable[[Function], Function], decorator)
