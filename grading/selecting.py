"""The next answers of a question to grade."""

from collections import Counter

import numpy as np

from ..backends.gp.scorer import fit_scorer
from ..backends.gp.selection import select
from ..features.hashed_ngrams import normalise
from ..support.arrays import IntArray, first_equals
from ..support.seeds import generator
from .placing import UNGRADED_KEPT, Placed, place_in_blocks, place_pool
from .pools import QuestionPool

MAX_PICKS = 3000


def pick(
    pool: QuestionPool, count: int, embeddings: str | None, seed: int
) -> list[tuple[int, int]]:
    """Positions in the pool, most useful first, each with the number of answers it stands for."""
    kept = UNGRADED_KEPT
    while placed := place_pool(pool, embeddings, seed, kept):
        twins = first_equals(normalise(pool.texts[row]) for row in placed.rows)
        if kept < len(pool.texts) and len(set(twins)) < len(placed.graded) + count:
            kept *= 4  # so many answers are the same that the sample has too few to pick from
            continue
        if np.isin(twins, twins[placed.graded]).all():
            break
        scores = [pool.scores[row] for row in placed.rows[placed.graded]]
        scorer = None
        if len(set(scores)) > 1:
            scale = pool.scale_of(scores)
            labels = np.array([scale.level(score) for score in scores if score is not None])
            known = placed.space, placed.points, placed.graded
            scorer = fit_scorer(*known, labels, len(scale.values)).scorer
        random = generator("select", seed)
        picks = select(placed.space, placed.points, twins, placed.graded, count, random, scorer)
        counts = _stands_for(pool, placed, picks, embeddings)
        return list(zip(placed.rows[picks].tolist(), counts, strict=True))
    return []


def _stands_for(
    pool: QuestionPool, placed: Placed, picks: IntArray, embeddings: str | None
) -> list[int]:
    """The ungraded answers that are more like this pick than like any other, or any graded one."""
    copies = Counter(
        t for t, score in zip(pool.texts, pool.scores, strict=True) if t and score is None
    )
    anchors = placed.points[np.r_[picks, placed.graded]]
    blocks = place_in_blocks(placed.space, list(copies), embeddings)
    nearest = np.concatenate([placed.space.cosines(b, anchors).argmax(axis=1) for b in blocks])
    totals = np.bincount(nearest, list(copies.values()), len(anchors))
    return [max(int(total), 1) for total in totals[: len(picks)]]
