"""How many scores are probably wrong, and which answers a person must read to have fewer."""

import numpy as np

from ..support.arrays import BoolArray, FloatArray, IntArray


def to_read(wrong: FloatArray, copies: IntArray, allowed: float) -> BoolArray:
    """The fewest answers to read, so that no more than `allowed` wrong scores are expected.

    `wrong` is each different answer's chance of a wrong score, and `copies` how often it was given.
    """
    order = np.argsort(wrong, kind="stable")
    marks = np.ones(len(wrong), dtype=bool)
    marks[order] = np.cumsum((wrong * copies)[order]) > allowed + 1e-9
    return marks
