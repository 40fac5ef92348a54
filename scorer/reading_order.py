"""The order in which a person reads a class, on the page and in `review`.

docs/researchers/review.md says how it was chosen.
"""

from collections.abc import Sequence

import numpy as np

from ..support.arrays import BoolArray, FloatArray, IntArray, first_equals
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


def covering_rows(pool: AnswerPool, texts: Sequence[str], read: IntArray) -> IntArray:
    """The rows of the pool that tell most about the others, given those that have been read.

    The very first is the most frequent of its `texts`, which a page can show before any fit.
    """
    from .selection import select  # it loads numba

    first = read[:0] if len(read) else np.array([np.bincount(first_equals(texts)).argmax()])
    known = np.unique(pool.twins[np.r_[read, first]])
    return np.concatenate([first, select(pool, known, COVERING, generator("reading"))])
