"""Which answers a person should read next, so that few of the others' scores are wrong."""

import numpy as np

from ..support.arrays import FloatArray, IntArray
from .process.pool import AnswerPool
from .selection import select


def next_to_read(
    pool: AnswerPool,
    chances: FloatArray | None,
    copies: IntArray,
    read: IntArray,
    count: int,
    random: np.random.Generator,
) -> IntArray:
    """Up to `count` rows of the pool, best first: those that put most wrong scores right.

    `copies` says how many answers each row stands for, and is 0 for the later ones of identical
    answers. `chances` has a row for each of the pool's. It is None until two different grades have
    been given, and so long the picks are those that cover the pool.
    """
    unread = np.setdiff1d(np.flatnonzero(copies), read)
    if chances is None:
        covering = select(pool, read, count, random)
        covering = covering[np.isin(covering, unread)]
        # Answers may differ, though the scorer cannot tell them apart.
        return covering if len(covering) else unread[:count]
    return most_in_doubt(chances.max(axis=1), copies, unread)[:count]


def most_in_doubt(confidence: FloatArray, copies: IntArray, unread: IntArray) -> IntArray:
    """The `unread` rows, by the wrong scores that reading each is expected to put right."""
    return unread[np.argsort((confidence[unread] - 1) * copies[unread], kind="stable")]


def round_size(read: int, class_size: int) -> int:
    """Small while a few grades still change the model, and larger after that."""
    return max(2, class_size // 100, read // 6)
