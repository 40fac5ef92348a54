"""The order in which a person reads a class, on the page and in `review`.

docs/researchers/review.md says how it was chosen.
"""

import numpy as np

from ..support.arrays import BoolArray, FloatArray, IntArray
from ..support.seeds import generator
from .process.pool import AnswerPool

COVERING = 60  # answers chosen at a time


def reading_order(
    copies: IntArray, flagged: BoolArray, confidence: FloatArray | None, covering: IntArray
) -> IntArray:
    """Every row with `copies`, which counts the unread answers that reading the row would settle.

    The flagged come first, since they must be read anyway. The others go by the wrong scores that
    reading each is expected to put right. Until two different grades have been given there is no
    `confidence`, and so long the `covering` rows lead, and then the most frequent.
    """
    if confidence is None:
        gains = copies.astype(float)
        gains[covering] = copies.sum() + np.arange(len(covering), 0, -1)
    else:
        gains = (1 - confidence) * copies
    rows = np.lexsort([-gains, ~flagged])
    return np.asarray(rows[copies[rows] > 0])


def covering_rows(pool: AnswerPool, read: IntArray) -> IntArray:
    """The rows of the pool that tell most about the others, given those that have been read."""
    from .selection import select  # it loads numba

    return select(pool, np.unique(pool.twins[read]), COVERING, generator("reading"))
