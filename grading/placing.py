"""From a question's texts to the scorer's space. The features are those of the preset `hashed`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ..backends.gp.process import BLOCK_ROWS
from ..backends.gp.scorer import MAX_GRADED
from ..backends.gp.space import Points, Space, learn_space
from ..features.embeddings import embed
from ..features.hashed_ngrams import all_runs
from ..support.arrays import FloatArray, IntArray
from ..support.notes import note
from ..support.seeds import generator
from .pools import QuestionPool

UNGRADED_KEPT = 4000  # enough to learn from, and to choose from
BLOCK_CHARACTERS = 1_000_000


@dataclass(frozen=True)
class Placed:
    """A pool's answers that are not empty: all the graded, and a sample of the others."""

    space: Space
    points: Points
    rows: IntArray  # each point's position in the pool
    graded: IntArray  # positions among the points


def place_pool(
    pool: QuestionPool, embeddings: str | None, seed: int = 0, ungraded_kept: int = UNGRADED_KEPT
) -> Placed | None:
    """None where every answer is empty."""
    written = [row for row, text in enumerate(pool.texts) if text]
    if not written:
        return None
    graded = [row for row in written if pool.scores[row] is not None]
    ungraded = [row for row in written if pool.scores[row] is None]
    if len(graded) > MAX_GRADED:
        note(f"{pool.name}: learning from {MAX_GRADED:,} of the {len(graded):,} graded answers.")
    random = generator("pool", seed)
    graded = random.permutation(graded)[:MAX_GRADED].tolist()
    rows = np.sort([*graded, *random.permutation(ungraded)[:ungraded_kept]]).astype(int)
    indicators, dense = features_of([pool.texts[row] for row in rows], embeddings)
    space = learn_space(indicators, dense)
    return Placed(
        space, space.place(indicators, dense), rows, np.flatnonzero(np.isin(rows, graded))
    )


def features_of(
    texts: Sequence[str], embeddings: str | None
) -> tuple[sparse.csr_array, list[FloatArray]]:
    return all_runs(texts), [embed(texts, embeddings)] if embeddings else []


def place_in_blocks(space: Space, texts: Sequence[str], embeddings: str | None) -> Iterator[Points]:
    """So that memory does not grow with the number of answers."""
    start = characters = 0
    for end, text in enumerate(texts, 1):
        characters += len(text)
        if end - start == BLOCK_ROWS or characters > BLOCK_CHARACTERS or end == len(texts):
            yield space.place(*features_of(texts[start:end], embeddings))
            start, characters = end, 0
