"""From each answer's terms to a block of indicators."""

import heapq
from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import repeat
from typing import TypeVar

import numpy as np
from scipy import sparse

from .matrix import Block

# Past this many distinct terms the rarest are forgotten, which bounds memory. It takes a pool of
# tens of thousands of answers to get there, and its top terms are far above those forgotten.
MAX_COUNTED_TERMS = 2_000_000

Item = TypeVar("Item")


def indicator_block(
    name: str,
    answers: Sequence[Item],
    terms_of: Callable[[Item], Iterable[str]],
    pool_size: int,
    *,
    top: int | None = None,
    min_count: int = 1,
    wanted: Callable[[str], bool] = lambda _: True,
) -> Block:
    """Columns are the pool's `top` terms by total frequency, with ties in alphabetical order."""
    counts: Counter[str] = Counter()
    for answer in answers[:pool_size]:
        counts.update(terms_of(answer))
        if top is not None and len(counts) > MAX_COUNTED_TERMS:
            counts = Counter(dict(counts.most_common(MAX_COUNTED_TERMS // 4)))
    ranked = ((-n, term) for term, n in counts.items() if n >= min_count and wanted(term))
    columns = sorted(term for _, term in (ranked if top is None else heapq.nsmallest(top, ranked)))

    position = {term: column for column, term in enumerate(columns)}
    indices, ends = array("i"), array("i", [0])
    for answer in answers:
        present = set(map(position.get, terms_of(answer), repeat(-1)))
        present.discard(-1)
        indices.extend(sorted(present))
        ends.append(len(indices))
    ones = np.ones(len(indices), dtype=np.int8)
    shape = (len(answers), len(columns))
    return Block(name, columns, sparse.csr_array((ones, indices, ends), shape=shape))
